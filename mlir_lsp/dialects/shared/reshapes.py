"""Reshapes of tensors and memrefs. A reassociation lists the expanded dimensions that make each collapsed one."""

import math
from collections.abc import Sequence

from mlir_lsp.dialects.shared.index_lists import check_index_list
from mlir_lsp.dialects.shared.sizes import Size, ranked, spelled
from mlir_lsp.ir.attributes import ArrayAttr, IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.types import RankedType, Shape, element_or_self, may_be_equal
from mlir_lsp.verify.rules import Findings, problem, wrong_result

Groups = Sequence[Sequence[int]]


def reassociation(op: Operation) -> Groups:
    groups = [group for group in op.attribute("reassociation", ArrayAttr).items if isinstance(group, ArrayAttr)]
    return [[index.value for index in group.items if isinstance(index, IntegerAttr)] for group in groups]


def reassociation_attribute(groups: Groups) -> ArrayAttr:
    return ArrayAttr(tuple([ArrayAttr(tuple(map(IntegerAttr, group))) for group in groups]))


def collapsed_shape(expanded: Shape, groups: Groups) -> Shape:
    def size(group: Sequence[int]) -> Size:
        static = [size for index in group if (size := expanded[index]) is not None]
        return math.prod(static) if len(static) == len(group) else None

    return tuple(map(size, groups))


def check_groups(op: Operation, groups: Groups, collapsed: RankedType, expanded: RankedType) -> Findings:
    """Checks that there is a group for each collapsed dimension, and that they list the expanded ones in order."""
    indices = [index for group in groups for index in group]
    if expanded.rank < collapsed.rank:
        message = f"expected the expanded type '{expanded}' to have a higher (or same) rank than '{collapsed}'"
        yield wrong_result(op, message)
    at = At("attribute", "reassociation")
    if len(groups) != collapsed.rank:
        counts = f"found {len(groups)}, expected {collapsed.rank}, the rank of '{collapsed}'"
        yield problem(op, f"invalid number of reassociation groups: {counts}", at)
    if indices != list(range(len(indices))):
        yield problem(op, f"reassociation indices must be contiguous, counting up from 0, but are {groups}", at)
    if len(indices) > expanded.rank:
        yield problem(op, f"reassociation index {expanded.rank} is out of bounds for '{expanded}'", at)
    if groups and len(indices) < expanded.rank:
        message = f"expanded rank ({expanded.rank}) inconsistent with number of reassociation indices ({len(indices)})"
        yield problem(op, message, at)


def size_mismatch(groups: Groups, collapsed: RankedType, expanded: RankedType) -> str | None:
    """Describes the first collapsed size that is not the product of its group."""
    wanted = collapsed_shape(expanded.shape, groups)
    for dimension, (size, product) in enumerate(zip(collapsed.shape, wanted, strict=True)):
        if size != product:
            return (
                f"expected dimension {dimension} of collapsed type '{collapsed}' to be {spelled(product)}, "
                f"the size of reassociation group {groups[dimension]} of '{expanded}'"
            )
    return None


def check_output_shape(op: Operation) -> Problem | None:
    rank = ranked(op.result.type).rank
    return check_index_list(op, "output_shape", rank, "static_output_shape", "output_shape")


def check_reshape(op: Operation) -> Findings:
    """Checks a reshape whose second operand holds the new sizes."""
    source = op.operands[0].type
    shape = ranked(op.operands[1].type)
    result = op.result.type
    if not may_be_equal(element_or_self(source), element_or_self(result)):
        yield wrong_result(op, f"element types of source '{source}' and destination '{result}' should be the same")
    if not isinstance(result, RankedType) or shape.shape[0] == result.rank:
        return
    if shape.shape[0] is None:
        message = f"cannot use shape operand with dynamic length to reshape to statically-ranked type '{result}'"
    else:
        message = f"length of shape operand ({shape.shape[0]}) differs from the result's rank ({result.rank})"
    yield problem(op, message, At("operand", 1), "type-relation")

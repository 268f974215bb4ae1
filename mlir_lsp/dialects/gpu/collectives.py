"""Ops that the threads of a subgroup or a workgroup do together."""

import math

from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.types import FloatType, IntegerType, Type, VectorType, element_or_self, may_be_equal
from mlir_lsp.verify.definition import quoted, same_types
from mlir_lsp.verify.rules import Findings, problem, rule


def _check_reduction_kind(op: Operation) -> Problem | None:
    kind = case_of(op, "op")
    type_ = op.result.type
    if kind in ("", "add", "mul") or isinstance(element_or_self(type_), FloatType if kind[-1] == "f" else IntegerType):
        return None
    return problem(op, f"`{kind}` reduction operation is not compatible with type '{type_}'", At("text", kind))


@rule("gpu.all_reduce")
def _all_reduce(op: Operation) -> Findings:
    blocks, type_ = op.regions[0].blocks, op.result.type
    if bool(blocks) == ("op" in op.attributes):
        yield "expected either an op attribute or a non-empty body"
    if not blocks:
        yield _check_reduction_kind(op)
        return
    if len(op.body.arguments) != 2:
        yield problem(op, f"expected two region arguments, but found {len(op.body.arguments)}", code="arity")
    if not same_types(op.body.argument_types, (type_, type_)):
        yield f"incorrect region argument type: expected two of '{type_}', but got {quoted(op.body.argument_types)}"
    yields = [block.ops[-1] for block in blocks if block.ops[-1].name == "gpu.yield"]
    for terminator in yields:
        if not same_types(terminator.operand_types, (type_,)):
            fault = "incorrect gpu.yield type" if len(terminator.operands) == 1 else "expected one gpu.yield operand"
            message = f"{fault}: wanted '{type_}', but got {quoted(terminator.operand_types)}"
            yield problem(op, message, code="signature-mismatch")
    if not yields:
        yield problem(op, "expected gpu.yield op in region", code="terminator")


@rule("gpu.subgroup_reduce")
def _subgroup_reduce(op: Operation) -> Findings:
    type_ = op.result.type
    if isinstance(type_, VectorType) and type_.scalable:
        yield problem(op, "is not compatible with scalable vector types", At("type", type_), "operand-type")
    for noun in ("size", "stride"):
        number = op.optional_attribute(f"cluster_{noun}", IntegerAttr)
        if number and (number.value % 2**32).bit_count() != 1:
            yield problem(op, f"cluster {noun} {number.value} is not a power of two", At("text", noun))
    stride = op.optional_attribute("cluster_stride", IntegerAttr)
    if stride and stride.value != 1 and "cluster_size" not in op.attributes:
        yield "cluster stride can only be specified if cluster size is specified"
    yield _check_reduction_kind(op)


@rule("gpu.rotate")
def _rotate(op: Operation) -> Findings:
    offset, width = (op.attribute(name, IntegerAttr).value for name in ("offset", "width"))
    # MLIR takes the width as unsigned, which makes the lowest i32 a power of two.
    if offset >= width % 2**32:
        yield problem(op, f"offset must be in the range [0, {width}), but is {offset}", At("attribute", "offset"))


@rule("gpu.subgroup_broadcast", code="arity")
def _broadcast(op: Operation) -> Findings:
    is_specific = case_of(op, "broadcast_type") == "specific_lane"
    if is_specific != bool(op.operand_group("lane")):
        yield f"lane {'must' if is_specific else 'can only'} be specified for `specific_lane` broadcast"


@rule("gpu.warp_execute_on_lane_0", code="signature-mismatch")
def _warp(op: Operation) -> Findings:
    passed, terminator = op.operand_types[1:], op.body.ops[-1]
    if terminator.name != "gpu.yield":
        yield problem(op, f"expects its region to end with 'gpu.yield', found '{terminator.name}'", code="terminator")
    for noun, whole, parts in (
        ("block arguments and op arguments", op.body.argument_types, passed),
        ("yield operands and return values", terminator.operand_types, op.result_types),
    ):
        if len(whole) != len(parts):
            yield f"expected same number of {noun}, but got {len(whole)} and {len(parts)}"
        for types in zip(whole, parts, strict=True):
            yield from _distribution_fault(*types, op.attribute("warp_size", IntegerAttr).value)


def _distribution_fault(whole: Type, part: Type, lanes: int) -> Findings:
    """Each lane holds `part` of a `whole`, or all of it."""
    if may_be_equal(whole, part):
        return
    if not isinstance(whole, VectorType) or not isinstance(part, VectorType):
        yield f"expected vector type for distributed operands, but got '{whole}' and '{part}'"
        return
    if whole.rank != part.rank or not may_be_equal(whole.element, part.element):
        yield f"expected distributed vectors to have same rank and element type, but got '{whole}' and '{part}'"
    for index, (size, share) in enumerate(zip(whole.shape, part.shape, strict=True)):
        if size % share:
            yield f"expected expanded vector dimension #{index} ({size}) to be a multiple of the distributed {share}"
    if math.prod(whole.shape) != math.prod(part.shape) * lanes:
        yield f"incompatible distribution dimensions from '{whole}' to '{part}' with warp size = {lanes}"

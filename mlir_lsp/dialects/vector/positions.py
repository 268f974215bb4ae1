"""Ops that pick parts of a vector by position."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared.accessors import integers
from mlir_lsp.dialects.shared.index_lists import static_entries
from mlir_lsp.dialects.vector.shapes import check_result, extents, vector_or_scalar, vector_type
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import Type, VectorType, may_be_equal
from mlir_lsp.verify.rules import Findings, problem, rule

#: The position that selects no element, and gives poison.
POISON = -1


def part_at(op: Operation, whole: VectorType) -> Type:
    """What the position of a `vector.extract` or a `vector.insert` selects."""
    return vector_or_scalar(whole.element, extents(whole)[len(static_entries(op, "static_position")) :])


def _check_position(op: Operation, whole: VectorType, part: Type, role: str) -> Findings:
    position, at = static_entries(op, "static_position"), At("attribute", "static_position")
    if isinstance(part, VectorType) and not part.rank:
        yield problem(op, f"expected a scalar instead of a 0-d vector as the {role}", At("type", part))
    if position.count(None) != len(op.operand_group("dynamic_position")):
        yield problem(op, "has a mismatch between dynamic and static positions", at, "arity")
    if len(position) > whole.rank:
        yield problem(op, f"expected position attribute of rank no greater than vector rank {whole.rank}", at)
    for number, (index, size) in enumerate(zip(position, whole.shape, strict=False), 1):
        if index is not None and not POISON <= index < size:
            wanted = f"a non-negative integer smaller than the corresponding vector dimension ({size}) or poison (-1)"
            yield problem(op, f"expected position attribute #{number} to be {wanted}, but got {index}", at)


@rule("vector.extract")
def _extract(op: Operation) -> Findings:
    source, result = vector_type(op.operands[0]), op.result.type
    yield from _check_position(op, source, result, "result type")
    expected = part_at(op, source)
    # A vector of one element may stand for that element, and the other way round.
    for vector, scalar in ((expected, result), (result, expected)):
        if isinstance(vector, VectorType) and vector.shape == (1,) and may_be_equal(vector.element, scalar):
            return
    yield check_result(op, expected, "result is incompatible with its position: the inferred type is")


@rule("vector.insert")
def _insert(op: Operation) -> Findings:
    value, destination = op.operands[0].type, vector_type(op.operands[1])
    yield from _check_position(op, destination, value, "source operand")
    depth = len(static_entries(op, "static_position"))
    # Only ranks are compared, not sizes.
    rank = value.rank if isinstance(value, VectorType) else 0
    if depth + rank == destination.rank:
        return
    message = f"expected position attribute rank + source rank to match dest vector rank {destination.rank}"
    yield problem(op, f"{message}: this position takes '{part_at(op, destination)}', not '{value}'", At("operand", 0))


@rule("vector.shuffle")
def _shuffle(op: Operation) -> Findings:
    first, second = map(vector_type, op.operands)
    if first.rank != second.rank or first.shape[1:] != second.shape[1:]:
        noun = "rank" if first.rank != second.rank else "dimension"
        message = f"{noun} mismatch: '{first}' and '{second}' may differ only in their first size"
        yield problem(op, message, At("operand", 1))
    mask, at = op.attribute("mask", DenseArrayAttr).values, At("attribute", "mask")
    if not mask:
        yield problem(op, "invalid mask length: it must select at least one element", at)
    count = first.shape[0] + second.shape[0] if first.rank else 2
    for number, index in enumerate(mask, 1):
        if not POISON <= index < count:
            yield problem(op, f"mask index #{number} out of range: {index} is not in [0, {count}) or poison (-1)", at)


def _check_slice(op: Operation, whole: VectorType, sizes: Sequence[int | None], sizes_name: str = "sizes") -> Findings:
    """`sizes` go with the offsets. None stands for a dimension that the slice does not span."""
    for index, (offset, size, limit) in enumerate(zip(integers(op, "offsets"), sizes, whole.shape, strict=False)):
        for what, value, least, bound, attribute in (
            ("offsets", offset, 0, limit, "offsets"),
            (sizes_name, 1 if size is None else size, 1, limit + 1, "sizes"),
            (f"sum(offsets, {sizes_name})", offset + (size or 1), 1, limit + 1, "offsets"),
        ):
            if not least <= value < bound:
                message = f"expected {what} dimension {index} to be confined to [{least}, {bound}), but got {value}"
                yield problem(op, message, At("attribute", attribute))
        if index in whole.scalable and size not in (None, limit):
            message = f"expected size at idx={index} to match the corresponding base size ({size} vs {limit})"
            yield problem(op, f"{message}: a scalable dimension cannot be cut", At("attribute", "sizes"))
    if any(stride != 1 for stride in integers(op, "strides")):
        yield problem(op, "expected strides to be confined to [1, 2): only 1 is supported", At("attribute", "strides"))


@rule("vector.extract_strided_slice")
def _extract_slice(op: Operation) -> Findings:
    source, sizes = vector_type(op.operands[0]), integers(op, "sizes")
    if not len(integers(op, "offsets")) == len(sizes) == len(integers(op, "strides")):
        yield problem(op, "expected offsets, sizes and strides attributes of same size", At("attribute", "sizes"))
    if len(sizes) > source.rank:
        message = f"expected offsets attribute of rank no greater than vector rank {source.rank}"
        yield problem(op, message, At("attribute", "offsets"))
    yield from _check_slice(op, source, sizes)
    yield check_result(op, VectorType(source.element, (*sizes, *source.shape[len(sizes) :]), source.scalable))


@rule("vector.insert_strided_slice")
def _insert_slice(op: Operation) -> Findings:
    source, destination = map(vector_type, op.operands)
    for attribute, noun, vector in (("offsets", "destination", destination), ("strides", "source", source)):
        if len(integers(op, attribute)) != vector.rank:
            message = f"expected {attribute} of same size as {noun} vector rank {vector.rank}"
            yield problem(op, message, At("attribute", attribute))
    lead = destination.rank - source.rank
    if lead < 0:
        yield problem(op, "expected source rank to be no greater than destination rank", At("operand", 0))
    for index, (part, whole) in enumerate(zip(extents(source), extents(destination)[lead:], strict=True)):
        if part.is_scalable != whole.is_scalable:
            message = f"mismatching scalable flags (at source vector idx={index}): {part} vs. {whole}"
            yield problem(op, message, At("operand", 0))
    yield from _check_slice(op, destination, [*[None] * lead, *source.shape], "source vector shape")

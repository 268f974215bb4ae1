"""Lowers the ops that extract or insert a vector's elements by position."""

from collections.abc import Iterator, Sequence
from itertools import product

from mlir_lsp.conversions.to_llvm.lowering import Lowering, lowers
from mlir_lsp.conversions.to_llvm.types import lowered_type
from mlir_lsp.conversions.to_llvm.vector.rows import (
    Position,
    Rows,
    constant_row,
    from_rows,
    lowers_vectors,
    positions,
    row_of,
    shape_of,
    widened,
)
from mlir_lsp.dialects.shared.index_lists import mixed
from mlir_lsp.dialects.vector.positions import POISON, part_at
from mlir_lsp.dialects.vector.shapes import vector_type
from mlir_lsp.interfaces.constants import Index, folded_index
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I64, IntegerType, VectorType, element_or_self
from mlir_lsp.rewrite.patterns import NoMatch


def _position(b: Lowering, op: Operation, whole: VectorType) -> tuple[list[Index], Index | None] | None:
    """Splits the op's position into array indices and a lane, if it has one. None where the result is poison."""
    dynamic = [folded_index(value) for value in b.operands(op, "dynamic_position")]
    position: list[Index] = mixed(dynamic, op.attribute("static_position", DenseArrayAttr))
    if any(isinstance(n, int) and not POISON < n < size for n, size in zip(position, whole.shape, strict=False)):
        return None
    return (position[:-1], position[-1] if position else 0) if len(position) == whole.rank else (position, None)


def _candidates(
    b: Lowering, position: Sequence[Index], shape: Sequence[int]
) -> Iterator[tuple[Position, Value | None]]:
    """Yields each position that may be meant, with its condition, because LLVM indexes arrays by constants only."""
    choices = [
        [(index, None)] if isinstance(index, int) else [(n, b.test("eq", index, n)) for n in range(size)]
        for index, size in zip(position, shape, strict=False)
    ]
    for choice in product(*choices):
        holds = None
        for _, condition in choice:
            holds = b.compute("and", holds, condition) if holds and condition else holds or condition
        yield tuple(index for index, _ in choice), holds


def _addressable(b: Lowering, value: Value, lane: Index) -> Value:
    """Widens odd integers if the lane is computed: back ends reach it through memory, and get that wrong for them."""
    is_odd = isinstance(lane, Value) and isinstance(element_or_self(value.type), IntegerType)
    return widened(b, value) if is_odd else value


@lowers_vectors("vector.extract")
def _extract(b: Lowering, op: Operation) -> Value:
    source = vector_type(op.operands[0])
    type_ = lowered_type(op.result.type)
    if (found := _position(b, op, source)) is None:
        return b.poison(type_)
    outer, lane = found
    whole = b.converted(op.operands[0])
    part = None
    for at, holds in _candidates(b, outer, source.shape):
        member = b.extract(whole, *at)
        part = b.choose(holds, member, part) if part and holds else member
    assert part is not None
    if lane is not None:
        part = b.cast("trunc", b.lane(_addressable(b, part, lane), lane), lowered_type(source.element))
    # A vector of one element may stand for that element, and the other way round.
    return part if part.type is type_ else row_of(b, [part]) if lane is not None else b.lane(part, 0)


@lowers_vectors("vector.insert")
def _insert(b: Lowering, op: Operation) -> Value:
    target = vector_type(op.result)
    if op.operands[0].type is not part_at(op, target):
        raise NoMatch(f"its position takes '{part_at(op, target)}', not '{op.operands[0].type}'")
    if (found := _position(b, op, target)) is None:
        return b.poison(lowered_type(target))
    outer, lane = found
    part, whole = map(b.converted, op.operands[:2])
    for at, holds in _candidates(b, outer, target.shape):
        new = part
        if lane is not None:
            row, scalar = (_addressable(b, value, lane) for value in (b.extract(whole, *at), part))
            new = b.cast("trunc", b.llvm("insertelement", [row, scalar, b.operand(lane)], row.type), part.type)
        if holds:
            new = b.choose(holds, new, b.extract(whole, *at))
        whole = b.replace_member(whole, new, *at) if at else new
    return whole


@lowers_vectors("vector.from_elements")
def _from_elements(b: Lowering, op: Operation) -> Value:
    scalars = iter(b.operands(op))
    count = shape_of(op.result.type)[-1]
    return from_rows(b, op.result.type, lambda _: row_of(b, [next(scalars) for _ in range(count)]))


@lowers_vectors("vector.to_elements")
def _to_elements(b: Lowering, op: Operation) -> list[Value]:
    source = Rows(b, op.operands[0])
    return [b.lane(source[at[:-1]], at[-1]) for at in positions(source.shape)]


@lowers_vectors("vector.step")
def _step(b: Lowering, op: Operation) -> Value:
    return constant_row(b, range(shape_of(op.result.type)[0]), lowered_type(element_or_self(op.result.type)))


@lowers("vector.vscale")
def _vscale(b: Lowering, op: Operation) -> Value:
    return b.llvm("intr.vscale", (), I64)


@lowers("vector.scalable.extract", "vector.scalable.insert")
def _scalable_part(b: Lowering, op: Operation) -> Value:
    mnemonic = op.name.replace("vector.scalable", "intr.vector")
    return b.llvm(mnemonic, b.operands(op)[::-1], lowered_type(op.result.type), pos=op.attributes["pos"])

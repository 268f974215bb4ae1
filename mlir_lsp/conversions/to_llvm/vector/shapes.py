"""Ops that rearrange a vector's elements."""

from functools import cache
from math import prod

from mlir_lsp.conversions.to_llvm.lowering import Lowering
from mlir_lsp.conversions.to_llvm.types import lowered_type
from mlir_lsp.conversions.to_llvm.vector.nests import (
    MOST_UNROLLED,
    Indexed,
    Nest,
    Scratch,
    evaluate,
    helper_name,
    machine_ops,
)
from mlir_lsp.conversions.to_llvm.vector.rows import (
    Lane,
    Position,
    Rows,
    from_lanes,
    from_rows,
    lowers_vectors,
    pick,
    positions,
    row_of,
    row_type,
    shape_of,
)
from mlir_lsp.dialects.shared.accessors import integers
from mlir_lsp.dialects.vector.positions import POISON
from mlir_lsp.dialects.vector.shapes import vector_type
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import IntegerType, bit_width


@lowers_vectors("vector.broadcast")
def _broadcast(b: Lowering, op: Operation) -> Value:
    source = Rows(b, op.operands[0])
    row = row_type(op.result.type)
    *outer, lanes = source.shape

    @cache
    def stretched(at: Position) -> Value:
        return source[at] if lanes == row.shape[0] else pick(b, [(source[at], 0)] * row.shape[0], row)

    def row_at(at: Position) -> Value:
        return stretched(tuple(index % size for index, size in zip(at[len(at) - len(outer) :], outer, strict=True)))

    return from_rows(b, op.result.type, row_at)


@lowers_vectors("vector.transpose")
def _transpose(b: Lowering, op: Operation) -> Value:
    order = op.attribute("permutation", DenseArrayAttr).values
    return evaluate(b, Nest("transpose", [Indexed(op.operands[0], sorted(order))], op.result.type, order, lambda x: x))


@lowers_vectors("vector.shape_cast")
def _shape_cast(b: Lowering, op: Operation) -> Value:
    source = Rows(b, op.operands[0])
    type_ = op.result.type
    *outer, lanes = source.shape
    count = shape_of(type_)[-1]

    def through_memory(whole: Value) -> Value:
        copy = Scratch(b, type_)
        copy.fill(whole, source.type)
        return copy.contents(type_)

    if count > lanes and machine_ops(prod(outer), type_) > MOST_UNROLLED:
        name = helper_name("shape_cast", source.type, type_)
        return b.call_helper(name, [source.whole], lowered_type(type_), through_memory)[0]
    in_order = ((source[at], lane) for at in positions(outer) for lane in range(lanes))
    return from_lanes(b, type_, lambda _: next(in_order))


@lowers_vectors("vector.bitcast")
def _bitcast(b: Lowering, op: Operation) -> Value:
    source = Rows(b, op.operands[0])
    row = row_type(op.result.type)
    if row_type(source.type) is row:
        return source.whole
    count = row.shape[0]
    if count % source.shape[-1] == 0 or source.shape[-1] % count == 0:
        return from_rows(b, op.result.type, lambda at: b.llvm("bitcast", [source[at]], row))
    # LLVM 22 folds a constant wrongly if the lanes of one side straddle those of the other, as i5 and i8 do.
    width = bit_width(row.element) or 0

    def cut(at: Position) -> Value:
        bits = b.llvm("bitcast", [source[at]], IntegerType(count * width))
        lanes = [b.resize(b.compute("lshr", bits, n * width), IntegerType(width)) for n in range(count)]
        return b.cast("bitcast", row_of(b, lanes), row.element)

    return from_rows(b, op.result.type, cut)


@lowers_vectors("vector.shuffle")
def _shuffle(b: Lowering, op: Operation) -> Value:
    first, second = (Rows(b, value) for value in op.operands)
    mask = op.attribute("mask", DenseArrayAttr).values

    def lane_at(at: Position) -> Lane:
        index = mask[at[0]]
        count = first.shape[0]
        if index == POISON:
            return None
        return first.lane((index, *at[1:])) if index < count else second.lane((index - count, *at[1:]))

    return from_lanes(b, op.result.type, lane_at)


@lowers_vectors("vector.interleave")
def _interleave(b: Lowering, op: Operation) -> Value:
    sources = [Rows(b, value) for value in op.operands]
    return from_lanes(b, op.result.type, lambda at: (sources[at[-1] % 2][at[:-1]], at[-1] // 2))


@lowers_vectors("vector.deinterleave")
def _deinterleave(b: Lowering, op: Operation) -> list[Value]:
    source = Rows(b, op.operands[0])

    def half(first: int) -> Value:
        return from_lanes(b, op.result.type, lambda at: (source[at[:-1]], 2 * at[-1] + first))

    return [half(0), half(1)]


@lowers_vectors("vector.extract_strided_slice")
def _extract_slice(b: Lowering, op: Operation) -> Value:
    source = Rows(b, op.operands[0])
    offsets = [*integers(op, "offsets"), *[0] * len(source.shape)]
    return from_lanes(b, op.result.type, lambda at: source.lane([i + o for i, o in zip(at, offsets, strict=False)]))


@lowers_vectors("vector.insert_strided_slice")
def _insert_slice(b: Lowering, op: Operation) -> Value:
    part, target = (Rows(b, value) for value in op.operands)
    if not vector_type(op.result).rank:
        return part.whole
    *offsets, start = integers(op, "offsets")
    whole = target.whole
    row = row_type(target.type)
    for at in positions(part.shape[:-1]):
        place = tuple(i + o for i, o in zip([*[0] * (len(offsets) - len(at)), *at], offsets, strict=True))
        lanes = [
            (part[at], n - start) if 0 <= n - start < part.shape[-1] else (target[place], n)
            for n in range(row.shape[0])
        ]
        merged = pick(b, lanes, row)
        whole = b.replace_member(whole, merged, *place) if place else merged
    return whole

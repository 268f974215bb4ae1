"""Memref ops that only read or rearrange a descriptor. Subviews and reshapes are for expand-strided-metadata."""

from collections.abc import Sequence

from mlir_lsp.conversions.to_llvm.descriptors import (
    HEADER,
    Memref,
    all_sizes,
    descriptor_words,
    pack,
    pack_unranked,
    row_major,
)
from mlir_lsp.conversions.to_llvm.lowering import Lowering, lowers
from mlir_lsp.conversions.to_llvm.types import lowered_type, pointer_into
from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.dialects.shared.destinations import MEMREFS
from mlir_lsp.dialects.shared.index_lists import mixed
from mlir_lsp.interfaces.constants import Index, folded_index
from mlir_lsp.ir.affine import AffineMap, Dim
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I8, I64, MemRefType, UnrankedMemRefType


@lowers("memref.assume_alignment", "memref.distinct_objects")
def _promise(b: Lowering, op: Operation) -> Sequence[Value]:
    return b.operands(op)


@lowers("memref.cast")
def _cast(b: Lowering, op: Operation) -> Value:
    source = Memref(b, op.operands[0])
    type_ = lowered_type(op.result.type)
    if isinstance(op.result.type, UnrankedMemRefType):
        return source.unranked()
    return source.descriptor if isinstance(source.type, MemRefType) else b.load(b.extract(source.descriptor, 1), type_)


@lowers("memref.rank")
def _rank(b: Lowering, op: Operation) -> Value:
    return b.operand(Memref(b, op.operands[0]).rank)


@lowers("memref.dim")
def _dim(b: Lowering, op: Operation) -> Value:
    source = Memref(b, op.operands[0])
    axis = b.converted(op.operands[1])
    if not isinstance(source.type, MemRefType):
        return source.word(b.add(axis, HEADER))
    if isinstance(stated := folded_index(axis), int) and 0 <= stated < source.type.rank:
        return b.operand(source.size(stated))
    size = b.number(0)
    for number, candidate in enumerate(source.sizes):
        size = b.choose(b.test("eq", axis, number), candidate, size)
    return size


@lowers("memref.extract_aligned_pointer_as_index")
def _pointer(b: Lowering, op: Operation) -> Value:
    return b.llvm("ptrtoint", [Memref(b, op.operands[0]).aligned], I64)


@lowers("memref.extract_strided_metadata")
def _metadata(b: Lowering, op: Operation) -> list[Value]:
    source = Memref(b, op.operands[0])
    base = pack(b, op.results[0].type, [source.allocated, source.aligned, 0])
    return [base, *map(b.operand, (source.offset, *source.sizes, *source.strides))]


@lowers("memref.reinterpret_cast")
def _reinterpret(b: Lowering, op: Operation) -> Value:
    source = Memref(b, op.operands[0])
    layout: list[Index] = []
    for name in ("offsets", "sizes", "strides"):
        layout += mixed(b.operands(op, name), op.attribute(f"static_{name}", DenseArrayAttr))
    return pack(b, op.result.type, [source.allocated, source.aligned, *layout])


@lowers("memref.transpose")
def _transpose(b: Lowering, op: Operation) -> Value:
    source = Memref(b, op.operands[0])
    order = [axis.position for axis in op.attribute("permutation", AffineMap).results if isinstance(axis, Dim)]
    layout = [part[axis] for part in (source.sizes, source.strides) for axis in order]
    return pack(b, op.result.type, [source.allocated, source.aligned, source.offset, *layout])


@lowers("memref.view")
def _view(b: Lowering, op: Operation) -> Value:
    source = Memref(b, op.operands[0])
    type_ = op.result.type
    assert isinstance(type_, MemRefType)
    start = b.advance(source.address(), I8, b.converted(op.operands[1]))
    sizes = all_sizes(type_, b.operands(op, "sizes"))
    return pack(b, type_, [source.allocated, start, 0, *sizes, *row_major(b, sizes)])


@lowers("memref.memory_space_cast")
def _change_space(b: Lowering, op: Operation) -> Value:
    source = Memref(b, op.operands[0])
    type_ = op.result.type
    assert isinstance(type_, MEMREFS)
    pointers = [b.cast("addrspacecast", pointer, pointer_into(type_)) for pointer in (source.allocated, source.aligned)]
    if isinstance(type_, MemRefType):
        return pack(b, type_, [*pointers, source.offset, *source.sizes, *source.strides])
    words = descriptor_words(b, source.rank)
    descriptor = b.stack_slot(I64, words)
    b.copy_bytes(descriptor, b.extract(source.descriptor, 1), b.size_of(I64, words))
    _write_words(b, descriptor, pointers)
    return pack_unranked(b, source.rank, descriptor)


def _write_words(b: Lowering, descriptor: Value, words: Sequence[Index]) -> None:
    for index, word in enumerate(words):
        b.store(word, b.advance(descriptor, I64, index))


@lowers("memref.reshape")
def _reshape(b: Lowering, op: Operation) -> Value:
    source = Memref(b, op.operands[0])
    shape = Memref(b, op.operands[1])
    type_ = op.result.type
    start: list[Index] = [source.allocated, source.address(), 0]
    if isinstance(type_, MemRefType):
        axes = [b.number(axis) for axis, size in enumerate(type_.shape) if size is None]
        sizes = all_sizes(type_, [b.resize(b.load(shape.address([axis]), shape.element), I64) for axis in axes])
        return pack(b, type_, [*start, *sizes, *row_major(b, sizes)])

    def write_layout(sizes: Value, rank: Value, given: Value, step: Value) -> None:
        def fill(values: Sequence[Value]) -> list[Value]:
            axis = b.compute("sub", values[0], 1)
            stride = values[1]
            size = b.resize(b.load(b.advance(given, shape.element, b.multiply(axis, step)), shape.element), I64)
            b.store(size, b.advance(sizes, I64, axis))
            b.store(stride, b.advance(sizes, I64, b.add(axis, rank)))
            return [axis, b.compute("mul", stride, size)]

        b.loop([rank, b.number(1)], lambda values: b.test("sgt", values[0], 0), fill)

    rank = b.operand(shape.size(0))
    descriptor = b.stack_slot(I64, descriptor_words(b, rank))
    _write_words(b, descriptor, start)
    given = [b.cast("addrspacecast", shape.address(), llvm.PTR), b.operand(shape.strides[0])]
    first_size = b.advance(descriptor, I64, HEADER)
    b.call_helper(f"layout_{shape.element}", [first_size, rank, *given], llvm.VOID, write_layout)
    return pack_unranked(b, rank, descriptor)

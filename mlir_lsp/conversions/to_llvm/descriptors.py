"""Memref descriptors: (allocated, aligned, offset, sizes, strides), or (rank, a pointer to those) when unranked."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import cast

from mlir_lsp.conversions.to_llvm.lowering import Lowering
from mlir_lsp.conversions.to_llvm.types import UNRANKED_DESCRIPTOR, field_positions, lowered_type, pointer_into
from mlir_lsp.dialects.shared.destinations import MEMREFS
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Value
from mlir_lsp.ir.types import I64, MemRefType, Type

#: How many words stand before the sizes.
HEADER = 3


class Memref:
    """Reads a memref's descriptor. What its type states comes as a Python number."""

    def __init__(self, b: Lowering, memref: Value) -> None:
        assert isinstance(memref.type, MEMREFS)
        self.b = b
        self.type = memref.type
        self.descriptor = b.converted(memref)
        self.element = lowered_type(memref.type.element)
        layout = strides_and_offset(memref.type) if isinstance(memref.type, MemRefType) else None
        self._strides, self._offset = layout or ((), None)

    def word(self, index: Index, type_: Type = I64) -> Value:
        """Loads one word of an unranked memref's descriptor."""
        return self.b.load(self.b.advance(self.b.extract(self.descriptor, 1), I64, index), type_)

    def _header(self, index: int, type_: Type) -> Value:
        is_ranked = isinstance(self.type, MemRefType)
        return self.b.extract(self.descriptor, index) if is_ranked else self.word(index, type_)

    @cached_property
    def allocated(self) -> Value:
        return self._header(0, pointer_into(self.type))

    @cached_property
    def aligned(self) -> Value:
        return self._header(1, pointer_into(self.type))

    @cached_property
    def offset(self) -> Index:
        return self._header(2, I64) if self._offset is None else self._offset

    @cached_property
    def rank(self) -> Index:
        return self.type.rank if isinstance(self.type, MemRefType) else self.b.extract(self.descriptor, 0)

    def size(self, axis: int) -> Index:
        if not isinstance(self.type, MemRefType):
            return self.word(HEADER + axis)
        known = self.type.shape[axis]
        return self.b.extract(self.descriptor, 3, axis) if known is None else known

    @cached_property
    def sizes(self) -> list[Index]:
        return [self.size(axis) for axis in range(len(self._strides))]

    @cached_property
    def strides(self) -> list[Index]:
        stated = enumerate(self._strides)
        return [self.b.extract(self.descriptor, 4, axis) if known is None else known for axis, known in stated]

    def address(self, indices: Sequence[Value] = (), flags: str = "none") -> Value:
        """Returns the address of an element, or with no indices of the first. `flags` are for the getelementptr."""
        place = self.offset
        for index, stride in zip(indices, self.strides if indices else (), strict=True):
            place = self.b.add(place, self.b.multiply(index, stride))
        return self.b.advance(self.aligned, self.element, place, flags)

    def unranked(self) -> Value:
        if not isinstance(self.type, MemRefType):
            return self.descriptor
        return pack_unranked(self.b, self.type.rank, self.b.spill(self.descriptor))


def pack(b: Lowering, type_: Type, fields: Sequence[Index]) -> Value:
    """Builds a value of this type from the scalars that it is passed as."""
    return b.aggregate(lowered_type(type_), dict(zip(field_positions(type_), fields, strict=True)))


def unpack(b: Lowering, type_: Type, lowered: Value) -> list[Value]:
    return [b.extract(lowered, *position) for position in field_positions(type_)]


def pack_unranked(b: Lowering, rank: Index, descriptor: Value) -> Value:
    return b.aggregate(UNRANKED_DESCRIPTOR, {(0,): rank, (1,): descriptor})


def descriptor_words(b: Lowering, rank: Index) -> Index:
    return b.add(b.multiply(rank, 2), HEADER)


def row_major(b: Lowering, sizes: Sequence[Index]) -> list[Index]:
    return list(accumulate(reversed(sizes[1:]), b.multiply, initial=cast(Index, 1)))[::-1] if sizes else []


def all_sizes(type_: MemRefType, dynamic: Sequence[Value]) -> list[Index]:
    remaining = iter(dynamic)
    return [next(remaining) if size is None else size for size in type_.shape]

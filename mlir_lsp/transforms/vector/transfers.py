"""A view of a vector transfer as a plain block of its base, plus a broadcast and a transposition."""

from mlir_lsp.dialects.vector import transfer_maps
from mlir_lsp.dialects.vector.memory import base_type
from mlir_lsp.dialects.vector.shapes import vector_type
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import MemRefType, VectorType
from mlir_lsp.rewrite.builder import Builder
from mlir_lsp.transforms.vector.building import broadcast, inverse, reshape, transpose

TRANSFERS = ("vector.transfer_read", "vector.transfer_write")


class Transfer:
    def __init__(self, op: Operation) -> None:
        self.base = op.operand("base")
        self.indices = op.operand_group("indices")
        self.mask = op.optional_operand("mask")
        self.base_type = base_type(op)
        self.vector = transfer_maps.moved_vector(op)
        self.is_write = transfer_maps.is_store(op)
        along = transfer_maps.base_dimensions(transfer_maps.permutation_map(op))
        promised = transfer_maps.in_bounds(op)
        walked = sorted((axis, dimension) for dimension, axis in enumerate(along) if axis is not None)
        #: The base's dimensions that the block spans, ascending.
        self.axes = [axis for axis, _ in walked]
        self.in_bounds = [promised[dimension] for _, dimension in walked]
        kept = [*(dimension for _, dimension in walked), *range(len(along), self.vector.rank)]
        #: The block's type: a dimension for each axis, then those of the base's elements if these are vectors.
        self.block = VectorType(self.vector.element, tuple(self.vector.shape[dimension] for dimension in kept))
        #: The vector's dimensions: the broadcast ones, then the block's.
        self._order = [*(dimension for dimension, axis in enumerate(along) if axis is None), *kept]

    @property
    def is_rearranged(self) -> bool:
        return self._order != sorted(self._order) or self.block.rank != self.vector.rank

    @property
    def holds_vectors(self) -> bool:
        return isinstance(self.base_type.element, VectorType)

    @property
    def reinterprets(self) -> bool:
        """Whether the vector is made of the bits of the base's elements, rather than of the elements."""
        unit = VectorType(self.block.element, self.block.shape[len(self.axes) :])
        return self.base_type.element is not (unit if self.holds_vectors else self.block.element)

    @property
    def has_contiguous_rows(self) -> bool:
        if self.holds_vectors or self.axes[-1:] != [self.base_type.rank - 1]:
            return False
        if not isinstance(self.base_type, MemRefType):
            return True
        layout = strides_and_offset(self.base_type)
        return layout is not None and layout[0][-1] == 1

    def to_vector_order(self, b: Builder, block: Value) -> Value:
        """Broadcasts and transposes the block, or its mask, to the shape of the vector."""
        if not self.is_rearranged and self.block.rank:
            return block
        whole = VectorType(vector_type(block).element, tuple(self.vector.shape[n] for n in self._order))
        return transpose(b, broadcast(b, reshape(b, block, self.block.shape), whole), inverse(self._order))

    def to_block_order(self, b: Builder, vector: Value) -> Value:
        return transpose(b, vector, self._order)

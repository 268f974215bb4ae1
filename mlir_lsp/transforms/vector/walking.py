"""Visits the parts of a vector: one by one when they are few, else in loops and through a buffer on the stack."""

from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

from mlir_lsp.dialects.vector.shapes import vector_type
from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.types import MemRefType, VectorType
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.index_math import IndexMath
from mlir_lsp.transforms.scf_building import Step, for_loop
from mlir_lsp.transforms.vector import building

Position = Sequence[Index]
Visit = Callable[[Position, Sequence[Value]], Sequence[Value]]

_MOST_UNROLLED = 4
#: The ops whose bodies run one at a time, so that one buffer outside them is enough.
_SEQUENTIAL = ("scf.for", "scf.if", "scf.while", "scf.index_switch", "scf.execute_region", "affine.for", "affine.if")


def _frame(op: Operation) -> Block | None:
    """Returns the entry block of the function around the op, unless a parallel or unknown op is in between."""
    holder = next((outer for outer in op.ancestors() if outer.name not in _SEQUENTIAL), None)
    return holder.body if holder and is_function(holder) else None


class Shared(NamedTuple):
    """The state that all the walks of one pass share."""

    b: Rewriter
    math: IndexMath
    unroll: bool
    #: The buffer that each vector was collected in. Reading from it again saves a copy of the whole vector.
    buffers: dict[Value, Value]


class Walk:
    """A walk over the leading dimensions `shape` of some vectors, built in place of `op`."""

    def __init__(self, shared: Shared, op: Operation, shape: Sequence[int]) -> None:
        self.b = shared.b
        self.math = shared.math
        self.shape = tuple(shape)
        self._buffers = shared.buffers
        self._frame = None if shared.unroll or prod(shape) <= _MOST_UNROLLED else _frame(op)

    def loop(self, count: int, carried: Sequence[Value], step: Step) -> Sequence[Value]:
        if self._frame and count > 1:
            return for_loop(self.b, self.math.values([0, count, 1]), carried, step)
        for index in range(count):
            carried = step(index, carried)
        return carried

    def each(self, carried: Sequence[Value], visit: Visit, at: Position = ()) -> Sequence[Value]:
        if len(at) == len(self.shape):
            return visit(at, carried)
        return self.loop(self.shape[len(at)], carried, lambda index, values: self.each(values, visit, [*at, index]))

    def parts(self, vector: Value) -> Callable[[Position], Value]:
        """Returns a function that builds the vector's part at a position."""
        if not self._frame:
            return lambda at: building.extract(self.b, vector, at) if at else vector
        type_ = vector_type(vector)
        parts = self._buffers.get(vector)
        if parts is None or parts.type is not MemRefType(self._part(type_), self.shape):
            parts, whole = self._buffer(self._frame, type_)
            self.b.create("memref.store", [vector, whole])
        return lambda at: self.b.value("memref.load", [parts, *self.math.values(at)], self._part(type_))

    def collect(self, type_: VectorType, part_at: Callable[[Position], Value]) -> Value:
        if not self.shape:
            return part_at(())
        if not self._frame:
            start = self.b.value("ub.poison", (), type_)
            return self.each([start], lambda at, values: [building.insert(self.b, part_at(at), values[0], at)])[0]
        parts, whole = self._buffer(self._frame, type_)
        self.each((), lambda at, _: self.b.create("memref.store", [part_at(at), parts, *self.math.values(at)]).results)
        vector = self.b.value("memref.load", [whole], type_)
        self._buffers[vector] = parts
        return vector

    def _part(self, type_: VectorType) -> VectorType:
        return VectorType(type_.element, type_.shape[len(self.shape) :])

    def _buffer(self, frame: Block, type_: VectorType) -> tuple[Value, Value]:
        """Allocates a buffer, and returns two views of it: as parts, and as one whole vector."""
        with self.b.insertion_guard():
            parts = self.b.at_start(frame).value("memref.alloca", {}, MemRefType(self._part(type_), self.shape))
        return parts, self.b.value("vector.type_cast", [parts], MemRefType(type_, ()))

"""What an op reads and writes. Whatever is not known is taken to be read and written."""

from typing import NamedTuple

from mlir_lsp.analysis.loops import Applied
from mlir_lsp.dialects.shared.destinations import MEMREFS
from mlir_lsp.interfaces.effects import ANYTHING, effects_of
from mlir_lsp.ir.affine import AffineMap, Dim
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import MemRefType, TensorType, VectorType

#: The ops that touch the elements at their `indices`, and whether each writes.
_INDEXED = {
    **dict.fromkeys(("affine.load", "affine.vector_load", "memref.load", "vector.load", "vector.transfer_read"), False),
    **dict.fromkeys(("affine.store", "affine.vector_store", "memref.store", "memref.atomic_rmw"), True),
    **dict.fromkeys(("vector.store", "vector.transfer_write"), True),
}
_HINTS = ("affine.prefetch", "memref.prefetch")


class Access(NamedTuple):
    op: Operation
    is_write: bool
    #: The memref, or None for any memory at all and for effects such as printing.
    memref: Value | None = None
    #: The indices of the first element, or None for any element.
    indices: Applied | None = None
    #: For each index, how many elements from there on are touched, at most.
    extents: tuple[int, ...] = ()


def is_memref(value: Value) -> bool:
    return isinstance(value.type, MEMREFS)


def accesses_of(op: Operation) -> list[Access]:
    """The op's effects, with the indices of those that have any. The ops within it do not count."""
    if op.is_read and op.name in _INDEXED:
        return _indexed(op)
    effects = () if op.is_read and op.name in _HINTS else effects_of(op)
    if effects is ANYTHING:
        return [Access(op, True)]
    return [
        Access(op, kind != "read", value if value and is_memref(value) else None)
        for kind, value in effects
        if kind != "alloc" and not (value and isinstance(value.type, TensorType))
    ]


def accesses_within(root: Operation) -> list[Access]:
    """Returns the accesses of the op and all within it, in text order."""
    return [access for op in root.walk() for access in accesses_of(op)]


def _indexed(op: Operation) -> list[Access]:
    place = op.operand_slice("indices")
    memref = op.operands[place.start - 1]
    operands = op.operands[place]
    is_write = _INDEXED[op.name]
    if not isinstance(memref.type, MemRefType):
        return [] if isinstance(memref.type, TensorType) else [Access(op, is_write)]
    map_ = op.optional_attribute("map", AffineMap) if op.definition.dialect == "affine" else None
    extents = _extents(op, memref.type)
    if extents is None:
        return [Access(op, is_write, memref)]
    return [Access(op, is_write, memref, Applied(map_ or AffineMap.identity(len(operands)), operands), extents)]


def _extents(op: Operation, memref: MemRefType) -> tuple[int, ...] | None:
    moved = (op.results or op.operands)[0].type
    if moved is memref.element:
        return (1,) * memref.rank
    if not isinstance(moved, VectorType) or any(moved.scalable) or moved.element is not memref.element:
        return None
    if layout := op.optional_attribute("permutation_map", AffineMap):
        sizes = dict(zip(layout.results, moved.shape, strict=False))
        return tuple(sizes.get(Dim(position), 1) for position in range(memref.rank))
    return (1,) * (memref.rank - moved.rank) + moved.shape if moved.rank <= memref.rank else None

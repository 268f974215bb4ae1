"""Gives every scalable vector its least size, as on a machine whose vscale is 1."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from mlir_lsp.dialects.vector.shapes import vector_type
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DenseArrayAttr, DenseElementsAttr, IntegerAttr
from mlir_lsp.ir.interning import Interned
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import Type, VectorType
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import Patterns
from mlir_lsp.rewrite.rewriter import Rewriter

_SCALABLE_TARGETS = ("arm_sme", "arm_sve")
_PATTERNS = Patterns[Rewriter]()


def fix_vscale(b: Rewriter, root: Operation) -> list[Operation]:
    for op in root.walk():
        if op.definition.dialect in _SCALABLE_TARGETS:
            raise PassError(f"'{op.name}' cannot be lowered: it needs a machine with scalable vectors", op.origin)
        for value in (*op.results, *op.block_arguments()):
            b.set_type(value, _fixed(value.type))
        b.set_attributes(op, {name: _fixed(attribute) for name, attribute in op.attributes.items()})
    return _PATTERNS.apply_once(b, root.walk())


def depends_on_vscale(op: Operation) -> bool:
    defined = (*op.results, *op.block_arguments())
    return bool(_PATTERNS.for_op(op)) or any(_fixed(value.type) is not value.type for value in defined)


@cache
def _fixed(item: Type | Attribute) -> Any:
    if isinstance(item, VectorType):
        return VectorType(item.element, item.shape)
    if isinstance(item, DenseElementsAttr):
        return DenseElementsAttr(_fixed(item.type), item.data)
    if isinstance(item, DenseArrayAttr):
        return item
    fields = tuple(getattr(item, field) for field in type(item).fields)
    fixed = _fixed_part(fields)
    return item if fixed == fields else type(item)(*fixed)


def _fixed_part(part: Any) -> Any:
    if type(part) is tuple:
        return tuple(map(_fixed_part, part))
    return _fixed(part) if isinstance(part, Type | Attribute) and isinstance(part, Interned) else part


def _integers(*values: int) -> ArrayAttr:
    return ArrayAttr(tuple(map(IntegerAttr, values)))


@_PATTERNS.on("vector.scalable.insert", "vector.scalable.extract")
def _slice(b: Rewriter, op: Operation) -> Sequence[Value]:
    """Replaces vector.scalable.insert and vector.scalable.extract with strided slices."""
    start = op.attribute("pos", IntegerAttr).value
    inserts = op.name == "vector.scalable.insert"
    part = vector_type(op.operands[0] if inserts else op.result)
    whole = vector_type(op.operands[-1])
    if not 0 <= start <= whole.shape[0] - part.shape[0]:
        message = f"'{op.name}' cannot be lowered: with a vscale of 1, '{whole}' has no '{part}' at {start}"
        raise PassError(message, op.origin)
    attributes = {"offsets": _integers(start), "strides": _integers(1)}
    if inserts:
        return b.create("vector.insert_strided_slice", op.operands, op.result_types, attributes).results
    attributes["sizes"] = _integers(*part.shape)
    return b.create("vector.extract_strided_slice", op.operands, op.result_types, attributes).results


@_PATTERNS.on("vector.vscale", "llvm.intr.vscale")
def _one(b: Rewriter, op: Operation) -> Sequence[Value]:
    return [b.integer(1, op.result.type)]

"""Removes masks: the op within a `vector.mask` takes the mask as an operand, or selects with it."""

from collections.abc import Callable, Sequence

from mlir_lsp.dialects.arith import reductions
from mlir_lsp.dialects.vector.reductions import combining_kind
from mlir_lsp.dialects.vector.shapes import vector_type
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import VectorType, element_or_self
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import NoMatch, Patterns
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.vector.building import arith_kind, bitcast, broadcast, is_scalable, signless
from mlir_lsp.transforms.vector.transfers import Transfer

MASK = "vector.mask"


def lower_vector_masks(b: Rewriter, root: Operation) -> list[Operation]:
    return Patterns({MASK: unmask}).apply_once(b, root.walk())


def masked_op(op: Operation) -> Operation | None:
    return op.body.ops[0] if len(op.body.ops) > 1 else None


def is_masked(op: Operation) -> bool:
    return op.parent_op is not None and op.parent_op.name == MASK


def can_unmask(op: Operation) -> bool:
    """Whether it is a vector.mask that can be removed. A contraction keeps its mask down to the llvm dialect."""
    if op.name != MASK:
        return False
    inner = masked_op(op)
    return inner is None or inner.name in _UNMASKERS


def unmask(b: Rewriter, op: Operation) -> Sequence[Value]:
    if not can_unmask(op):
        raise NoMatch("the op within it has no other way to state its mask")
    inner = masked_op(op)
    mask, *passthru = op.operands
    results = _UNMASKERS[inner.name](b, inner, mask) if inner else list(op.body.ops[-1].operands)
    if not passthru:
        return results
    if inner and inner.name == "vector.transfer_read":
        mask = _mask_of_result(b, inner, mask)
    if not isinstance(results[0].type, VectorType) or results[0].type.shape != vector_type(mask).shape:
        raise PassError(f"'{MASK}' cannot be lowered: its mask does not have the shape of its passthru", op.origin)
    return [b.select(mask, results[0], passthru[0])]


def _mask_of_result(b: Rewriter, read: Operation, mask: Value) -> Value:
    transfer = Transfer(read)
    if is_scalable(transfer.vector) and transfer.is_rearranged:
        raise PassError(f"'{MASK}' cannot be lowered: it rearranges a scalable vector; run fix-vscale", read.origin)
    return transfer.to_vector_order(b, mask)


def _rebuilt(b: Rewriter, op: Operation, **changed: Value) -> Sequence[Value]:
    operands = {group.name: changed.get(group.name) or op.operand_group(group.name) for group in op.definition.operands}
    return b.create(op.name, operands, op.result_types, op.attributes).results


def _access(b: Rewriter, op: Operation, mask: Value) -> Sequence[Value]:
    if isinstance(element_or_self(op.operand("base").type), VectorType):
        raise PassError(f"'{op.name}' cannot be masked: the elements of its base are vectors", op.origin)
    own = op.optional_operand("mask")
    return _rebuilt(b, op, mask=b.binary("arith.andi", own, mask) if own else mask)


def _reduction(b: Rewriter, op: Operation, mask: Value) -> Sequence[Value]:
    """Unmasks a reduction, by putting the identity of its kind in the lanes that are masked off."""
    source = op.operands[0]
    kind = combining_kind(op)
    type_ = vector_type(source)
    element = signless(type_.element)
    identity = reductions.identity(arith_kind(kind, element), element)
    b.set_attributes(op, reductions.broken_promises(arith_kind(kind, element)))
    if identity is None:
        raise PassError(f"'{op.name}' cannot be lowered: '{kind}' does not combine '{type_.element}'", op.origin)
    neutral = bitcast(b, broadcast(b, b.constant(identity), type_.with_element(element)), type_.element)
    return _rebuilt(b, op, **{op.definition.operands[0].name: b.select(mask, source, neutral)})


def _outer_product(b: Rewriter, op: Operation, mask: Value) -> Sequence[Value]:
    product = _rebuilt(b, op)[0]
    accumulator = op.optional_operand("acc")
    return [b.select(mask, product, accumulator) if accumulator else product]


_UNMASKERS: dict[str, Callable[[Rewriter, Operation, Value], Sequence[Value]]] = {
    "vector.gather": _access,
    "vector.multi_reduction": _reduction,
    "vector.outerproduct": _outer_product,
    "vector.reduction": _reduction,
    "vector.transfer_read": _access,
    "vector.transfer_write": _access,
}

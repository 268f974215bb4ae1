"""Lowers vector.multi_reduction to 1-D reductions or to elementwise ops, whichever takes fewer."""

from collections.abc import Sequence
from math import prod

from mlir_lsp.dialects.arith.reductions import combiner
from mlir_lsp.dialects.vector.reductions import check_kind, combining_kind
from mlir_lsp.dialects.vector.shapes import vector_type
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import VectorType
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import Patterns
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.vector.building import arith_kind, bitcast, extract, is_scalable, reshape, signless, transpose
from mlir_lsp.transforms.vector.masks import is_masked, unmask

MULTI_REDUCTION = "vector.multi_reduction"


def lower_multi_reductions(b: Rewriter, root: Operation) -> list[Operation]:
    reductions = [_without_mask(b, op) for op in list(root.walk()) if op.name == MULTI_REDUCTION]
    return Patterns({MULTI_REDUCTION: expand}).apply_once(b, reductions)


def _without_mask(b: Rewriter, op: Operation) -> Operation:
    """Removes the mask around the op, even if the pass was given only the op. Returns the unmasked op."""
    if not is_masked(op):
        return op
    mask = op.parent_op
    assert mask is not None
    (total,) = unmask(b.at(mask), mask)
    b.replace(mask, [total])
    assert total.defining_op is not None
    return total.defining_op


def obstacle(op: Operation) -> str | None:
    """Returns why the op cannot be expanded, or None if it can."""
    source = vector_type(op.operands[0])
    if is_scalable(source):
        return f"'{source}' is scalable; run fix-vscale first"
    return f"'{combining_kind(op)}' does not combine '{source.element}'" if check_kind(op, "reduction") else None


def expand(b: Rewriter, op: Operation) -> Sequence[Value]:
    if reason := obstacle(op):
        raise PassError(f"'{op.name}' cannot be lowered: {reason}", op.origin)
    source, accumulator = op.operands
    shape = vector_type(op.operands[0]).shape
    listed = op.attribute("reduction_dims", DenseArrayAttr).values
    reduced, kept = ([axis for axis in range(len(shape)) if (axis in listed) == side] for side in (True, False))
    steps, results = (prod(shape[axis] for axis in axes) for axes in (reduced, kept))
    if not isinstance(accumulator.type, VectorType):
        return [_reduce(b, op, reshape(b, source, [steps]), accumulator)]
    if results < steps:
        rows = reshape(b, transpose(b, source, kept + reduced), [results, steps])
        starts = reshape(b, accumulator, [results])
        totals = [_reduce(b, op, extract(b, rows, [n]), extract(b, starts, [n])) for n in range(results)]
        return [b.value("vector.from_elements", totals, accumulator.type)]
    element = signless(accumulator.type.element)
    slices = reshape(b, transpose(b, bitcast(b, source, element), reduced + kept), [steps, *accumulator.type.shape])
    total = bitcast(b, accumulator, element)
    op_name = combiner(arith_kind(combining_kind(op), element))
    for step in range(steps):
        total = b.binary(op_name, total, extract(b, slices, [step]))
    return [bitcast(b, total, accumulator.type.element)]


def _reduce(b: Rewriter, op: Operation, row: Value, start: Value) -> Value:
    return b.value("vector.reduction", [row, start], start.type, {"kind": op.attributes["kind"]})

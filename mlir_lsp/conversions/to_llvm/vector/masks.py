"""Lowers the ops that make masks, and vector.mask."""

from collections.abc import Sequence
from functools import cache

from mlir_lsp.conversions.to_llvm.lowering import Lowering
from mlir_lsp.conversions.to_llvm.vector.arithmetic import contract
from mlir_lsp.conversions.to_llvm.vector.rows import Position, constant_row, from_rows, lowers_vectors, shape_of, splat
from mlir_lsp.interfaces.constants import Index, folded_index
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I1, I32, VectorType
from mlir_lsp.transforms.vector.masks import MASK, masked_op, unmask


@lowers_vectors("vector.create_mask", "vector.constant_mask")
def _leading_block(b: Lowering, op: Operation) -> Value:
    stated = op.optional_attribute("mask_dim_sizes", DenseArrayAttr) if not op.operands else None
    bounds: Sequence[Index] = stated.values if stated else [folded_index(value) for value in b.operands(op)]
    count = shape_of(op.result.type)[-1]
    last = bounds[-1]
    if isinstance(last, int):
        row = constant_row(b, [lane < last for lane in range(count)], I1)
    else:
        # Clamp the bound so that it fits narrow lanes, of which a machine compares more at once.
        clamped = b.resize(b.compute("intr.smin", b.compute("intr.smax", last, 0), count), I32)
        row = b.test("slt", constant_row(b, range(count), I32), splat(b, clamped, count))
    blank = b.number(0, VectorType(I1, (count,)))

    @cache
    def row_at(at: Position) -> Value:
        if not at:
            return row
        bound = bounds[len(at) - 1]
        if isinstance(bound, int):
            return row_at(at[:-1]) if at[-1] < bound else blank
        return b.choose(b.test("sgt", bound, at[-1]), row_at(at[:-1]), blank)

    return from_rows(b, op.result.type, row_at)


@lowers_vectors(MASK)
def _masked(b: Lowering, op: Operation) -> Value | Sequence[Value]:
    inner = masked_op(op)
    if inner and inner.name == "vector.contract":
        return contract(b, inner, op.operands[0])
    return unmask(b, op)

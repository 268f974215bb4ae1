"""Folds that memrefs, tensors and vectors have in common."""

from mlir_lsp.interfaces.constants import constant_integer
from mlir_lsp.interfaces.folding import Folded, folds, integer_constant
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import INDEX, RankedType


@folds("memref.dim", "tensor.dim")
def _static_size(op: Operation) -> Folded:
    type_ = op.operands[0].type
    index = constant_integer(op.operands[1])
    if not isinstance(type_, RankedType) or index is None or not 0 <= index < type_.rank:
        return None
    return None if (size := type_.shape[index]) is None else integer_constant(size, INDEX)


@folds("memref.rank", "tensor.rank")
def _static_rank(op: Operation) -> Folded:
    type_ = op.operands[0].type
    return integer_constant(type_.rank, INDEX) if isinstance(type_, RankedType) else None


@folds("memref.cast", "tensor.cast", "arith.bitcast", "vector.shape_cast")
def _cast_to_own_type(op: Operation) -> Folded:
    return op.operands[0] if op.operand_types == op.result_types else None

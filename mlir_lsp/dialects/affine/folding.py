"""Folds affine maps whose inputs are constants."""

from mlir_lsp.interfaces.constants import constant_integer
from mlir_lsp.interfaces.folding import Folded, folds, integer_constant
from mlir_lsp.ir.affine import AffineMap, Dim, Symbol
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import INDEX


@folds("affine.apply", "affine.min", "affine.max")
def _evaluated(op: Operation) -> Folded:
    map_ = op.attribute("map", AffineMap)
    if len(map_.results) == 1 and op.name == "affine.apply":
        for index, operand in enumerate(op.operands):
            if map_.results[0] is (Dim(index) if index < map_.dims else Symbol(index - map_.dims)):
                return operand
    known = [number for value in op.operands if (number := constant_integer(value)) is not None]
    if len(known) < len(op.operands) or not map_.results:
        return None
    dims, symbols = known[: map_.dims], known[map_.dims :]
    # Compiled code wraps at each step, and needs positive divisors.
    for part in (part for result in map_.results for part in result.walk()):
        divisor = getattr(part, "right", None) if getattr(part, "kind", "").endswith(("div", "mod")) else None
        if (divisor and divisor.evaluate(dims, symbols) <= 0) or abs(part.evaluate(dims, symbols)) >> 63:
            return None
    return integer_constant((max if op.name == "affine.max" else min)(map_.evaluate(dims, symbols)), INDEX)

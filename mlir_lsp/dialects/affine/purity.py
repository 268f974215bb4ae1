"""Whether an op is pure: it has no effects, and is safe to run where it might not have. None means unknown."""

from typing import TYPE_CHECKING

from mlir_lsp.interfaces.constants import constant_integer
from mlir_lsp.interfaces.effects import has_effect
from mlir_lsp.ir.affine import AffineMap, Binary, Const
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import RankedType

if TYPE_CHECKING:
    from mlir_lsp.dialects.affine.validity import Validity

#: Each division, and the divisors that make it undefined for some dividend.
_UNSAFE_DIVISORS = {
    **dict.fromkeys(("arith.divui", "arith.ceildivui", "llvm.udiv"), (0,)),
    **dict.fromkeys(("arith.divsi", "arith.ceildivsi", "llvm.sdiv"), (0, -1)),
}


def is_pure(op: Operation, ir: "Validity") -> bool | None:
    verdict: bool | None = True
    pending = [op]
    if op.regions:
        ir.watch(op)
    while pending:
        inner = pending.pop()
        found = _is_pure_itself(inner, ir) if ir.is_sound(inner) else None
        if found is False:
            return False
        verdict = verdict and found
        if found and not inner.has_trait("Pure"):
            pending += (each for region in inner.regions for block in region.blocks for each in block.ops)
    return verdict


def _is_pure_itself(op: Operation, ir: "Validity") -> bool | None:
    """Apart from what its regions hold."""
    traits = op.definition.traits
    if "Pure" in traits:
        return True
    if (is_effectful := has_effect(op)) is not False:
        return None if is_effectful is None and "ConditionallySpeculatable" in traits else False
    if "RecursivelySpeculatableImplTrait" in traits or "AlwaysSpeculatableImplTrait" in traits:
        return True
    if op.name in _UNSAFE_DIVISORS:
        return _is_safe_divisor(op.operands[1], _UNSAFE_DIVISORS[op.name], ir)
    # A loop with any other step may never end.
    if op.name == "affine.for":
        return op.attribute("step", IntegerAttr).value == 1
    if op.name == "scf.for":
        return constant_integer(op.operands[2], ir) == 1 if ir.is_known(op.operands[2]) else None
    if "ShapedDimOpInterface" in traits and len(op.operands) == 2:
        shaped, index = op.operands[0].type, constant_integer(op.operands[1], ir)
        in_range = isinstance(shaped, RankedType) and index is not None and index < shaped.rank
        return in_range if ir.is_known(op.operands[1]) else None
    return None if "ConditionallySpeculatable" in traits else False


def _is_safe_divisor(divisor: Value, unsafe: tuple[int, ...], ir: "Validity") -> bool | None:
    if not ir.is_known(divisor):
        return None
    if (constant := constant_integer(divisor, ir)) is not None:
        return constant not in unsafe
    op = divisor.defining_op
    return None if op and _may_leave_out_zero(op) else False


def _may_leave_out_zero(op: Operation) -> bool:
    """MLIR goes by the range that an op gives for arbitrary operands."""
    if op.name == "affine.apply":
        results = op.attribute("map", AffineMap).results
        has_remainder = any(isinstance(p, Binary) and p.kind == "mod" for result in results for p in result.walk())
        return has_remainder or all(isinstance(result, Const) for result in results)
    return op.has_trait("InferIntRangeInterface") and not op.operands and not op.name.endswith("_id")

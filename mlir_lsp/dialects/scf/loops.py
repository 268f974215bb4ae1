"""The bounds of scf's loops."""

from mlir_lsp.dialects.shared.index_lists import mixed
from mlir_lsp.interfaces.loops import LoopBounds, has_loop_bounds
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Operation


@has_loop_bounds("scf.for", "scf.parallel")
def _in_operands(op: Operation) -> list[LoopBounds]:
    lower, upper, step = map(op.operand_group, ("lowerBound", "upperBound", "step"))
    rows = zip(op.body.arguments, lower, upper, step, strict=False)
    return [LoopBounds(*row, is_unsigned="unsignedCmp" in op.attributes) for row in rows]


@has_loop_bounds("scf.forall")
def _in_mixed_lists(op: Operation) -> list[LoopBounds]:
    lower, upper, step = (
        mixed(op.operand_group(f"dynamic{part}"), op.attribute(f"static{part}", DenseArrayAttr))
        for part in ("LowerBound", "UpperBound", "Step")
    )
    return list(map(LoopBounds, op.body.arguments, lower, upper, step))

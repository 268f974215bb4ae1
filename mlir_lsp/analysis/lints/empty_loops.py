"""The lint for loops with an empty body."""

from mlir_lsp.analysis.lints.base import Survey
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem

_LOOPS = ("affine.for", "affine.parallel", "scf.for", "scf.forall", "scf.parallel")


def applies_to(definition: OpDef) -> bool:
    return definition.name in _LOOPS


def check(op: Operation, survey: Survey) -> Problem | None:
    body = op.body
    if len(body.ops) != 1 or not survey.is_sound(terminator := body.ops[0]) or len(list(terminator.walk())) > 1:
        return None
    carried = body.arguments[len(body.arguments) - len(op.results) :]
    if terminator.operands != carried:
        return None
    outcome = "only hands back its initial values" if op.results else "does nothing"
    return Problem("empty-loop", f"the body of this '{op.name}' is empty, so the loop {outcome}")

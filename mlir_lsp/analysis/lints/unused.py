"""The lint for ops that have no effect and whose results are unused."""

from mlir_lsp.analysis.lints.base import Survey
from mlir_lsp.interfaces.effects import effects_of
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem


def applies_to(definition: OpDef) -> bool:
    traits = definition.traits
    may_be_inert = "NoMemoryEffect" in traits or "LinalgOp" in traits
    return may_be_inert and bool(definition.results) and "IsTerminator" not in traits


def check(op: Operation, survey: Survey) -> Problem | None:
    if not op.results or op.result.users or any(result.users for result in op.results):
        return None
    if effects_of(op) or any(not survey.is_sound(inner) or effects_of(inner) for inner in op.walk() if inner is not op):
        return None
    subject = f"{op.result.name} is" if op.result.name and len(op.results) == 1 else "what this op gives is"
    return Problem("unused-result", f"{subject} never used, and '{op.name}' has no other effect", At("result", 0))

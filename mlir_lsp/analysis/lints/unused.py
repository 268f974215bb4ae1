"""Ops that have no effect, and whose results nothing uses."""

from mlir_lsp.analysis.accesses import is_memref
from mlir_lsp.analysis.lints.base import Survey
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem


def applies_to(definition: OpDef) -> bool:
    traits = definition.traits
    is_inert = "Pure" in traits or "NoMemoryEffect" in traits or "LinalgOp" in traits
    return is_inert and bool(definition.results) and "IsTerminator" not in traits


def check(op: Operation, survey: Survey) -> Problem | None:
    if not op.results or op.result.users or any(result.users for result in op.results):
        return None
    if op.has_trait("LinalgOp") and any(map(is_memref, op.operands)):
        return None
    if not all(_is_inert(inner, survey) for inner in op.walk() if inner is not op):
        return None
    subject = f"{op.result.name} is" if op.result.name and len(op.results) == 1 else "what this op gives is"
    return Problem("unused-result", f"{subject} never used, and '{op.name}' has no other effect", At("result", 0))


def _is_inert(op: Operation, survey: Survey) -> bool:
    return survey.is_sound(op) and any(map(op.has_trait, ("Pure", "NoMemoryEffect", "RecursiveMemoryEffects")))

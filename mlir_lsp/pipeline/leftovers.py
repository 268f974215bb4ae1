"""Says which pass is missing from a user's pipeline, when that heads for the llvm dialect and does not get there."""

from collections.abc import Iterator, Sequence

from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.base import Pass
from mlir_lsp.pipeline.manager import Step
from mlir_lsp.pipeline.planning import STAGES, is_transform_script
from mlir_lsp.rewrite.casts import CAST
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Span
from mlir_lsp.transforms.tensor_ops import is_implied

CODE = "missing-pass"
_RECONCILE = "reconcile-unrealized-casts"
#: The passes that show that a pipeline aims for the llvm dialect. Any other may mean to stop halfway.
_LAST_PASSES = ("convert-to-llvm", _RECONCILE)


def missing_passes(root: Operation, steps: Sequence[Step], declared: Sequence[Pass] = ()) -> Iterator[Diagnostic]:
    """Yields a warning for each missing pass, at the first op that needs it, and for each op that no pass lowers."""
    ran = [step.pass_.name for step in steps]
    if not any(name in ran for name in _LAST_PASSES):
        return
    ops = (op for top in root.body.ops if not is_transform_script(top) for op in top.walk())
    left = [op for op in ops if op.definition.dialect != "llvm" and op.name != "builtin.module" and not is_implied(op)]
    # Casts stay for the sake of other ops, so report them only if no others are left.
    left = [op for op in left if op.name != CAST] or left
    first: dict[str, tuple[Operation, str | None]] = {}
    for op in left:
        cure = _pass_for(op, declared)
        # A linalg.yield, for one, goes with the op around it.
        if cure or not (op.parent_op and op.parent_op.definition.dialect == op.definition.dialect != "builtin"):
            first.setdefault(cure or op.name, (op, cure))
    for op, cure in first.values():
        message = f"the pipeline leaves '{op.name}' behind{_advice(cure, ran)}"
        yield Diagnostic(CODE, CODES[CODE].severity, message, op.origin or Span(0, 0))


def _pass_for(op: Operation, declared: Sequence[Pass]) -> str | None:
    own = (pass_.name for pass_ in declared if pass_.applies(op))
    planned = (pass_.name for stage, pass_ in STAGES if not stage.is_check and (stage.wanted_by or pass_.applies)(op))
    return next(own, None) or next(planned, None)


def _advice(cure: str | None, ran: list[str]) -> str:
    if cure is None:
        return ", and no pass lowers it"
    if cure not in ran:
        before = next((name for name in _needed_after(cure) if name in ran), None)
        return f": add '{cure}' " + (f"before '{before}'" if before else "at the end")
    if cure in _LAST_PASSES and not set(ran[len(ran) - ran[::-1].index(cure) :]) - set(_LAST_PASSES):
        return f", which '{cure}' cannot lower as it stands"
    return f": '{cure}' ran too early, or needs other options; `--lower-to llvm` finds an order that works"


def _needed_after(name: str) -> list[str]:
    order = [pass_.name for _, pass_ in STAGES]
    return order[order.index(name) + 1 :] if name in order else order

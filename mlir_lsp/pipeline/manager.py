"""Runs passes on a module, and verifies it after each."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.ir.module import Module
from mlir_lsp.ir.operation import Operation, Status
from mlir_lsp.ir.problems import At
from mlir_lsp.pipeline.base import Outcome, Pass
from mlir_lsp.rewrite.context import Listener, RewriteContext
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Note, Severity, Span
from mlir_lsp.source.faults import survive_internal_error
from mlir_lsp.verify.store import Holder
from mlir_lsp.verify.verifier import verify_copy


class Step(NamedTuple):
    """One pass of a pipeline."""

    pass_: Pass
    #: The ops that it is nested in, outermost first, not counting the module. "any" is any isolated op.
    nesting: tuple[str, ...] = ()


@dataclass(eq=False)
class PassManager:
    """Runs passes on a valid module. A refusal is raised as PassError, after which the module may be half rewritten."""

    module: Module
    registry: Registry
    after_each: Callable[[Step, Module], None] | None = None
    before_each: Callable[[Step, Operation], None] | None = None
    listeners: list[Listener] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    #: As in MLIR, a dialect stays loaded once the module has used it.
    _loaded: set[str] = field(default_factory=lambda: {"builtin"})

    def run(self, steps: Iterable[Step], target: Operation | None = None) -> bool:
        """Runs on the module or on one op in it, and returns whether anything changed.

        With a target, only `unit_of(target)` need be readable and valid.
        """
        unit = unit_of(target or self.module.op)
        has_changed = False
        for step in steps:
            refuse_unread(unit, f"'{step.pass_.name}' cannot run")
            self._loaded |= {op.definition.dialect for op in self.module.op.walk()}
            if self.before_each:
                self.before_each(step, self.module.op)
            if (roots := _roots(target or self.module.op, step)) and self._apply(step.pass_, roots):
                has_changed = True
                self._verify(unit if unit.parent else self.module.op, step.pass_)
            if self.after_each:
                self.after_each(step, self.module)
        return has_changed

    def rewriter(self, pass_name: str, dependent_dialects: Iterable[str] = ()) -> Rewriter:
        loaded = {*self._loaded, *dependent_dialects}
        return Rewriter(RewriteContext(self.registry, loaded, pass_name, list(self.listeners), self.warnings))

    def _apply(self, pass_: Pass, roots: list[Operation]) -> bool:
        rewriter = self.rewriter(pass_.name, pass_.dependent_dialects).standing_for(roots[0])
        try:
            outcome, reason = pass_.apply(rewriter, roots)
        except Exception as error:
            survive_internal_error(f"running '{pass_.name}'", error)
            raise PassError(f"'{pass_.name}' failed on this op: internal error {error!r}", rewriter.origin) from error
        if reason:
            raise reason
        return outcome is Outcome.CHANGED

    def _verify(self, root: Operation, pass_: Pass) -> None:
        for node, problem in verify_copy(root):
            if CODES[problem.code].severity is Severity.ERROR:
                notes = [Note(span, message) for at, message in problem.notes if (span := _origin(at, node))]
                raise PassError(f"'{pass_.name}' left invalid IR: {problem.message}", _origin(At(), node), notes)


def refuse_unread(root: Operation, refusal: str) -> None:
    """Raises for the first op whose meaning we cannot know. `refusal` starts the message."""
    for op in chain(root.ancestors(), root.walk()):
        if not op.is_read and op.source.status is not Status.DIRECTIVE:
            raise PassError(f"{refusal}: {_why_unread(op)}", op.origin)
        if op.definition.is_reshaped:
            raise PassError(f"{refusal}: this project defines '{op.name}' differently from MLIR", op.origin)


def _why_unread(op: Operation) -> str:
    if op.source.status is Status.OPAQUE:
        return f"'{op.name}' is in a custom syntax that cannot be read; write it in generic form"
    return f"'{op.name}' has a syntax error" if op.name else "there is a syntax error"


def unit_of(op: Operation) -> Operation:
    """Returns all that a pass on the op can affect: the function around it, or else the whole module."""
    around = [op, *op.ancestors()]
    return next(filter(is_function, around), around[-1])


def _roots(target: Operation, step: Step) -> list[Operation]:
    roots = [target]
    for name in step.nesting:
        inner = (op for root in roots for region in root.regions for block in region.blocks for op in block.ops)
        roots = [op for op in inner if op.name == name or (name == "any" and op.has_trait("IsIsolatedFromAbove"))]
    return roots


def _origin(at: At, found_on: Holder) -> Span | None:
    node = at.key.owner if at.part == "value" else at.node or found_on
    while node is not None and not (isinstance(node, Operation) and node.origin):
        node = node.parent
    return node.origin if isinstance(node, Operation) else None

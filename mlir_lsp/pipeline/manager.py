"""Runs passes on a module, and verifies it after each."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from types import MappingProxyType
from typing import NamedTuple

from mlir_lsp.ir.module import Module
from mlir_lsp.ir.operation import Operation, Status
from mlir_lsp.ir.problems import At
from mlir_lsp.pipeline.registry import LOOP, PASSES, Options, Pass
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
    options: Options = MappingProxyType({})
    #: The ops that it is nested in, outermost first, not counting the module. "any" is any isolated op.
    nesting: tuple[str, ...] = ()


def steps_named(*names: str) -> list[Step]:
    return [Step(PASSES[name]) for name in names]


class PassManager:
    """Raises PassError, after which the module may be half rewritten. The module must be valid to begin with."""

    def __init__(
        self,
        module: Module,
        registry: Registry,
        after_each: Callable[[Step, Module], None] | None = None,
        before_each: Callable[[Step, Operation], None] | None = None,
    ) -> None:
        self.module, self.registry, self.after_each = module, registry, after_each
        self.before_each = before_each
        self.warnings: list[Diagnostic] = []
        self._met: set[str] = set()

    def run(self, steps: Iterable[Step], target: Operation | None = None) -> None:
        """On the module, or on one op within it. Then only `unit_of(target)` need be readable and valid."""
        unit = unit_of(target or self.module.op)
        for step in steps:
            refuse_unread(unit, f"'{step.pass_.name}' cannot run")
            self._met |= {op.definition.dialect for op in self.module.op.walk()}
            if self.before_each:
                self.before_each(step, self.module.op)
            if roots := _roots(target or self.module.op, step):
                self._run_on(roots, step)
            self._verify(unit if unit.parent else self.module.op, step.pass_)
            if self.after_each:
                self.after_each(step, self.module)

    def _run_on(self, roots: list[Operation], step: Step) -> None:
        pass_ = step.pass_
        rewriter = Rewriter(self.registry, {"builtin", *self._met, *pass_.dependent_dialects}, pass_.name)
        rewriter.origin = roots[0].origin
        try:
            pass_.run_on_all(roots, rewriter, step.options)
        except PassError:
            raise
        except Exception as error:
            survive_internal_error(f"running '{pass_.name}'", error)
            raise PassError(f"'{pass_.name}' failed on this op: internal error {error!r}", rewriter.origin) from error
        self.warnings += rewriter.warnings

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


def is_function(op: Operation) -> bool:
    return op.has_trait("FunctionOpInterface")


def unit_of(op: Operation) -> Operation:
    """All that a pass on the op can affect: the function around it, or else the whole module."""
    around = [op, *op.ancestors()]
    return next(filter(is_function, around), around[-1])


def _children(op: Operation) -> Iterator[Operation]:
    return (inner for region in op.regions for block in region.blocks for inner in block.ops)


def _functions(op: Operation) -> Iterator[Operation]:
    if is_function(op):
        yield op
    else:
        for inner in _children(op):
            yield from _functions(inner)


def _roots(target: Operation, step: Step) -> list[Operation]:
    roots = [target]
    for name in step.nesting:
        inner = (op for root in roots for op in _children(root))
        roots = [op for op in inner if op.name == name or (name == "any" and op.has_trait("IsIsolatedFromAbove"))]
    if choice := step.options.get(LOOP.name):
        return _chosen_loops(roots, step.pass_, choice)
    if step.pass_.scope == "function":
        return [function for root in roots for function in _functions(root)]
    return roots


def _chosen_loops(roots: list[Operation], pass_: Pass, choice: str) -> list[Operation]:
    name, has_value, wanted = choice.partition("=")

    def is_chosen(op: Operation) -> bool:
        found = op.attributes.get(name) if op.has_trait("LoopLikeOpInterface") else None
        return found is not None and (not has_value or wanted in (str(found), str(getattr(found, "value", found))))

    loops = [op for root in roots for op in root.walk() if is_chosen(op)]
    if not loops:
        raise PassError(f"'{pass_.name}' finds no loop that has the attribute '{choice}'")
    for loop in loops:
        if not any(map(pass_.applies, loop.walk())):
            raise PassError(f"'{pass_.name}' does not apply to the '{loop.name}' that has '{choice}'", loop.origin)
    return loops[::-1] if pass_.copies_bodies else loops


def _origin(at: At, found_on: Holder) -> Span | None:
    node = at.key.owner if at.part == "value" else at.node or found_on
    while node is not None and not (isinstance(node, Operation) and node.origin):
        node = node.parent
    return node.origin if isinstance(node, Operation) else None

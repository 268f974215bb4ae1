"""The verifier. It runs every check on an op, and replaces the op's problems in the store with what it finds."""

from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from typing import NamedTuple

import mlir_lsp.verify.traits  # noqa: F401 - registers its rules
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import IMPLICIT, READ, Operation
from mlir_lsp.ir.problems import Problem
from mlir_lsp.source.faults import Checkpoint, survive_internal_error
from mlir_lsp.syntax.hooks import infers
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.definition import check_definition, check_inferred_types
from mlir_lsp.verify.dialect_attributes import check_dialect_attributes
from mlir_lsp.verify.dominance import check_operands
from mlir_lsp.verify.placement import check_successors, check_symbol_is_unique
from mlir_lsp.verify.regions import check_blocks, check_text_of_regions, has_plain_regions, is_whole
from mlir_lsp.verify.rules import CONTEXT_RULES, OUTLINED, RULES, Entry, first_failure, run_rules
from mlir_lsp.verify.store import Holder, ProblemStore

_CHECKPOINT_EVERY = 200
_NONE: Sequence[Problem] = ()


class Plan(NamedTuple):
    """The rules that apply to one op definition, in the order that they run."""

    rules: list[Entry]
    context_rules: list[Entry]


def plan_for(definition: OpDef) -> Plan:
    if "verify" not in definition.compiled:
        keys = [*definition.traits, definition.hook_key] if definition.known else []
        rules = [entry for key in keys for entry in RULES.get(key, ())]
        if definition.hook_key in infers and "InferTypeOpInterface" in definition.traits:
            rules.append(Entry(check_inferred_types, "type-relation"))
        definition.compiled["verify"] = Plan(rules, [entry for key in keys for entry in CONTEXT_RULES.get(key, ())])
    found: Plan = definition.compiled["verify"]
    return found


def has_its_rules(definition: OpDef) -> bool:
    """Whether the op is fully verified: false when MLIR verifies it in C++ and we have no rule for it."""
    return definition.hook_key in RULES or definition.hook_key in CONTEXT_RULES or not definition.has_cpp_verifier


def is_fully_checked(op: Operation) -> bool:
    return op.is_read and op.definition.known and has_its_rules(op.definition)


def verify_copy(root: Operation) -> list[tuple[Holder, Problem]]:
    """Verifies IR that a pass has changed. It renumbers the nodes, so their offsets no longer refer to text."""
    for op in root.walk():
        for region in op.regions:
            region.dominators = None
            for place, block in enumerate(region.blocks):
                block.offset = place
                for index, inner in enumerate(block.ops):
                    inner.offset = index
    # A location's alias may be defined below its use. The copy has no aliases, and no pass can undo one.
    verifier = Verifier(ProblemStore(root), as_written=False, is_resolved=lambda flaw: flaw.code == "undefined-alias")
    verifier.check_all(root)
    return list(verifier.problems)


class Verifier:
    def __init__(self, problems: ProblemStore, as_written: bool, is_resolved: Callable[[Problem], bool]) -> None:
        self.problems = problems
        #: The ops are still what their text says, so those written alike may share a verdict.
        self.as_written = as_written
        #: Tells a flaw that text further down has made good.
        self.is_resolved = is_resolved
        self.context = Context(self.is_sound)
        self._misfits: dict[Hashable, Sequence[Problem]] = {}

    def check_all(
        self, root: Operation, checkpoint: Checkpoint | None = None, doubtful: Container[Operation] | None = None
    ) -> None:
        """Checks every op under `root`. If `doubtful` is given, only those ops are checked for dominance."""
        countdown = _CHECKPOINT_EVERY
        clean: set[Hashable] = set()
        for op in root.walk():
            found = check_operands(op) if op.operands and (doubtful is None or op in doubtful) else []
            if not (op.source.is_settled and self.as_written):
                found += self._find_by_outline(op, clean) if op.regions else self._find(op)
                if not (countdown := countdown - 1) and checkpoint:
                    countdown = _CHECKPOINT_EVERY
                    checkpoint(op.start / root.length)
            if found:
                self.problems.set(op, "checks", found)
        self.end_run()

    def recheck(self, op: Operation) -> None:
        self.context.forget(op)
        self.problems.set(op, "checks", [*check_operands(op), *self._find(op)])

    def end_run(self) -> None:
        self._misfits.clear()

    def is_sound(self, op: Operation) -> bool:
        """Whether the op was read and fits its definition."""
        source = op.source
        return source.status is READ and ((source.misfit == () and self.as_written) or not self._misfit(op))

    def _misfit(self, op: Operation) -> Sequence[Problem]:
        if self.as_written and op.length:
            if op.source.misfit is None:
                op.source.misfit = tuple(check_definition(op))
            return op.source.misfit
        key: Hashable = op.definition
        if op.source is not IMPLICIT or not self.as_written:
            counts = len(op.operands), len(op.regions), len(op.successors)
            key = (key, counts, *[value.type for value in (*op.operands, *op.results)], *op.attributes.items())
        found = self._misfits.get(key)
        if found is None:
            found = self._misfits[key] = check_definition(op)
        return found

    def _find_by_outline(self, op: Operation, clean: set[Hashable]) -> Sequence[Problem]:
        """Checks an op with regions. Its rules are skipped if `clean` has an op with its header and terminators."""
        if not self.as_written or op.definition.hook_key not in OUTLINED:
            return self._find(op)
        outline: Hashable = op.source
        for region in op.regions:
            for block in region.blocks:
                if block.label or not block.ops:
                    return self._find(op)
                outline = outline, block.ops[-1].source
        if outline in clean:
            return self._in_context(op, True)
        found = self._find(op)
        if not found:
            clean.add(outline)
        return found

    def _find(self, op: Operation) -> Sequence[Problem]:
        source = op.source
        found = _NONE
        if source.verdict == () and self.as_written and not source.flaws:
            return self._in_context(op, True)
        is_plain = not op.regions or has_plain_regions(op)
        if source.status is READ:
            try:
                found = self._check(op, is_plain)
            except Exception as error:
                survive_internal_error(f"verifying '{op.name}'", error)
        if source.flaws:
            found = [*found, *self._unresolved(source.flaws)]
        # In a copy, labels are only wishes: the printer makes them unique.
        if is_plain or not self.as_written:
            return found
        return [*found, *self._unresolved(check_text_of_regions(op))]

    def _unresolved(self, flaws: Iterable[Problem]) -> list[Problem]:
        return [flaw for flaw in flaws if not self.is_resolved(flaw)]

    def _check(self, op: Operation, is_plain: bool) -> Sequence[Problem]:
        source = op.source
        plan = op.definition.compiled.get("verify") or plan_for(op.definition)
        found = source.verdict if self.as_written else None
        may_run_rules = True
        if found is None:
            found = self._misfit(op)
            if not found and (op.regions or op.successors):
                found = self._shape_problems(op, is_plain)
                may_run_rules = not found and self._may_run_rules(op, is_plain)
            if not found and may_run_rules and plan.rules:
                found = run_rules(plan.rules, op)
            if not found and op.attributes:
                found = check_dialect_attributes(op)
            if self.as_written and op.length and not (op.regions or op.successors):
                source.verdict = tuple(found)
                source.is_settled = not (found or plan.context_rules or source.flaws or "sym_name" in op.attributes)
        return found or self._in_context(op, may_run_rules)

    def _in_context(self, op: Operation, may_run_rules: bool) -> Sequence[Problem]:
        context = self.context
        found = _NONE
        context.op = op
        try:
            if "sym_name" in op.attributes:
                found = check_symbol_is_unique(op, context)
            rules = op.definition.compiled["verify"].context_rules
            if rules and may_run_rules and (more := run_rules(rules, op, context)):
                return [*found, *more]
        except Exception as error:
            survive_internal_error(f"verifying '{op.name}'", error)
        return found

    @staticmethod
    def _shape_problems(op: Operation, is_plain: bool) -> Sequence[Problem]:
        if op.successors and (found := first_failure(check_successors(op))):
            return [found]
        return list(check_blocks(op)) if not is_plain and all(map(is_whole, op.regions)) else _NONE

    def _may_run_rules(self, op: Operation, is_plain: bool) -> bool:
        if not is_plain and not all(map(is_whole, op.regions)):
            return False
        if "NoTerminator" not in op.definition.traits:
            for region in op.regions:
                for block in region.blocks:
                    if block.ops and not self.is_sound(block.ops[-1]):
                        return False
        return not op.successors or all(block.parent and not block.is_broken for block in op.successors)

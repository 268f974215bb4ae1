"""Runs every check on an op. What is found goes in the problem store, in place of what was found before."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

import mlir_lsp.verify.traits  # noqa: F401 - registers its rules
from mlir_lsp.ir.operation import READ, Operation
from mlir_lsp.ir.problems import Problem
from mlir_lsp.schema.definitions import OpDef
from mlir_lsp.source.faults import Checkpoint, survive_internal_error
from mlir_lsp.syntax.hooks import INFERENCES
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.definition import check_definition, check_inferred_types
from mlir_lsp.verify.dialect_attributes import check_dialect_attributes
from mlir_lsp.verify.dominance import check_operands
from mlir_lsp.verify.placement import successors_are_legal, symbol_is_unique
from mlir_lsp.verify.regions import check_blocks, check_text_of_regions, is_whole
from mlir_lsp.verify.rules import CONTEXT_RULES, RULES, ContextRule, Entry, Rule, problems_from
from mlir_lsp.verify.store import Holder, ProblemStore

_CHECKPOINT_EVERY = 500


class Plan(NamedTuple):
    rules: list[Entry[Rule]]
    context_rules: list[Entry[ContextRule]]


def plan_for(definition: OpDef) -> Plan:
    if "verify" not in definition.compiled:
        keys = [*definition.traits, definition.name] if definition.known else []
        rules = [entry for key in keys for entry in RULES.get(key, ())]
        if definition.name in INFERENCES and "InferTypeOpInterface" in definition.traits:
            rules.append(Entry(check_inferred_types, "type-relation"))
        definition.compiled["verify"] = Plan(rules, [entry for key in keys for entry in CONTEXT_RULES.get(key, ())])
    found: Plan = definition.compiled["verify"]
    return found


def has_its_rules(definition: OpDef) -> bool:
    """False when MLIR has rules in C++ for the op, and we have none."""
    return definition.name in RULES or definition.name in CONTEXT_RULES or not definition.has_cpp_verifier


def is_fully_checked(op: Operation) -> bool:
    return op.is_read and op.definition.known and has_its_rules(op.definition)


def verify_copy(root: Operation) -> list[tuple[Holder, Problem]]:
    """For IR that a pass has changed. Its nodes are numbered afresh, so their offsets no longer mean text."""
    for op in root.walk():
        for region in op.regions:
            region.dominators = None
            for place, block in enumerate(region.blocks):
                block.offset = place
                for index, inner in enumerate(block.ops):
                    inner.offset = index
    verifier = Verifier(ProblemStore(root), as_written=False)
    verifier.check_all(root)
    return list(verifier.problems)


class Verifier:
    def __init__(
        self, problems: ProblemStore, as_written: bool = True, is_resolved: Callable[[Problem], bool] | None = None
    ) -> None:
        self.problems = problems
        #: The ops are still what their text says, so those written alike may share a verdict.
        self.as_written = as_written
        #: Tells a flaw that text further down has made good.
        self.is_resolved = is_resolved
        self.context = Context(self.is_sound)
        self._misfits: dict[Hashable, Sequence[Problem]] = {}
        self._fit: dict[Operation, Sequence[Problem]] = {}

    def check_all(self, root: Operation, checkpoint: Checkpoint | None = None) -> None:
        countdown = _CHECKPOINT_EVERY
        for op in root.walk():
            if found := self._find(op):
                self.problems.set(op, "checks", found)
            if not (countdown := countdown - 1) and checkpoint:
                countdown = _CHECKPOINT_EVERY
                checkpoint(op.start / root.length)
        self.end_run()

    def recheck(self, op: Operation) -> None:
        self.context.forget(op)
        self.problems.set(op, "checks", self._find(op))

    def end_run(self) -> None:
        self._misfits.clear()
        self._fit.clear()

    def is_sound(self, op: Operation) -> bool:
        return op.source.status is READ and not self._misfit(op)

    def _misfit(self, op: Operation) -> Sequence[Problem]:
        if self.as_written and op.source.verdict == ():
            return ()
        found = self._fit.get(op)
        if found is None:
            counts = len(op.operands), len(op.regions), len(op.successors)
            types = [value.type for value in (*op.operands, *op.results)]
            key = (op.definition, counts, *types, *op.attributes.items())
            found = self._misfits.get(key)
            if found is None:
                found = self._misfits[key] = check_definition(op)
            if op.regions:
                self._fit[op] = found
        return found

    def _find(self, op: Operation) -> list[Problem]:
        source = op.source
        if source.status is not READ:
            found = []
        else:
            found = check_operands(op) if op.operands else []
            try:
                own = source.verdict if self.as_written else None
                if own is None:
                    own = self._own_problems(op)
                plan = op.definition.compiled.get("verify") or plan_for(op.definition)
                if own:
                    found += own
                elif plan.context_rules or "sym_name" in op.attributes:
                    found += self._context_problems(op, plan)
            except Exception as error:
                survive_internal_error(f"verifying '{op.name}'", error)
        if source.flaws:
            found += self._unresolved(source.flaws)
        for region in op.regions:
            if region.dedent is not None or len(region.blocks) > 1 or (region.blocks and region.blocks[0].flaws):
                found += self._unresolved(check_text_of_regions(op))
                break
        return found

    def _unresolved(self, flaws: Iterable[Problem]) -> list[Problem]:
        return [flaw for flaw in flaws if not (self.is_resolved and self.is_resolved(flaw))]

    def _own_problems(self, op: Operation) -> Sequence[Problem]:
        found = self._misfit(op)
        if not found and op.successors:
            found = problems_from(op, successors_are_legal(op), "terminator")
        if not found and op.regions and all(map(is_whole, op.regions)):
            found = list(check_blocks(op))
        if not found and self._may_run_rules(op):
            for check, code in plan_for(op.definition).rules:
                if (finding := check(op)) and (found := problems_from(op, finding, code)):
                    break
        if not found and op.attributes:
            found = check_dialect_attributes(op)
        if self.as_written and op.length and not (op.regions or op.successors):
            op.source.verdict = tuple(found)
        return found

    def _may_run_rules(self, op: Operation) -> bool:
        for region in op.regions:
            if not is_whole(region):
                return False
            if "NoTerminator" not in op.definition.traits:
                for block in region.blocks:
                    if block.ops and not self.is_sound(block.ops[-1]):
                        return False
        return not op.successors or all(block.parent and not block.is_broken for block in op.successors)

    def _context_problems(self, op: Operation, plan: Plan) -> list[Problem]:
        context, found = self.context, []
        context.op = op
        if "sym_name" in op.attributes:
            found = problems_from(op, symbol_is_unique(op, context), "redefined-symbol")
        if plan.context_rules and (not (op.regions or op.successors) or self._may_run_rules(op)):
            for check, code in plan.context_rules:
                if (finding := check(op, context)) and (more := problems_from(op, finding, code)):
                    return found + more
        return found

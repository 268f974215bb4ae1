"""Rewrite patterns, and the one place that applies them.

A pattern is a function of a rewriter and an op. It is called with the insertion point just before the op, and either
- returns the values that replace the op's results (none, for an op without results), after which the op is erased;
- returns IN_PLACE, having changed or erased the op itself; or
- raises NoMatch with the reason. It must not have changed anything by then, but the ops that it built are erased.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from typing import Final, Generic, TypeVar

from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.rewrite.builder import as_values
from mlir_lsp.rewrite.rewriter import Rewriter

R = TypeVar("R", bound=Rewriter)


class _Applied(Enum):
    IN_PLACE = "in place"


IN_PLACE: Final = _Applied.IN_PLACE
#: Stands for every op, where a pattern's ops are named.
ANY_OP = "*"

Replacement = Value | Sequence[Value] | _Applied
Pattern = Callable[[R, Operation], Replacement]
V = TypeVar("V", bound=Replacement)


class NoMatch(Exception):
    """A pattern does not apply. The message is a clause about the op, such as "its condition is not a constant"."""


class Patterns(Generic[R]):
    """A set of patterns, by op name or trait. Of several for one op, the highest benefit is tried first."""

    def __init__(self, by_name: Mapping[str, Pattern[R]] | None = None) -> None:
        self._entries: dict[str, list[tuple[int, Pattern[R]]]] = {}
        self._by_definition: dict[OpDef, list[Pattern[R]]] = {}
        for name, pattern in (by_name or {}).items():
            self.on(name)(pattern)

    def on(self, *names: str, benefit: int = 1) -> Callable[[Callable[[R, Operation], V]], Callable[[R, Operation], V]]:
        """A decorator that adds a pattern for ops with one of these names or traits."""

        def register(pattern: Callable[[R, Operation], V]) -> Callable[[R, Operation], V]:
            for name in names:
                self._entries.setdefault(name, []).append((benefit, pattern))
            self._by_definition.clear()
            return pattern

        return register

    def for_op(self, op: Operation) -> Sequence[Pattern[R]]:
        definition = op.definition
        if definition not in self._by_definition:
            names = (definition.name, *definition.traits, ANY_OP)
            entries = [entry for name in names for entry in self._entries.get(name, ())]
            self._by_definition[definition] = [pattern for _, pattern in sorted(entries, key=lambda entry: -entry[0])]
        return self._by_definition[definition]

    def rewrite(self, rewriter: R, op: Operation) -> list[Operation]:
        """Applies the first pattern that matches, and returns the ops that it made. Raises NoMatch if none does."""
        reasons = []
        for pattern in self.for_op(op):
            try:
                with rewriter.recording() as made:
                    replacement = pattern(rewriter.at(op), op)
            except NoMatch as reason:
                rewriter.erase(*reversed(made))
                reasons.append(str(reason))
                continue
            if replacement is not IN_PLACE:
                rewriter.at(op).replace(op, as_values(replacement))
            return made
        raise NoMatch("; ".join(reasons) or "there is no pattern for it")

    def apply_once(self, rewriter: R, ops: Iterable[Operation]) -> list[Operation]:
        """Rewrites each of the ops, such as `root.walk()`, that some pattern matches. Returns the ops that it made."""
        made: list[Operation] = []
        for op in [op for op in ops if self.for_op(op)]:
            with suppress(NoMatch):
                made += self.rewrite(rewriter, op) if op.parent else ()
        return [op for op in made if op.parent]

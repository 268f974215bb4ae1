"""What a lint is, and what it is given."""

from collections.abc import Callable, Container
from typing import NamedTuple

from mlir_lsp.analysis.intervals import Intervals
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem

Soundness = Callable[[Operation], bool]
#: For each op: its cached verdict, and the state of each op that was consulted for it.
Memos = dict[Operation, tuple[Problem | None, dict[Operation, object]]]


class Survey:
    """The state of one walk of the lints over a module, which must not change meanwhile."""

    def __init__(self, faulty: Container[object], memos: Memos) -> None:
        self._faulty = faulty
        self._memos = memos
        self._recalled: set[Operation] = set()
        self.intervals = Intervals(self.is_sound)

    def is_sound(self, op: Operation) -> bool:
        return op.is_read and op.definition.known and op not in self._faulty

    def start_function(self) -> None:
        """Forgets what was learnt of the previous function."""
        self.intervals = Intervals(self.is_sound)

    def remembered(self, op: Operation, work: Callable[[Operation, Soundness], Problem | None]) -> Problem | None:
        """Runs slow work, or reuses its verdict if no op whose soundness it asked for has changed."""
        self._recalled.add(op)
        if (memo := self._memos.get(op)) and all(self._state(other) == was for other, was in memo[1].items()):
            return memo[0]
        consulted = {op: self._state(op)}

        def is_sound(other: Operation) -> bool:
            consulted[other] = self._state(other)
            return self.is_sound(other)

        self._memos[op] = work(op, is_sound), consulted
        return self._memos[op][0]

    def finish(self) -> None:
        for op in self._memos.keys() - self._recalled:
            del self._memos[op]

    def _state(self, op: Operation) -> object:
        """Returns the op's links to others. Nothing else can change: an edit to its own text replaces the op."""
        blocks = [len(region.blocks) for region in op.regions]
        return op.parent_op, self.is_sound(op), blocks, [(value, value.owner) for value in op.operands]


class Lint(NamedTuple):
    code: str
    applies_to: Callable[[OpDef], bool]
    #: The check, which is given only sound ops.
    check: Callable[[Operation, Survey], Problem | None]

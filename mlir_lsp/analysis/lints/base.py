"""What a lint is, and what it is given."""

from collections.abc import Callable, Container
from typing import NamedTuple

from mlir_lsp.analysis.intervals import Intervals
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem

Soundness = Callable[[Operation], bool]
#: By op: its verdict, and each op that was consulted for it, as it then stood.
Memos = dict[Operation, tuple[Problem | None, dict[Operation, object]]]


class Survey:
    """One walk over a module, which must not change meanwhile."""

    def __init__(self, faulty: Container[object], memos: Memos) -> None:
        self._faulty, self._memos = faulty, memos
        self._recalled: set[Operation] = set()
        self.intervals = Intervals(self.is_sound)

    def is_sound(self, op: Operation) -> bool:
        return op.is_read and op.definition.known and op not in self._faulty

    def start_function(self) -> None:
        """What was learnt of the last function is of no more use."""
        self.intervals = Intervals(self.is_sound)

    def remembered(self, op: Operation, work: Callable[[Operation, Soundness], Problem | None]) -> Problem | None:
        """Slow work is done again only once an op has changed whose soundness it asked for."""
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
        """An edit to an op's own text replaces the op, so only its links to others can change."""
        blocks = [len(region.blocks) for region in op.regions]
        return op.parent_op, self.is_sound(op), blocks, [(value, value.owner) for value in op.operands]


class Lint(NamedTuple):
    code: str
    applies_to: Callable[[OpDef], bool]
    #: Gets only sound ops.
    check: Callable[[Operation, Survey], Problem | None]

"""The greedy driver: folds ops and applies patterns until nothing more changes."""

from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from mlir_lsp.interfaces.folding import fold
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.rewrite.context import Listener
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import NoMatch, Patterns
from mlir_lsp.rewrite.rewriter import Rewriter

#: A limit that stops patterns that undo one another: the most rewrites for each op of the input.
_MOST_REWRITES_PER_OP = 100


def apply_greedily(
    rewriter: Rewriter,
    root: Operation,
    patterns: Patterns[Rewriter],
    enters: Callable[[Operation], bool] = lambda op: True,
) -> bool:
    """Rewrites the ops within `root`, and returns whether any changed. `enters` says whose regions to look into."""
    worklist = _Worklist(root, enters)
    limit = _MOST_REWRITES_PER_OP * len(worklist.waiting)
    rewrites = 0
    with rewriter.listening(worklist):
        while worklist.waiting:
            op, _ = worklist.waiting.popitem(last=False)
            if op.parent is None:
                continue
            if (folded := fold(op)) is not None:
                rewriter.replace(op, [folded if isinstance(folded, Value) else rewriter.at(op).constant(folded)])
                rewrites += 1
                continue
            with suppress(NoMatch):
                patterns.rewrite(rewriter, op)
                rewrites += 1
            if rewrites > limit:
                raise PassError(f"the patterns for '{op.name}' go round in a circle", op.origin)
    return rewrites > 0


def ops_within(root: Operation, enters: Callable[[Operation], bool]) -> Iterator[Operation]:
    """Yields the ops within `root` in text order, skipping the regions of ops that `enters` rejects."""
    pending = [root]
    while pending:
        if (op := pending.pop()) is not root:
            yield op
        if op.regions and enters(op):
            pending += reversed([inner for region in op.regions for block in region.blocks for inner in block.ops])


class _Worklist(Listener):
    """The ops that may now fold or match, because something next to them has changed."""

    def __init__(self, root: Operation, enters: Callable[[Operation], bool]) -> None:
        self.root = root
        self.enters = enters
        self.waiting = OrderedDict.fromkeys(ops_within(root, enters))

    def add(self, op: Operation | None, is_urgent: bool = True) -> None:
        if op is not None and op not in self.waiting and self._is_in_scope(op):
            self.waiting[op] = None
            self.waiting.move_to_end(op, last=not is_urgent)

    def _is_in_scope(self, op: Operation) -> bool:
        for outer in op.ancestors():
            if outer is self.root or not self.enters(outer):
                return self.enters(outer)
        return False

    def inserted(self, op: Operation) -> None:
        for inner in op.walk():
            self.add(inner)

    def modified(self, op: Operation) -> None:
        self.add(op)

    def replaced(self, op: Operation, values: Sequence[Value]) -> None:
        for value in values:
            self.add(value.defining_op)

    def erased(self, op: Operation) -> None:
        for inner in op.walk():
            for value in inner.operands:
                self.add(value.defining_op)
        # The ops around it wait their turn, so that each is looked at once for many changes in its body.
        for outer in op.ancestors():
            self.add(outer, is_urgent=False)

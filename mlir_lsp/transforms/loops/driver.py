"""What all loop passes share: which loops they take, and what happens when one cannot be transformed.

A pass that is run on a loop transforms that loop or fails. On anything larger it transforms the loops that it can and
warns of the others, and fails only if there were loops and none could be transformed. That verdict is
over all the ops that a nested pipeline runs it on.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from mlir_lsp.analysis.accesses import accesses_within
from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.manager import is_function
from mlir_lsp.pipeline.registry import Options
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter

LOOP = "affine.for"
#: The editor asks at every move of the cursor. Beyond this many pairs of accesses, the verdict is left to the pass.
_MOST_PAIRS_CHECKED = 200

Rewrite = Callable[[Rewriter], object]


@dataclass(frozen=True)
class LoopPass:
    #: Changes nothing. It raises PassError, or gives what will do the work.
    plan: Callable[[Operation, Options, Aliases], Rewrite]
    #: The loops to take within an op that is not itself a loop.
    candidates: Callable[[Operation, Options], list[Operation]]
    #: Raises PassError for options that make no sense.
    validate: Callable[[Options], None] = lambda options: None
    #: Of loops that hold one another, only the first that can be transformed is.
    is_exclusive: bool = False

    def check(self, root: Operation, options: Options) -> None:
        loops, aliases, errors = self._loops(root, options), Aliases(root, distinct_arguments=True), []
        pairs = 0
        for loop in loops:
            accesses = accesses_within(loop)
            pairs += 1 + len(accesses) * sum(access.is_write for access in accesses)
            if pairs > _MOST_PAIRS_CHECKED:
                return
            try:
                self.plan(loop, options, aliases)
            except PassError as error:
                errors.append(error)
            else:
                return
        if errors:
            raise errors[0]

    def run_together(self, roots: Sequence[Operation], rewriter: Rewriter, options: Options) -> None:
        aliases = Aliases(roots[0], distinct_arguments=True)
        if roots[0].name == LOOP or options["loop"]:
            for root in rewriter.each_root(roots):
                self._transform(self._loops(root, options), rewriter, options, aliases)
        else:
            loops = [loop for root in roots for loop in self._loops(root, options)]
            self._transform(loops, rewriter, options, aliases)

    def _transform(self, loops: list[Operation], rewriter: Rewriter, options: Options, aliases: Aliases) -> None:
        planned: dict[Operation, Rewrite] = {}
        refused: dict[Operation, PassError] = {}
        settled: set[Operation] = set()
        for loop in loops:
            try:
                if loop not in settled:
                    planned[loop] = self.plan(loop, options, aliases)
                    settled.update((*loop.walk(), *loop.ancestors()) if self.is_exclusive else ())
            except PassError as error:
                refused[loop] = error
        if refused and not planned:
            raise next(iter(refused.values()))
        for loop, refusal in refused.items():
            if loop not in settled:
                rewriter.warn("loop-skipped", refusal.message, loop)
        for loop, rewrite in planned.items():
            rewrite(rewriter.at(loop))

    def _loops(self, root: Operation, options: Options) -> list[Operation]:
        self.validate(options)
        return [root] if root.name == LOOP else self.candidates(root, options)


def all_loops(root: Operation) -> list[Operation]:
    """Each before those within it."""
    return [op for op in root.walk() if op.name == LOOP]


def inner_first(root: Operation) -> list[Operation]:
    return sorted(all_loops(root), key=lambda loop: -sum(1 for _ in loop.ancestors()))


def _loops_around(loop: Operation) -> Iterator[Operation]:
    return (op for op in loop.ancestors() if op.name == LOOP)


def top_level_loops(root: Operation) -> list[Operation]:
    """Those that stand directly in a function, as MLIR's passes take them. In a chosen op, the outermost ones."""
    loops = [loop for loop in all_loops(root) if not any(op.is_within(root) for op in _loops_around(loop))]
    if any(map(is_function, root.ancestors())):
        return loops
    return [loop for loop in loops if loop.parent_op and (loop.parent_op is root or is_function(loop.parent_op))]


def innermost_loops(root: Operation) -> list[Operation]:
    loops = all_loops(root)
    outer = {op for loop in loops for op in _loops_around(loop)}
    return [loop for loop in loops if loop not in outer]


def require_range(options: Options, name: str, least: int, greatest: int) -> None:
    given = options[name]
    for value in given if isinstance(given, tuple) else (given,):
        if not least <= value <= greatest:
            raise PassError(f"the option '{name}' takes numbers from {least} to {greatest}, not {value}")

"""What the passes on loops share: choosing loops by an attribute, and what happens when one cannot be transformed."""

from collections.abc import Iterator, Sequence

from mlir_lsp.analysis.accesses import accesses_within
from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.interfaces.loops import is_loop
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.base import Option, Pass, Upstream, remaining
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter

#: The most pairs of accesses that `check` compares, since the editor asks at every move of the cursor.
_MOST_PAIRS_CHECKED = 200


class LoopChoosingPass(Pass):
    """A pass that the option `loop` can limit to some loops."""

    loop = Option("", "Take only the loops that have this attribute: NAME, or NAME=VALUE", upstream="never")

    def chosen(self, roots: Sequence[Operation]) -> Sequence[Operation]:
        """The chosen loops within the roots, or the roots themselves if the option is not given."""
        if not self.loop:
            return roots
        name, has_value, wanted = self.loop.partition("=")

        def is_chosen(op: Operation) -> bool:
            found = op.attributes.get(name) if is_loop(op) else None
            return found is not None and (not has_value or wanted in (str(found), str(getattr(found, "value", found))))

        loops = [op for root in roots for op in root.walk() if is_chosen(op)]
        if not loops:
            raise PassError(f"'{self.name}' finds no loop that has the attribute '{self.loop}'")
        for loop in loops:
            if not any(map(self.applies, loop.walk())):
                message = f"'{self.name}' does not apply to the '{loop.name}' that has '{self.loop}'"
                raise PassError(message, loop.origin)
        return loops

    def run_on_all(self, rewriter: Rewriter, roots: Sequence[Operation]) -> None:
        super().run_on_all(rewriter, self.chosen(roots))

    def upstream_gaps(self, root: Operation) -> Iterator[str]:
        if self.loop:
            yield f"the choice of loops for '{self.name}'"


class AffineLoopPass(LoopChoosingPass):
    """A pass that transforms affine loops one by one.

    Run on a loop, it transforms that loop or fails. On anything larger it transforms the loops that it can and warns of
    the others. It then fails only if there were loops and none could be transformed, in all the ops that it is run on.
    """

    applies_to = ("affine.for",)
    upstream = Upstream("function")
    #: Whether, of loops nested in one another, only the first that can be transformed is.
    is_exclusive = False

    def candidates(self, root: Operation) -> list[Operation]:
        """The loops to take within an op that is not itself a loop."""
        raise NotImplementedError

    def check_loop(self, loop: Operation, aliases: Aliases) -> object:
        """Raises the PassError that `transform` would."""
        raise NotImplementedError

    def transform(self, rewriter: Rewriter, loop: Operation, aliases: Aliases) -> object:
        raise NotImplementedError

    def _loops(self, root: Operation) -> list[Operation]:
        return [root] if self.applies(root) else self.candidates(root)

    def check(self, root: Operation) -> None:
        aliases = Aliases(root, distinct_arguments=True)
        refusals = []
        pairs = 0
        for loop in self._loops(root):
            accesses = accesses_within(loop)
            pairs += 1 + len(accesses) * sum(access.is_write for access in accesses)
            try:
                if pairs <= _MOST_PAIRS_CHECKED:
                    self.check_loop(loop, aliases)
                return
            except PassError as refusal:
                refusals.append(refusal)
        if refusals:
            raise refusals[0]

    def run_on_all(self, rewriter: Rewriter, roots: Sequence[Operation]) -> None:
        aliases = Aliases(roots[0], distinct_arguments=True)
        if self.loop or self.applies(roots[0]):
            for root in remaining(self.chosen(roots)):
                self._transform_all(rewriter, self._loops(root), aliases)
        else:
            self._transform_all(rewriter, [loop for root in roots for loop in self._loops(root)], aliases)

    def _transform_all(self, rewriter: Rewriter, loops: list[Operation], aliases: Aliases) -> None:
        refused: dict[Operation, PassError] = {}
        settled: set[Operation] = set()
        for loop in loops:
            try:
                if loop not in settled:
                    related = [*loop.walk(), *loop.ancestors()] if self.is_exclusive else [loop]
                    self.transform(rewriter.at(loop), loop, aliases)
                    settled.update(related)
            except PassError as refusal:
                refused[loop] = refusal
        if refused and not settled:
            raise next(iter(refused.values()))
        for loop, reason in refused.items():
            if loop not in settled:
                rewriter.warn("loop-skipped", reason.message, loop)

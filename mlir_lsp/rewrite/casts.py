"""reconcile-unrealized-casts: removes the casts that undo one another, and those that nothing uses."""

from collections.abc import Sequence

from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.pipeline.registry import Options
from mlir_lsp.rewrite.rewriter import Rewriter

CAST = "builtin.unrealized_conversion_cast"


def run(root: Operation, rewriter: Rewriter, options: Options) -> None:
    reconcile(rewriter, [op for op in root.walk() if op.name == CAST])


def reconcile(rewriter: Rewriter, casts: Sequence[Operation]) -> None:
    for cast in casts:
        if any(result.users for result in cast.results):
            for result, original in zip(cast.results, _originals(cast), strict=False):
                rewriter.replace_uses(result, original)
    pending, own = list(casts), set(casts)
    while pending:
        cast = pending.pop()
        if cast.parent and not any(result.users for result in cast.results):
            pending += [maker for value in cast.operands if (maker := value.defining_op) and maker in own]
            rewriter.erase(cast)


def _originals(cast: Operation) -> Sequence[Value]:
    """The values further up a chain of casts that have the types that `cast` gives, if any do."""
    link, seen = cast, {cast}
    while link.operand_types != cast.result_types:
        maker = link.operands[0].defining_op if link.operands else None
        if maker is None or maker.name != CAST or maker in seen or list(maker.results) != link.operands:
            return ()
        seen.add(link := maker)
    return link.operands

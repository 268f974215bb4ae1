"""Unrealized casts: the glue between code that has been converted and code that has not."""

from collections.abc import Sequence

from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.rewrite.rewriter import Rewriter

CAST = "builtin.unrealized_conversion_cast"


def reconcile(rewriter: Rewriter, casts: Sequence[Operation]) -> None:
    """Erases the casts that undo one another, and those that have no uses."""
    for cast in casts:
        if any(result.users for result in cast.results):
            for result, original in zip(cast.results, _originals(cast), strict=False):
                rewriter.replace_uses(result, original)
    pending = list(casts)
    own = set(casts)
    while pending:
        cast = pending.pop()
        if cast.parent and not any(result.users for result in cast.results):
            pending += [maker for value in cast.operands if (maker := value.defining_op) and maker in own]
            rewriter.erase(cast)


def _originals(cast: Operation) -> Sequence[Value]:
    """Returns the values further up a chain of casts that have the result types of `cast`, if there are any."""
    link = cast
    seen = {cast}
    while link.operand_types != cast.result_types:
        maker = link.operands[0].defining_op if link.operands else None
        if maker is None or maker.name != CAST or maker in seen or list(maker.results) != link.operands:
            return ()
        seen.add(link := maker)
    return link.operands

"""Unrealized casts: the glue between code that has been converted and code that has not, and errors for what stays."""

from collections.abc import Sequence

from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import Type
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.source.diagnostics import Note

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


def unconverted(value: Value, has: Type, needed: Type, user: Operation, detail: str) -> PassError:
    """Returns the error for a value that is needed with another type. `detail` continues "the op still uses it"."""
    name = value.name or "a value"
    maker = value.defining_op
    notes = [Note(maker.origin, f"{name} is defined here")] if maker and maker.origin else []
    message = f"failed to materialize conversion of {name} from '{has}' to '{needed}': '{user.name}' still uses it"
    return PassError(f"{message} {detail}", user.origin, notes)


def unconverted_by(cast: Operation) -> PassError | None:
    """Returns the error for a cast of one value that outlived lowering, or None if no op uses it."""
    if len(cast.operands) != 1 or len(cast.results) != 1:
        return None
    value = cast.operands[0]
    pending = [cast]
    seen = {cast}
    while pending:
        for user in (user for result in pending.pop().results for user in result.users):
            if user.name != CAST:
                named = value if value.name else cast.result
                error = unconverted(named, value.type, cast.result.type, user, "through a cast that nothing lowers")
                return PassError(error.message, cast.origin, [Note(user.origin, "used here")] if user.origin else ())
            if user not in seen:
                seen.add(user)
                pending.append(user)
    return None

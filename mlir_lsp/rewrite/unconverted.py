"""Errors for a value that has one type and is needed with another, when nothing converts it."""

from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import Type
from mlir_lsp.rewrite.casts import CAST
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.source.diagnostics import Note


def unconverted(value: Value, has: Type, needed: Type, user: Operation, detail: str) -> PassError:
    """Returns the error for such a value. `detail` continues "the op still uses it"."""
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

"""What to say about a name that no definition answers to. Guesses at what was meant are in `document.advisers`."""

from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.problems import At, Problem, Undefined
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.similarity import either
from mlir_lsp.syntax.literals.dialects import EXTENSIBLE_DIALECTS
from mlir_lsp.syntax.old_names import instead_of, new_names

MLIR_VERSION = 22
#: MLIR accepts any op of these in generic form.
_ALLOW_UNKNOWN_OPS = frozenset({"llvm", "nvvm", "rocdl", "shape"})
#: Other projects still have a dialect of this name, so its ops are not called old.
_STILL_IN_USE = frozenset({"mesh"})
#: These may go without `func.` directly in a function, and only there.
_SHORT_IN_FUNCTIONS = frozenset({"return", "call", "call_indirect"})

#: The definition of text that is no op.
NOT_AN_OP = OpDef("", known=False)


def unknown_dialect(dialect: str, at: At) -> Problem:
    message = f"dialect '{dialect}' is not registered, so its ops, types and attributes are not checked"
    return Problem("unknown-dialect", message, at, group=("dialect", dialect), reason=Undefined(dialect))


def unknown_op(name: str, registry: Registry, default_dialect: str | None, generic: bool) -> Problem | None:
    dialect, dot, _ = name.partition(".")
    if not dot and not generic:
        if default_dialect is None:
            return None
        if not default_dialect or (registry.knows(default_dialect) and not _is_open(default_dialect, registry)):
            return _bare_op(name, registry)
        dialect = default_dialect
    is_known = registry.knows(dialect)
    allowed = _is_open(dialect, registry) or (generic and (dialect in _ALLOW_UNKNOWN_OPS or not is_known))
    if dot and not allowed and dialect not in _STILL_IN_USE and (old := _old_spelling(name, registry)):
        return old
    if not is_known:
        return unknown_dialect(dialect, At())
    found = registry.dialect(dialect)
    owner = "this project" if found and found.is_own else f"MLIR {MLIR_VERSION}"
    message = f"unregistered operation '{name}': the {dialect} dialect of {owner} has no such op"
    return Problem("unknown-extension" if allowed else "unknown-op", message)


def _is_open(name: str, registry: Registry) -> bool:
    dialect = registry.dialect(name)
    return name in EXTENSIBLE_DIALECTS or (dialect is not None and dialect.is_open)


def _bare_op(name: str, registry: Registry) -> Problem:
    if name in _SHORT_IN_FUNCTIONS:
        message = f"custom op '{name}' is unknown here: it is short for 'func.{name}' only directly in a 'func.func'"
        return Problem("unknown-op", message)
    message = f"custom op '{name}' is unknown: an op's name starts with its dialect"
    return _old_spelling(name, registry) or Problem("unknown-op", message)


def _old_spelling(name: str, registry: Registry) -> Problem | None:
    if names := [new for new in new_names(name) if registry.op(new)]:
        cure = f"it is an old spelling, and MLIR {MLIR_VERSION} calls it {either(names)}"
    elif instead := instead_of(name):
        cure = f"MLIR has removed it; {instead}"
    else:
        return None
    return Problem("old-spelling", f"custom op '{name}' is unknown: {cure}")

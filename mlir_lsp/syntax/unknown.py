"""What to say about a name that no definition answers to."""

from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.schema.definitions import OpDef
from mlir_lsp.schema.registry import Registry

MLIR_VERSION = 22
#: Projects add their own ops to these.
EXTENSIBLE_DIALECTS = frozenset({"transform"})
#: MLIR accepts any op of these in generic form.
_ALLOW_UNKNOWN_OPS = frozenset({"llvm", "nvvm", "rocdl", "shape"})

#: The definition of text that is no op.
NOT_AN_OP = OpDef("", known=False)


def unknown_dialect(dialect: str, at: At) -> Problem:
    message = (
        f"dialect '{dialect}' is not registered, so its ops are not checked; "
        "mlir-opt reads them only in generic form, with --allow-unregistered-dialect"
    )
    return Problem("unknown-dialect", message, at, group=("dialect", dialect), data=dialect)


def unknown_op(name: str, registry: Registry, default_dialect: str | None, generic: bool) -> Problem | None:
    dialect, dot, _ = name.partition(".")
    if not dot and not generic:
        if default_dialect is None:
            return None
        if not default_dialect or (registry.knows(default_dialect) and default_dialect not in EXTENSIBLE_DIALECTS):
            return Problem("unknown-op", f"custom op '{name}' is unknown: an op's name starts with its dialect")
        dialect = default_dialect
    if not registry.knows(dialect):
        return unknown_dialect(dialect, At())
    message = f"unregistered operation '{name}': the {dialect} dialect of MLIR {MLIR_VERSION} has no such op"
    allowed = dialect in EXTENSIBLE_DIALECTS or (generic and dialect in _ALLOW_UNKNOWN_OPS)
    return Problem("unknown-extension" if allowed else "unknown-op", message)

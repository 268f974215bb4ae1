"""The acc dialect."""

from mlir_lsp.dialects.acc import clauses, rules  # noqa: F401

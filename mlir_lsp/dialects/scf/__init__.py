"""The scf dialect."""

from mlir_lsp.dialects.scf import loops, rules, syntax  # noqa: F401

"""The scf dialect."""

from mlir_lsp.dialects.scf import rules, syntax  # noqa: F401

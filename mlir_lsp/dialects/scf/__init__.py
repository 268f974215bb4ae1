"""The scf dialect."""

from mlir_lsp.dialects.scf import syntax  # noqa: F401

"""The arith dialect."""

from mlir_lsp.dialects.arith import folding, rules  # noqa: F401

"""The pdl dialect."""

from mlir_lsp.dialects.pdl import patterns, rules, syntax  # noqa: F401

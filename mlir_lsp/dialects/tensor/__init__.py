"""The tensor dialect."""

from mlir_lsp.dialects.tensor import elements, shapes  # noqa: F401

"""The quant dialect."""

from mlir_lsp.dialects.quant import casts, types  # noqa: F401

"""The memref dialect."""

from mlir_lsp.dialects.memref import globals, inference, syntax  # noqa: F401

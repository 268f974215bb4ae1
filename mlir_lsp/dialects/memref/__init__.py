"""The memref dialect."""

from mlir_lsp.dialects.memref import accesses, allocation, casts, globals, inference, syntax, views  # noqa: F401

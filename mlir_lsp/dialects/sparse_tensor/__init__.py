"""The sparse_tensor dialect."""

from mlir_lsp.dialects.sparse_tensor import encoding, encoding_syntax, iteration, rules  # noqa: F401

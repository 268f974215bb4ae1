"""The linalg dialect. Passes learn an op's loops from `indexing`."""

from mlir_lsp.dialects.linalg import packing, rules, softmax, syntax, winograd  # noqa: F401

"""The nvvm dialect."""

from mlir_lsp.dialects.nvvm import conversions, copies, kernels, matrices, mma, threads  # noqa: F401

"""The nvvm dialect."""

from mlir_lsp.dialects.nvvm import chips, conversions, copies, kernels, matrices, mma, threads  # noqa: F401

"""The nvgpu dialect."""

from mlir_lsp.dialects.nvgpu import copies, matrices  # noqa: F401

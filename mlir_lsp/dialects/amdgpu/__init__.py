"""The amdgpu dialect."""

from mlir_lsp.dialects.amdgpu import lanes, matrices, memory  # noqa: F401

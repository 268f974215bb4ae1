"""The gpu dialect."""

from mlir_lsp.dialects.gpu import collectives, kernels, literals, memory, syntax, targets  # noqa: F401

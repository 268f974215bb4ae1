"""The vector dialect."""

from mlir_lsp.dialects.vector import (  # noqa: F401
    contractions,
    masks,
    memory,
    positions,
    reductions,
    reshaping,
    syntax,
    transfers,
)

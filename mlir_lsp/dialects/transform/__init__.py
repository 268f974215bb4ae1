"""The transform dialect, with the extensions that MLIR ships. Ops and types that we do not know get no verdict."""

from mlir_lsp.dialects.transform import (  # noqa: F401
    calls,
    containers,
    extensions,
    matchers,
    sequences,
    structured,
    syntax,
)

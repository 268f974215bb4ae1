"""Thin handlers, which turn the answers of `ide` into the protocol's. Importing one registers it."""

from mlir_lsp.server.features import (  # noqa: F401
    actions,
    completion,
    formatting,
    navigation,
    opt_tool,
    pipeline,
    refactorings,
    run,
    semantic_tokens,
    structure,
    symbols,
)

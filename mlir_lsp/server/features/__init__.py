"""Thin handlers, which turn the answers of `ide` into the protocol's. Importing one registers it."""

from mlir_lsp.server.features import (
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

__all__ = [
    "actions",
    "completion",
    "formatting",
    "navigation",
    "opt_tool",
    "pipeline",
    "refactorings",
    "run",
    "semantic_tokens",
    "structure",
    "symbols",
]

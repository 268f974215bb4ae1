"""Thin handlers, which turn the answers of `ide` into the protocol's. Importing one registers it."""

from mlir_lsp.server.features import actions, completion, navigation, pipeline, run, semantic_tokens, structure, symbols

__all__ = ["actions", "completion", "navigation", "pipeline", "run", "semantic_tokens", "structure", "symbols"]

"""Imports the rules, folds and effects that serve the ops of more than one dialect."""

import mlir_lsp.dialects.shared.data_layouts
import mlir_lsp.dialects.shared.destinations
import mlir_lsp.dialects.shared.folding
import mlir_lsp.dialects.shared.functions
import mlir_lsp.dialects.shared.index_lists  # noqa: F401

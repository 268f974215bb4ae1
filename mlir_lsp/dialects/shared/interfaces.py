"""Imports the rules that are keyed by interface, which an op of any dialect may have."""

import mlir_lsp.dialects.shared.data_layouts
import mlir_lsp.dialects.shared.destinations
import mlir_lsp.dialects.shared.functions
import mlir_lsp.dialects.shared.index_lists  # noqa: F401

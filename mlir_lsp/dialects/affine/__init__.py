"""The affine dialect."""

from mlir_lsp.dialects.affine import folding, loop_syntax, rules, scopes, syntax  # noqa: F401
from mlir_lsp.dialects.affine.dma import amend as amend
from mlir_lsp.dialects.shared import index_lists  # noqa: F401

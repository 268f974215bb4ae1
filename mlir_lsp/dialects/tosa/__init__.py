"""The tosa dialect."""

from mlir_lsp.dialects.tosa import (  # noqa: F401
    arithmetic,
    block_scaled,
    control_flow,
    layout,
    shapes,
    syntax,
    windows,
    zero_points,
)

"""The spirv dialect."""

from mlir_lsp.dialects.spirv import (  # noqa: F401
    attributes,
    control_flow,
    groups,
    images,
    matrices,
    memory,
    structure,
    symbol_syntax,
    syntax,
    types,
    values,
)

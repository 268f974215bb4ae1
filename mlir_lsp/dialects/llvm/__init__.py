"""The llvm dialect."""

from mlir_lsp.dialects.llvm import (  # noqa: F401
    aggregates,
    attributes,
    branches,
    call_syntax,
    calls,
    casts,
    constants,
    functions,
    memory,
    symbol_syntax,
    symbols,
    type_syntax,
    value_syntax,
)

"""Importing this registers every adviser. For one code, they are asked in the order of this list."""

from mlir_lsp.document.advisers import (  # noqa: F401
    arithmetic,
    indices,
    names,
    old_tosa,
    operand_kinds,
    slips,
    terminators,
    unknown,
)

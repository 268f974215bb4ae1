"""Importing this registers every adviser."""

from mlir_lsp.workspace.advisers import indices, names, operand_kinds, slips, terminators, unknown  # noqa: F401

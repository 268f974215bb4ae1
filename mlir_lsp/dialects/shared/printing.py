"""Helpers for print hooks."""

from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.syntax.cursor import Unreadable


def no_other_attributes(op: Operation, *written: str) -> None:
    """Asks for the generic form when the op has attributes that its syntax has no place for."""
    if op.attributes.keys() - {*op.definition.attributes, OPERAND_SEGMENTS, *written}:
        raise Unreadable

"""The bare keywords that stand for enum attributes in ops, as in `llvm.func internal fastcc @f`."""

from mlir_lsp.dialects.shared.enums import case_of, enum_attribute, enum_number, enum_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer


def linkage_of(op: Operation) -> str:
    return case_of(op, "linkage", "external")


def parse_keywords(p: OpParser, *attributes: str) -> None:
    """Parses an optional keyword for each attribute. One that is left out gets the case 0."""
    definition = p.draft.definition
    for name in attributes:
        word = p.optional_keyword(enum_of(definition, name).cases)
        p.draft.attributes[name] = enum_attribute(definition, name, [word] if word else [])


def print_keywords(p: Printer, op: Operation, *attributes: str) -> None:
    p.write(*(f" {case_of(op, name)}" for name in attributes if enum_number(op, name)))

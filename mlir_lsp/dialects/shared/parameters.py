"""Helpers for the types and attributes that are written `dialect.mnemonic<parameters>`."""

from collections.abc import Callable
from typing import Any

from mlir_lsp.ir.attributes import DialectAttr
from mlir_lsp.ir.types import DialectType
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.syntax.literals.printer import LiteralPrinter

Parameters = dict[str, Any]
Reader = Callable[[LiteralParser], Parameters]


def parses_parameters(name: str) -> Callable[[Reader], Reader]:
    """Registers the parser of what stands between the angle brackets of "!dialect.type" or "#dialect.attribute"."""
    kind = DialectType if name[0] == "!" else DialectAttr

    def register(read: Reader) -> Reader:
        @hooks.parser(name)
        def parse(p: LiteralParser, head: hooks.Head) -> DialectType | DialectAttr:
            p.expect("<")
            parameters = read(p)
            p.expect(">")
            return kind(head.name, tuple(parameters.items()))

        return read

    return register


def shaped_text(p: LiteralPrinter, type_: DialectType) -> str:
    """The print hook of a type that is written as in `<4x8xf32>`."""
    return f"<{''.join(f'{size}x' for size in type_.get('shape'))}{p.type(type_.get('elementType'))}>"

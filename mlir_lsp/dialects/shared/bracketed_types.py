"""Dialects whose types are all written `!dialect.name<...>`, each with a reader of its own."""

from collections.abc import Callable, Mapping
from typing import Any

from mlir_lsp.ir.types import DialectType, Type
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parser import LiteralParser

#: Reads what stands between the brackets, and gives the type's parameters.
Reader = Callable[[LiteralParser], dict[str, Any]]


def read_types_with(dialect: str, readers: Mapping[str, Reader]) -> None:
    """Registers the parser of a dialect's types. `readers` is keyed by each type's full name."""

    @hooks.parser(f"!{dialect}")
    def parse(p: LiteralParser, head: hooks.Head) -> Type | None:
        if head.name not in readers:
            return None
        p.expect("<")
        parameters = readers[head.name](p)
        p.expect(">")
        return DialectType(head.name, tuple(parameters.items()))

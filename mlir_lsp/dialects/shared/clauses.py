"""Parsing helpers for the clauses of omp and acc."""

from collections.abc import Callable
from typing import Any, TypeVar

from mlir_lsp.dialects.shared.printing import generic_only
from mlir_lsp.ir.types import Type
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.hooks import parses_directive, prints_directive
from mlir_lsp.syntax.op_parser import OpParser

Reader = TypeVar("Reader", bound=Callable[..., Any])


def clause(*directives: str) -> Callable[[Reader], Reader]:
    """Registers the parser of a `custom<>` directive. An op that uses the directive is printed in generic form."""

    def register(read: Reader) -> Reader:
        parses_directive(*directives)(read)
        prints_directive(*directives)(generic_only)
        return read

    return register


def typed_operand(p: OpParser) -> tuple[Use, Type]:
    """Parses `%x : type`."""
    return p.operand(), p.colon_type()


def columns(p: OpParser, row: Callable[[], tuple[Any, ...]]) -> tuple[tuple[Any, ...], ...]:
    """Parses comma-separated rows, and returns their first items, their second items, and so on."""
    return tuple(zip(*p.separated(row), strict=True))

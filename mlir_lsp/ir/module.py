"""A whole program, apart from any open document: what passes change and the printer prints."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mlir_lsp.ir.base import Attribute, Type
from mlir_lsp.ir.operation import Operation
from mlir_lsp.source.diagnostics import Span


class Alias(NamedTuple):
    name: str
    value: Type | Attribute | None
    #: The definition as written.
    text: str


@dataclass
class Module:
    #: A builtin.module: the file's own if that is all it holds, else one made around its ops.
    op: Operation
    aliases: list[Alias] = field(default_factory=list)
    #: The `{-# #-}` sections, as written.
    metadata: list[str] = field(default_factory=list)
    #: Where each alias, and each of those sections, is written in the document.
    directives: dict[Span, Alias | None] = field(default_factory=dict)
    #: The text of each op that was not read.
    unread: dict[Operation, str] = field(default_factory=dict)
    #: Ops and arguments that had no location were given one, so locations are printed.
    has_all_locations: bool = False

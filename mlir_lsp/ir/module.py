"""A whole program that is independent of any open document. Passes change it, and the printer prints it."""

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
    """A top-level op, with the parts of its file that are not ops."""

    #: The file's builtin.module if that is its only op, and otherwise an implicit one around its ops.
    op: Operation
    aliases: list[Alias] = field(default_factory=list)
    #: The `{-# #-}` sections, as written.
    metadata: list[str] = field(default_factory=list)
    #: Each alias by its span in the document. The span of a `{-# #-}` section maps to None.
    directives: dict[Span, Alias | None] = field(default_factory=dict)
    #: The text of each opaque or broken op.
    unread: dict[Operation, str] = field(default_factory=dict)
    #: Ops and arguments that had no location were given one, so locations are printed.
    has_all_locations: bool = False

"""The modules, symbols and aliases of a document, nested as they are written."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from mlir_lsp.document.document import Document
from mlir_lsp.ide.markdown import clipped
from mlir_lsp.ide.referents import declares_symbol, declaring_token
from mlir_lsp.ir.attributes import LocationAttr, TypeAttr
from mlir_lsp.ir.operation import Operation, Status
from mlir_lsp.ir.types import Type
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.syntax.directives import ALIAS, alias_name
from mlir_lsp.verify.places import Places

Kind = Literal["module", "function", "variable", "type alias", "attribute alias"]
_LONGEST_DETAIL = 100


class Entry(NamedTuple):
    name: str
    kind: Kind
    detail: str
    span: Span
    name_span: Span
    children: list["Entry"]


def outline(document: Document, checkpoint: Checkpoint | None = None) -> list[Entry]:
    def entries(holder: Operation, places: Places) -> Iterator[Entry]:
        for block in (block for region in holder.regions for block in region.blocks):
            block_start = places.start(block)
            for index, op in enumerate(block.ops):
                if checkpoint and not index % 128:
                    checkpoint(places.start(op) / len(document.buffer))
                # Dumps with debug information have a location's alias for each op.
                if not op.length or (op.definition is ALIAS and type(op.attributes.get("value")) is LocationAttr):
                    continue
                children = list(entries(op, places)) if _may_hold_symbols(op) else []
                if entry := entry_of(op, places, children, block_start + op.local_start):
                    yield entry
                else:
                    yield from children

    return [entry for part in document.parts for entry in entries(part.root, Places(part))]


def walk(entries: list[Entry]) -> Iterator[Entry]:
    for entry in entries:
        yield entry
        yield from walk(entry.children)


def _may_hold_symbols(op: Operation) -> bool:
    """A function's body, which can be huge, does not."""
    return op.has_trait("SymbolTable") or (bool(op.regions) and not op.definition.known and not op.source.loose)


@lru_cache(maxsize=8192)
def _detail(type_: Type) -> str:
    return clipped(str(type_), _LONGEST_DETAIL)


def entry_of(op: Operation, places: Places, children: list[Entry], start: int | None = None) -> Entry | None:
    """`start` is the op's, where that is at hand."""
    start = places.start(op) if start is None else start
    span = Span(start, start + op.length)
    if op.source.status is not Status.READ and (alias := alias_name(op)):
        kind: Kind = "type alias" if alias[0] == "!" else "attribute alias"
        return Entry(alias, kind, "", span, Span(span.start, span.start + len(alias)), [])
    is_module = op.has_trait("SymbolTable") or bool(children)
    if declares_symbol(op) and (token := declaring_token(op, places, start)):
        signature = op.optional_attribute("function_type", TypeAttr)
        kind = "module" if is_module else "function" if signature or op.regions else "variable"
        detail = _detail(signature.value) if signature else op.name
        return Entry(token.name, kind, detail, span, token.span, children)
    if op.has_trait("SymbolTable"):
        return Entry(op.name.removeprefix("builtin."), "module", "", span, places.name(op), children)
    return None

"""The modules, symbols and aliases of a document, nested as they are written."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from mlir_lsp.ide.markdown import clipped
from mlir_lsp.ide.referents import declares_symbol, declaring_token
from mlir_lsp.ir.attributes import TypeAttr
from mlir_lsp.ir.operation import Operation, Status
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.syntax.directives import alias_name
from mlir_lsp.workspace.document import Document
from mlir_lsp.workspace.places import Places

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
        for op in _members(holder):
            if checkpoint:
                checkpoint(places.start(op) / len(document.buffer))
            children = list(entries(op, places)) if _may_hold_symbols(op) else []
            if entry := entry_of(op, places, children):
                yield entry
            else:
                yield from children

    return [entry for part in document.parts for entry in entries(part.root, Places(part))]


def _members(holder: Operation) -> Iterator[Operation]:
    return (op for region in holder.regions for block in region.blocks for op in block.ops if op.length)


def _may_hold_symbols(op: Operation) -> bool:
    """A function's body, which can be huge, does not."""
    return op.has_trait("SymbolTable") or (bool(op.regions) and not op.definition.known and not op.source.loose)


def entry_of(op: Operation, places: Places, children: list[Entry]) -> Entry | None:
    span = places.span(op)
    if op.source.status is not Status.READ and (alias := alias_name(op)):
        # Dumps with debug information have one of these for each op.
        if alias.startswith("#loc") and alias[4:].isdigit():
            return None
        kind: Kind = "type alias" if alias[0] == "!" else "attribute alias"
        return Entry(alias, kind, "", span, Span(span.start, span.start + len(alias)), [])
    is_module = op.has_trait("SymbolTable") or bool(children)
    if declares_symbol(op) and (token := declaring_token(op, places)):
        signature = op.optional_attribute("function_type", TypeAttr)
        kind = "module" if is_module else "function" if signature or op.regions else "variable"
        detail = clipped(str(signature.value), _LONGEST_DETAIL) if signature else op.name
        return Entry(token.name, kind, detail, span, token.span, children)
    if op.has_trait("SymbolTable"):
        return Entry(op.name.removeprefix("builtin."), "module", "", span, places.name(op), children)
    return None

"""Who calls a function, and what it calls. Any mention of it counts, as by `func.constant` or an op we cannot read."""

from collections.abc import Iterator
from typing import NamedTuple

from mlir_lsp.document.document import Document
from mlir_lsp.ide.navigation import references_to
from mlir_lsp.ide.outline import Entry, entry_of, outline, walk
from mlir_lsp.ide.referents import SymbolReferent, declares_symbol, mention_at, resolve
from mlir_lsp.ide.tokens import line_tokens
from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.ir.operation import Operation
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.verify.places import Places


class Calls(NamedTuple):
    #: The caller, or the callee.
    other: Entry
    spans: list[Span]


def _function(document: Document, offset: int) -> SymbolReferent | None:
    mention = mention_at(document, offset)
    referent = mention.referent if mention else None
    return referent if isinstance(referent, SymbolReferent) and _is_function(referent.op) else None


def _is_function(op: Operation) -> bool:
    if op.definition.known:
        return is_function(op) or op.has_trait("CallableOpInterface")
    return bool(op.regions) or "func" in op.name


def function_at(document: Document, offset: int) -> Entry | None:
    found = _function(document, offset)
    return entry_of(found.op, found.places, []) if found else None


def find_again(document: Document, name: str, near: int) -> int | None:
    """Where a function's name is now. An editor keeps its tree of calls while the text changes."""
    if (found := function_at(document, near)) and found.name == name:
        return near
    starts = [entry.name_span.start for entry in walk(outline(document)) if entry.name == name]
    return min(starts, key=lambda start: abs(start - near), default=None)


def incoming(document: Document, offset: int, checkpoint: Checkpoint | None = None) -> list[Calls]:
    callee = _function(document, offset)
    if callee is None:
        return []
    callers: dict[Operation, list[Span]] = {}
    for token, is_definition in references_to(callee, checkpoint):
        node = callee.places.node_at(token.span.start + 1)
        around = [node, *node.ancestors()] if isinstance(node, Operation) and not is_definition else []
        if caller := next(filter(declares_symbol, around), None):
            callers.setdefault(caller, []).append(token.span)
    return _listed(callers, callee.places)


def outgoing(document: Document, offset: int, checkpoint: Checkpoint | None = None) -> list[Calls]:
    caller = _function(document, offset)
    if caller is None:
        return []
    places, callees = caller.places, dict[Operation, list[Span]]()
    span, own_name = places.span(caller.op), caller.definition()
    for line in _lines_with_symbols(span, places):
        if checkpoint:
            checkpoint(max(0, line - span.start) / (span.end - span.start))
        for token in line_tokens(line, places):
            is_wanted = token.sigil == "@" and span.start <= token.span.start < span.end and token.span != own_name
            found = resolve(token, places) if is_wanted else None
            if isinstance(found, SymbolReferent) and _is_function(found.op):
                callees.setdefault(found.op, []).append(token.span)
    return _listed(callees, places)


def _lines_with_symbols(span: Span, places: Places) -> Iterator[int]:
    """An offset in each."""
    text, at = places.text(span), 0
    while (at := text.find("@", at)) >= 0:
        yield span.start + at
        at = text.find("\n", at) + 1 or len(text)


def _listed(found: dict[Operation, list[Span]], places: Places) -> list[Calls]:
    return [Calls(entry, spans) for op, spans in found.items() if (entry := entry_of(op, places, []))]

"""Workspace symbols and the call hierarchy."""

import heapq
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ide.outline import Entry, outline
from mlir_lsp.project import cache
from mlir_lsp.project.listing import mlir_files
from mlir_lsp.project.roots import find_root
from mlir_lsp.server.client import Client
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.features.navigation import symbol_kind
from mlir_lsp.server.positions import range_on, width_in
from mlir_lsp.server.protocol import Json, Request
from mlir_lsp.server.session import FEATURES, Feature, Session, document_request
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.source.reading import read_head

if TYPE_CHECKING:
    from mlir_lsp.ide.workspace_symbols import Glimpse

_MOST_SYMBOLS = 200
#: Of the files that are not open: how many are read, nearest the root first, and how many characters of each.
_MOST_FILES, _MOST_READ = 20_000, 2_000_000
_Scored = tuple[int, Json]


class _Errand(Request):
    """One document's share of a request. If it fails, the others are still heard."""

    def __init__(self, whole: Request) -> None:
        self.method, self.is_cancelled, self.on_cancel, self.done = whole.method, False, None, Event()

    def fail(self, error: BaseException) -> None:
        self.done.set()


def _symbol(client: Client, name: str, kind: str, location: Json) -> Json:
    return {"name": name, "kind": symbol_kind(client, kind, "workspace.symbol"), "location": location}


def _in_open_file(file: OpenDocument, request: Request, query: str) -> list[_Scored]:
    from mlir_lsp.ide.workspace_symbols import flattened, score

    errand, found = _Errand(request), list[_Scored]()

    def search(checkpoint: Checkpoint) -> None:
        entries = flattened(outline(file.document, checkpoint))
        ranked = ((rank, entry, holder) for entry, holder in entries if (rank := score(query, entry.name)) is not None)
        for rank, entry, holder in heapq.nsmallest(_MOST_SYMBOLS, ranked, key=lambda row: row[0]):
            symbol = _symbol(file.client, entry.name, entry.kind, file.location(entry.name_span))
            found.append((rank, symbol | {"containerName": holder}))
        errand.done.set()

    file.ask(errand, search)
    while not errand.done.wait(0.1) and not errand.is_cancelled:
        errand.is_cancelled = file.is_closed or request.is_cancelled
    return found


@lru_cache(maxsize=_MOST_FILES)
def _glimpses(path: str, stamp: str) -> list["Glimpse"]:
    from mlir_lsp.ide.workspace_symbols import glimpses

    try:
        return list(glimpses(read_head(path, _MOST_READ), bundled_registry()))
    except OSError:
        return []


def _on_disk(session: Session, request: Request, query: str) -> Iterator[_Scored]:
    from mlir_lsp.ide.workspace_symbols import score

    folders, width = session.dialects.opened_folders(), partial(width_in, session.client.encoding)
    inside = tuple(str(folder / "_")[:-1] for folder in folders)
    listed = (path for root in dict.fromkeys(find_root(f, folders) for f in folders) for path in mlir_files(root))
    opened = {file.source.path for file in session.files.copy().values()}
    for path in [*dict.fromkeys(p for p in listed if p.startswith(inside) and p not in opened)][:_MOST_FILES]:
        if request.is_cancelled:
            return
        with session.scheduler.turn():
            found = _glimpses(path, str(cache.stamp(path)))
        uri = ""
        for name, kind, line, lead, written in found:
            if (rank := score(query, name)) is not None:
                uri = uri or Path(path).as_uri()
                location = {"uri": uri, "range": range_on(line, width(lead), width(lead + written))}
                yield rank, _symbol(session.client, name, kind, location)


def _workspace_symbols(session: Session, request: Request, params: types.WorkspaceSymbolParams) -> None:
    files = list(session.files.values())

    def scored() -> Iterator[_Scored]:
        for file in files:
            yield from _in_open_file(file, request, params.query)
        yield from _on_disk(session, request, params.query)

    def search() -> None:
        try:
            request.reply([symbol for _, symbol in heapq.nsmallest(_MOST_SYMBOLS, scored(), key=lambda row: row[0])])
        except Exception as error:
            request.fail(error)

    Thread(target=search, name="symbols", daemon=True).start()


def _item(file: OpenDocument, entry: Entry) -> Json:
    return {
        "name": entry.name,
        "kind": symbol_kind(file.client, entry.kind),
        "detail": entry.detail,
        "uri": file.uri,
        "range": file.positions.range(entry.span),
        "selectionRange": file.positions.range(entry.name_span),
    }


@document_request(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
def _prepare_calls(file: OpenDocument, params: types.CallHierarchyPrepareParams, _: Checkpoint) -> list[Json] | None:
    from mlir_lsp.ide.calls import function_at

    entry = function_at(file.document, file.positions.offset(params.position))
    return [_item(file, entry)] if entry else None


def _calls(end: str, session: Session, request: Request, params: Any) -> None:
    """`end` is the protocol's name for the other function: "from" for callers, and "to" for callees."""
    file = session.file(params.item.uri)

    def answer(checkpoint: Checkpoint) -> None:
        from mlir_lsp.ide.calls import find_again, incoming, outgoing

        at = find_again(file.document, params.item.name, file.positions.offset(params.item.selection_range.start))
        found = [] if at is None else (incoming if end == "from" else outgoing)(file.document, at, checkpoint)
        request.reply(
            [{end: _item(file, other), "fromRanges": [*map(file.positions.range, spans)]} for other, spans in found]
        )

    file.ask(request, answer)


FEATURES[types.WORKSPACE_SYMBOL] = Feature(_workspace_symbols)
FEATURES[types.CALL_HIERARCHY_INCOMING_CALLS] = Feature(partial(_calls, "from"))
FEATURES[types.CALL_HIERARCHY_OUTGOING_CALLS] = Feature(partial(_calls, "to"))

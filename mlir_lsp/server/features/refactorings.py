"""Code actions that change only how the IR is written."""

from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.features.actions import NOT_OFFERED, PROVIDERS, RESOLVERS, can_resolve
from mlir_lsp.server.protocol import Json, Request
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.source.faults import Checkpoint, Refused

#: A client that cannot resolve an action gets its edit in advance, but only in a file up to this size.
_MADE_AT_ONCE = 20_000


def _refactorings(file: OpenDocument, params: types.CodeActionParams, checkpoint: Checkpoint) -> list[Json]:
    # Not needed to start up.
    from mlir_lsp.ide.refactorings import refactorings_at, resolve_refactoring

    selection, actions = file.positions.span(params.range), list[Json]()
    for found in refactorings_at(file.document, selection):
        action = {"title": found.title, "kind": f"refactor.{found.kind}"}
        if can_resolve(file):
            actions.append(action | {"data": ["refactoring", file.uri, file.version, [found.title, *selection]]})
        elif len(file.document.buffer) <= _MADE_AT_ONCE:
            with suppress(Refused):
                if edits := resolve_refactoring(file.document, selection, found.title, checkpoint):
                    actions.append(action | {"edit": file.workspace_edit(edits)})
    return actions


def _resolve(file: OpenDocument, request: Request, action: Json, checkpoint: Checkpoint) -> None:
    from mlir_lsp.ide.refactorings import resolve_refactoring

    match action["data"][-1]:
        case [str(title), int(start), int(end)] if 0 <= start <= end <= len(file.document.buffer):
            edits = resolve_refactoring(file.document, Span(start, end), title, checkpoint)
        case _:
            raise JsonRpcInvalidParams(NOT_OFFERED)
    file.require_version(file.version)
    request.reply(action | {"edit": file.workspace_edit(edits)})


PROVIDERS.append((types.CodeActionKind.Refactor, _refactorings))
RESOLVERS["refactoring"] = _resolve

"""Completion."""

from lsprotocol import types

from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.protocol import Json
from mlir_lsp.server.session import document_request
from mlir_lsp.source.faults import Checkpoint

_KINDS = {
    "value": types.CompletionItemKind.Variable,
    "literal": types.CompletionItemKind.Struct,
    "op": types.CompletionItemKind.Function,
    "symbol": types.CompletionItemKind.Reference,
    "block": types.CompletionItemKind.Reference,
    "alias": types.CompletionItemKind.Constant,
    "type": types.CompletionItemKind.Struct,
    "attribute": types.CompletionItemKind.Property,
    "case": types.CompletionItemKind.EnumMember,
    "keyword": types.CompletionItemKind.Keyword,
    "dialect": types.CompletionItemKind.Module,
}
#: For the kinds that the protocol did not begin with, what a client that does not list them gets.
_OLDER_KINDS = {
    types.CompletionItemKind.Struct: types.CompletionItemKind.Class,
    types.CompletionItemKind.Constant: types.CompletionItemKind.Value,
    types.CompletionItemKind.EnumMember: types.CompletionItemKind.Enum,
}


@document_request(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[*"%.@^#!<"]))
def _completion(file: OpenDocument, params: types.CompletionParams, _: Checkpoint) -> Json:
    from mlir_lsp.ide.completion import complete

    found = complete(file.document, file.positions.offset(params.position))
    if found is None:
        return {"isIncomplete": False, "items": []}
    word = file.positions.range(found.word)
    place = {"range": word}
    if file.client.supports("text_document.completion.completion_item.insert_replace_support"):
        place = {"insert": file.positions.range(found.typed), "replace": word}
    takes_snippets = file.client.supports("text_document.completion.completion_item.snippet_support")
    listed = file.client.supports("text_document.completion.completion_item_kind.value_set") or ()
    kinds = {name: (kind if kind in listed else _OLDER_KINDS.get(kind, kind)).value for name, kind in _KINDS.items()}
    items = [
        {
            "label": item.label,
            "kind": kinds[item.kind],
            "detail": item.detail,
            "sortText": f"{rank:03}",
            "textEdit": {"newText": (takes_snippets and item.snippet) or item.text or item.label, **place},
            **({"insertTextFormat": types.InsertTextFormat.Snippet.value} if takes_snippets and item.snippet else {}),
        }
        for rank, item in enumerate(found.items)
    ]
    return {"isIncomplete": found.is_incomplete, "items": items}

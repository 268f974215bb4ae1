"""Completion."""

from lsprotocol import types

from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.protocol import Json
from mlir_lsp.server.session import document_request
from mlir_lsp.source.faults import Checkpoint

_KINDS = {
    "value": types.CompletionItemKind.Variable.value,
    "literal": types.CompletionItemKind.Struct.value,
    "op": types.CompletionItemKind.Function.value,
    "symbol": types.CompletionItemKind.Reference.value,
    "block": types.CompletionItemKind.Reference.value,
    "alias": types.CompletionItemKind.Constant.value,
    "type": types.CompletionItemKind.Struct.value,
    "attribute": types.CompletionItemKind.Property.value,
    "case": types.CompletionItemKind.EnumMember.value,
    "keyword": types.CompletionItemKind.Keyword.value,
    "dialect": types.CompletionItemKind.Module.value,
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
    items = [
        {
            "label": item.label,
            "kind": _KINDS[item.kind],
            "detail": item.detail,
            "sortText": f"{rank:03}",
            "textEdit": {"newText": (takes_snippets and item.snippet) or item.text or item.label, **place},
            **({"insertTextFormat": types.InsertTextFormat.Snippet.value} if takes_snippets and item.snippet else {}),
        }
        for rank, item in enumerate(found.items)
    ]
    return {"isIncomplete": found.is_incomplete, "items": items}

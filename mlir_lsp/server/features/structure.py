"""Signature help, folding, selection ranges, inlay hints and links. Each is imported when it is first asked for."""

from functools import cache
from itertools import islice
from pathlib import Path

from lsprotocol import types

from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.protocol import Json
from mlir_lsp.server.session import document_request
from mlir_lsp.source.faults import Checkpoint

#: Editors ask for links after each edit. Go to Definition follows the rest.
_MOST_LINKS = 5_000


@document_request(types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions(["(", ","], [" ", ")", ":"]))
def _signature(file: OpenDocument, params: types.SignatureHelpParams, _: Checkpoint) -> Json | None:
    from mlir_lsp.ide.signatures import signature_at

    found = signature_at(file.document, file.positions.offset(params.position))
    if found is None:
        return None
    information = "text_document.signature_help.signature_information"
    takes_offsets = file.client.supports(f"{information}.parameter_information.label_offset_support")
    parameters = [
        {
            "label": [file.positions.width(found.label[:at]) for at in span]
            if takes_offsets
            else found.label[span.start : span.end],
            "documentation": about,
        }
        for span, about in found.parameters
    ]
    signature = {"label": found.label, "documentation": found.about, "parameters": parameters}
    active = len(parameters) if found.active is None else found.active
    return {"signatures": [signature], "activeSignature": 0, "activeParameter": active}


@document_request(types.TEXT_DOCUMENT_FOLDING_RANGE, yields_to_edits=True)
def _folds(file: OpenDocument, _: types.FoldingRangeParams, checkpoint: Checkpoint) -> list[Json]:
    from mlir_lsp.ide.folding import folds

    return [
        {"startLine": fold.first, "endLine": fold.last, **({"kind": "comment"} if fold.is_comment else {})}
        for fold in folds(file.document, file.client.supports("text_document.folding_range.range_limit"), checkpoint)
    ]


@document_request(types.TEXT_DOCUMENT_SELECTION_RANGE)
def _selections(file: OpenDocument, params: types.SelectionRangeParams, checkpoint: Checkpoint) -> list[Json]:
    from mlir_lsp.ide.selection import selections

    answers: list[Json] = []
    for position in params.positions:
        checkpoint(len(answers) / len(params.positions))
        chain: Json = {}
        # JSON nests only so deep.
        spans = selections(file.document, file.positions.offset(position))
        for span in reversed([*spans[:-1][:100], spans[-1]]):
            chain = {"range": file.positions.range(span), **({"parent": chain} if chain else {})}
        answers.append(chain)
    return answers


@document_request(types.TEXT_DOCUMENT_INLAY_HINT, yields_to_edits=True)
def _hints(file: OpenDocument, params: types.InlayHintParams, checkpoint: Checkpoint) -> list[Json]:
    from mlir_lsp.ide.inlay_hints import inlay_hints

    span = file.positions.span(params.range)
    return [
        {"position": file.positions.position(offset), "label": label, "kind": types.InlayHintKind.Type.value}
        for offset, label in inlay_hints(file.document, span, checkpoint)
    ]


@document_request(types.TEXT_DOCUMENT_DOCUMENT_LINK, yields_to_edits=True)
def _links(file: OpenDocument, _: types.DocumentLinkParams, checkpoint: Checkpoint) -> list[Json]:
    from mlir_lsp.ide.links import links

    found, uri_of = list(islice(links(file.document, file.folders, checkpoint), _MOST_LINKS)), cache(Path.as_uri)
    return [
        {"range": range_, "target": f"{uri_of(path)}#L{max(1, place.line)},{max(1, place.column)}"}
        for range_, (_span, path, place) in zip(
            file.positions.ranges([link.span for link in found]), found, strict=True
        )
    ]

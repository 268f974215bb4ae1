"""Formatting. The client's tab settings are ignored, so that an editor and `mlir-lsp fmt --check` agree."""

from lsprotocol import types

from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.protocol import Json
from mlir_lsp.server.session import document_request
from mlir_lsp.source.diagnostics import Span, TextEdit, apply_edits
from mlir_lsp.source.faults import Checkpoint

#: Past this many edits, one that covers them all is quicker to send and to apply.
_MOST_EDITS = 5_000


@document_request(types.TEXT_DOCUMENT_FORMATTING)
def _whole(file: OpenDocument, _: types.DocumentFormattingParams, checkpoint: Checkpoint) -> list[Json]:
    return _edits(file, None, checkpoint)


@document_request(types.TEXT_DOCUMENT_RANGE_FORMATTING)
def _range(file: OpenDocument, params: types.DocumentRangeFormattingParams, checkpoint: Checkpoint) -> list[Json]:
    return _edits(file, file.positions.span(params.range), checkpoint)


def _edits(file: OpenDocument, span: Span | None, checkpoint: Checkpoint) -> list[Json]:
    # Not needed to start up.
    from mlir_lsp.ide.formatting import format_edits

    edits = format_edits(file.document, span, checkpoint)
    if len(edits) > _MOST_EDITS:
        start, end = edits[0].span.start, edits[-1].span.end
        edits = [TextEdit(Span(start, end), apply_edits(file.document.buffer.slice(0, end), edits)[start:])]
    return file.positions.text_edits(edits)

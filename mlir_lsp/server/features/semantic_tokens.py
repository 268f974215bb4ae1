"""Semantic tokens. They are kept for each chunk of the buffer, so a delta costs what the edits touched."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain, count, takewhile
from operator import eq
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lsprotocol import types

from mlir_lsp.ide.token_kinds import KINDS
from mlir_lsp.schema.registry import Registry
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.protocol import Json
from mlir_lsp.server.session import document_request
from mlir_lsp.source.buffer import Chunk
from mlir_lsp.source.faults import Checkpoint

_LEGEND = types.SemanticTokensLegend(KINDS, ["declaration"])
_ids = map(str, count())


class _Encoded(NamedTuple):
    #: Five numbers for each token. The first token's line counts from the start of the text.
    data: Sequence[int]
    #: How many lines end after the last token.
    trailing: int


#: Tokens, and how many lines lie between the token before them and the start of their text.
_Run = tuple[Sequence[int], int]


class _Memory:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.chunks: dict[Chunk, _Encoded] = {}
        #: The last answer.
        self.id, self.runs = "", list[_Run]()


_memories: WeakKeyDictionary[OpenDocument, _Memory] = WeakKeyDictionary()


def _encode(file: OpenDocument, text: str) -> _Encoded:
    from mlir_lsp.ide.semantic_tokens import colours

    data, lines, registry, width = array("I"), -1, file.document.registry, file.positions.width
    for line in text.split("\n"):
        lines, previous, is_plain = lines + 1, 0, line.isascii()
        for start, end, kind, is_declaration in colours(line, registry):
            if not is_plain:
                start, end = width(line[:start]), width(line[:end])
            data.extend((lines, start - previous, end - start, kind, is_declaration))
            lines, previous = 0, start
    return _Encoded(data, lines)


def _runs(pieces: Iterable[_Encoded], gap: int = 0) -> list[_Run]:
    runs = []
    for data, trailing in pieces:
        if data:
            runs.append((data, gap))
        gap = trailing if data else gap + trailing
    return runs


def _joined(runs: Iterable[_Run]) -> list[int]:
    return list(chain.from_iterable(chain([data[0] + gap], data[1:]) for data, gap in runs))


def _refreshed(file: OpenDocument, checkpoint: Checkpoint) -> _Memory:
    """What was done before a checkpoint stops it is kept for the next request."""
    memory, chunks = _memories.get(file), file.document.buffer.chunks
    if memory is None or memory.registry is not file.document.registry:
        memory = _memories[file] = _Memory(file.document.registry)
    for index, chunk in enumerate(chunks):
        if chunk not in memory.chunks:
            checkpoint(index / len(chunks))
            memory.chunks[chunk] = _encode(file, chunk.text)
    memory.chunks = {chunk: memory.chunks[chunk] for chunk in chunks}
    memory.id, memory.runs = next(_ids), _runs(memory.chunks.values())
    return memory


@document_request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND, yields_to_edits=True)
def _full(file: OpenDocument, _: object, checkpoint: Checkpoint) -> Json:
    memory = _refreshed(file, checkpoint)
    return {"resultId": memory.id, "data": _joined(memory.runs)}


@document_request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL_DELTA, _LEGEND, yields_to_edits=True)
def _delta(file: OpenDocument, params: types.SemanticTokensDeltaParams, checkpoint: Checkpoint) -> Json:
    def shared(left: Iterable[_Run], right: Iterable[_Run]) -> int:
        return sum(takewhile(bool, map(eq, left, right)))

    before = _memories.get(file)
    if before is None or before.id != params.previous_result_id:
        return _full(file, params, checkpoint)
    old, memory = before.runs, _refreshed(file, checkpoint)
    head = shared(old, memory.runs)
    tail = shared(reversed(old[head:]), reversed(memory.runs[head:]))
    edit = {
        "start": sum(len(data) for data, _ in old[:head]),
        "deleteCount": sum(len(data) for data, _ in old[head : len(old) - tail]),
        "data": _joined(memory.runs[head : len(memory.runs) - tail]),
    }
    return {"resultId": memory.id, "edits": [edit] if edit["deleteCount"] or edit["data"] else []}


@document_request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, _LEGEND, yields_to_edits=True)
def _range(file: OpenDocument, params: types.SemanticTokensRangeParams, checkpoint: Checkpoint) -> Json:
    buffer, span = file.document.buffer, file.positions.span(params.range)
    start, end = buffer.line_start(span.start), buffer.line_end(max(span.start, span.end - 1))
    pieces = []
    for at, chunk in zip(buffer.starts, buffer.chunks, strict=False):
        if at < end and start < at + len(chunk.text):
            checkpoint(max(0, at - start) / (end - start + 1))
            pieces.append(_encode(file, chunk.text[max(0, start - at) : end - at]))
    return {"data": _joined(_runs(pieces, buffer.position(start)[0]))}

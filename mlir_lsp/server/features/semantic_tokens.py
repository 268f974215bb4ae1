"""Semantic tokens. They are kept for each chunk of the buffer, so a delta costs what the edits touched."""

from array import array
from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from itertools import count, takewhile
from operator import eq
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from lsprotocol import types

from mlir_lsp.ide.token_kinds import KINDS
from mlir_lsp.schema.registry import Registry
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.protocol import Json, Request
from mlir_lsp.server.session import FEATURES, Feature, Session, document_request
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
        self.id, self.runs = next(_ids), list[_Run]()


_memories: WeakKeyDictionary[OpenDocument, _Memory] = WeakKeyDictionary()


def _encode(file: OpenDocument, text: str, known: dict[Hashable, "array[int]"]) -> _Encoded:
    """`known` has the tokens of lines met so far."""
    from mlir_lsp.ide.semantic_tokens import lines_and_looks

    data, lines = array("I"), -1
    for line, look in lines_and_looks(text):
        lines += 1
        if (tokens := known.get(look)) is None:
            tokens = known[look] = _encode_line(file, line)
        if tokens:
            data.append(lines)
            data += tokens
            lines = 0
    return _Encoded(data, lines)


def _encode_line(file: OpenDocument, line: str) -> "array[int]":
    """Without the first token's line."""
    from mlir_lsp.ide.semantic_tokens import colours

    data, previous, is_plain, width = array("I"), 0, line.isascii(), file.positions.width
    for start, end, kind, is_declaration in colours(line, file.document.registry):
        if not is_plain:
            start, end = width(line[:start]), width(line[:end])
        data.extend((0, start - previous, end - start, kind, is_declaration))
        previous = start
    return data[1:]


def _runs(pieces: Iterable[_Encoded], gap: int = 0) -> list[_Run]:
    runs = []
    for data, trailing in pieces:
        if data:
            runs.append((data, gap))
        gap = trailing if data else gap + trailing
    return runs


def _joined(runs: Iterable[_Run]) -> list[int]:
    joined: list[int] = []
    for data, gap in runs:
        joined += data
        joined[-len(data)] += gap
    return joined


def _catch_up(file: OpenDocument, checkpoint: Checkpoint) -> _Memory | None:
    """None if it stopped for another job. What was done is kept."""
    memory, chunks = _memories.get(file), file.document.buffer.chunks
    if memory is None or memory.registry is not file.document.registry:
        memory = _memories[file] = _Memory(file.document.registry)
    known: dict[Hashable, array[int]] = {}
    for index, chunk in enumerate(chunks):
        if chunk not in memory.chunks:
            memory.chunks[chunk] = _encode(file, chunk.text, known)
            checkpoint(index / len(chunks))
            if file.is_awaited:
                return None
    memory.chunks = {chunk: memory.chunks[chunk] for chunk in chunks}
    return memory


def _whole(session: Session, request: Request, params: Any) -> None:
    """A large file takes seconds, so this goes to the back of the queue whenever a hover or the like is waiting."""
    file = session.file(params.text_document.uri)

    def work(checkpoint: Checkpoint, version: int | None = None) -> None:
        file.require_version(file.version if version is None else version)
        memory = _catch_up(file, checkpoint)
        if memory is None:
            file.ask(request, partial(work, version=file.version), yields_to_edits=True)
            return
        old, is_held = memory.runs, getattr(params, "previous_result_id", None) == memory.id
        memory.id, memory.runs = next(_ids), _runs(memory.chunks.values())
        answer: Json = {"edits": _edits(old, memory.runs)} if is_held else {"data": _joined(memory.runs)}
        request.reply({"resultId": memory.id, **answer})

    file.ask(request, work, yields_to_edits=True)


FEATURES[types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL] = Feature(_whole, _LEGEND)
FEATURES[types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL_DELTA] = Feature(_whole, _LEGEND)


def _edits(old: list[_Run], new: list[_Run]) -> list[Json]:
    def shared(left: Iterable[_Run], right: Iterable[_Run]) -> int:
        return sum(takewhile(bool, map(eq, left, right)))

    head = shared(old, new)
    tail = shared(reversed(old[head:]), reversed(new[head:]))
    edit = {
        "start": sum(len(data) for data, _ in old[:head]),
        "deleteCount": sum(len(data) for data, _ in old[head : len(old) - tail]),
        "data": _joined(new[head : len(new) - tail]),
    }
    return [edit] if edit["deleteCount"] or edit["data"] else []


@document_request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, _LEGEND, yields_to_edits=True)
def _range(file: OpenDocument, params: types.SemanticTokensRangeParams, checkpoint: Checkpoint) -> Json:
    buffer, span = file.document.buffer, file.positions.span(params.range)
    start, end = buffer.line_start(span.start), buffer.line_end(max(span.start, span.end - 1))
    pieces = []
    for at, chunk in zip(buffer.starts, buffer.chunks, strict=False):
        if at < end and start < at + len(chunk.text):
            checkpoint(max(0, at - start) / (end - start + 1))
            pieces.append(_encode(file, chunk.text[max(0, start - at) : end - at], {}))
    return {"data": _joined(_runs(pieces, buffer.position(start)[0]))}

"""Between our offsets and the protocol's positions, in the encoding that was agreed."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lsprotocol import types

from mlir_lsp.document.document import Document
from mlir_lsp.server.protocol import Json
from mlir_lsp.source.diagnostics import FilePlace, Severity, Span, TextEdit

#: The codec, and the bytes in one of the protocol's "characters".
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_MANY = 500


def width_in(encoding: str, text: str) -> int:
    codec, unit = _UNITS[encoding]
    return len(text) if text.isascii() else len(text.encode(codec, "surrogatepass")) // unit


def range_on(line: int, start: int, end: int) -> Json:
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


def diagnostic_json(range_: Json, severity: Severity, code: str, message: str) -> Json:
    return {"range": range_, "severity": severity.value, "code": code, "source": "mlir-lsp", "message": message}


def location_in(path: Path, place: FilePlace) -> Json:
    """The protocol counts from 0, and only so far."""
    line, column = (min(max(0, number - 1), 2**31 - 1) for number in (place.line, place.column))
    return {"uri": path.as_uri(), "range": range_on(line, column, column)}


class Positions:
    def __init__(self, document: Document, encoding: str) -> None:
        self._document, self.width = document, partial(width_in, encoding)

    def offset(self, position: types.Position) -> int:
        """A position past its line's end means that end; one inside a character, that character's start."""
        buffer = self._document.buffer
        start = buffer.line_offset(position.line)
        head = buffer.slice(start, min(start + position.character, buffer.line_end(start)))
        length = len(head)
        # No character is wider than 4, so this never steps back too far.
        while (excess := self.width(head[:length]) - position.character) > 0:
            length -= max(1, excess // 4)
        return start + length

    def span(self, range_: types.Range) -> Span:
        start = self.offset(range_.start)
        end = start if range_.end == range_.start else self.offset(range_.end)
        return Span(min(start, end), max(start, end))

    def position(self, offset: int) -> Json:
        buffer = self._document.buffer
        offset = min(offset, len(buffer))
        line, column = buffer.position(offset)
        return {"line": line, "character": self.width(buffer.slice(offset - column, offset))}

    def range(self, span: Span) -> Json:
        return {"start": self.position(span.start), "end": self.position(span.end)}

    def ranges(self, spans: Sequence[Span]) -> list[Json]:
        """Quicker than `range` for thousands, as the text is gone through once."""
        if len(spans) < _MANY:
            return [*map(self.range, spans)]
        text, positions = self._document.buffer.text, {}
        line = column = last = 0
        for offset in sorted({offset for span in spans for offset in span}):
            if ended := text.count("\n", last, offset):
                line, column, last = line + ended, 0, text.rfind("\n", last, offset) + 1
            column, last = column + self.width(text[last:offset]), offset
            positions[offset] = {"line": line, "character": column}
        return [{"start": positions[start], "end": positions[end]} for start, end in spans]

    def text_edits(self, edits: Sequence[TextEdit]) -> list[Json]:
        ranges, line_end = self.ranges([edit.span for edit in edits]), self._document.line_end
        pairs = zip(ranges, edits, strict=True)
        return [{"range": range_, "newText": edit.text.replace("\n", line_end)} for range_, edit in pairs]

"""Text held in chunks of whole lines, so that an edit copies a few kilobytes and not the file."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

_CHUNK = 8192
_blanks = re.compile(r"[ \t]*").match


def normalise_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class Chunk:
    __slots__ = ("notes", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        #: What was worked out from this text, which never changes.
        self.notes: Any = None


def _cut(text: str) -> list[Chunk]:
    chunks, start = [], 0
    while len(text) - start > _CHUNK:
        end = text.rfind("\n", start, start + _CHUNK) + 1 or text.find("\n", start) + 1 or len(text)
        chunks.append(Chunk(text[start:end]))
        start = end
    return [*chunks, Chunk(text[start:])] if start < len(text) or not chunks else chunks


class TextBuffer:
    """Lines end at "\\n" alone and count from 0. Offsets and columns count code points."""

    def __init__(self, text: str) -> None:
        self.chunks: list[Chunk] = []
        self._sizes: list[int] = []
        self._line_counts: list[int] = []
        self._put(0, 0, text)

    def _put(self, first: int, last: int, text: str) -> None:
        chunks = _cut(text)
        self.chunks[first:last] = chunks
        self._sizes[first:last] = [len(chunk.text) for chunk in chunks]
        self._line_counts[first:last] = [chunk.text.count("\n") for chunk in chunks]
        self.starts = [0, *accumulate(self._sizes)]
        self._first_lines = [0, *accumulate(self._line_counts)]

    def __len__(self) -> int:
        return self.starts[-1]

    @property
    def line_count(self) -> int:
        return self._first_lines[-1] + 1

    @property
    def text(self) -> str:
        return "".join([chunk.text for chunk in self.chunks])

    def _chunk_at(self, offset: int) -> int:
        return min(bisect_right(self.starts, offset), len(self.chunks)) - 1

    def slice(self, start: int, end: int) -> str:
        first, last = self._chunk_at(start), self._chunk_at(max(start, end))
        head = self.chunks[first].text[start - self.starts[first] : max(0, end - self.starts[first])]
        if first == last:
            return head
        middle = [chunk.text for chunk in self.chunks[first + 1 : last]]
        return "".join([head, *middle, self.chunks[last].text[: end - self.starts[last]]])

    def replace(self, start: int, end: int, new: str) -> None:
        first, last = self._chunk_at(start), self._chunk_at(end)
        head = self.chunks[first].text[: start - self.starts[first]]
        self._put(first, last + 1, head + new + self.chunks[last].text[end - self.starts[last] :])

    def line_start(self, offset: int) -> int:
        index = self._chunk_at(offset)
        return self.starts[index] + self.chunks[index].text.rfind("\n", 0, offset - self.starts[index]) + 1

    def line_end(self, offset: int) -> int:
        """The offset of the line's "\\n", or the end of the text."""
        index = self._chunk_at(offset)
        found = self.chunks[index].text.find("\n", offset - self.starts[index])
        return len(self) if found < 0 else self.starts[index] + found

    def line_before(self, offset: int) -> str:
        return self.slice(self.line_start(offset), offset)

    def line_after(self, offset: int) -> str:
        return self.slice(offset, self.line_end(offset))

    def indent_at(self, offset: int) -> str:
        """Returns the blanks that the offset's line starts with."""
        index = self._chunk_at(offset)
        return _blanks(self.chunks[index].text, self.line_start(offset) - self.starts[index])[0]  # type: ignore[index]

    def past_indent(self, offset: int) -> int:
        """Moves an offset in a line's indentation to the end of that, and leaves any other as it is."""
        return max(offset, self.line_start(offset) + len(self.indent_at(offset)))

    def start_of_run(self, offset: int, belongs: Callable[[str], object], floor: int = 0) -> int:
        """Returns the start of the offset's line, or of the lines right above it that `belongs` accepts."""
        start = self.line_start(offset)
        while start > floor and belongs(self.line_before(start - 1)):
            start = self.line_start(start - 1)
        return start

    def line_offset(self, line: int) -> int:
        """Where a line starts; the end of the text for a line past it."""
        if line <= 0 or line >= self.line_count:
            return 0 if line <= 0 else len(self)
        index = bisect_left(self._first_lines, line) - 1
        rest = self.chunks[index].text.split("\n", line - self._first_lines[index])[-1]
        return self.starts[index + 1] - len(rest)

    def line_text(self, line: int) -> str:
        start = self.line_offset(line)
        return self.slice(start, self.line_end(start))

    def offset(self, line: int, column: int) -> int:
        start = self.line_offset(line)
        return min(start + max(0, column), self.line_end(start))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column."""
        offset = min(offset, len(self))
        index = self._chunk_at(offset)
        line = self._first_lines[index] + self.chunks[index].text.count("\n", 0, offset - self.starts[index])
        return line, offset - self.line_start(offset)

    def find_all(self, needle: str) -> list[int]:
        """Every offset of `needle`, which must lie within one line."""
        found = []
        for start, chunk in zip(self.starts, self.chunks, strict=False):
            at = chunk.text.find(needle)
            while at >= 0:
                found.append(start + at)
                at = chunk.text.find(needle, at + 1)
        return found


def common_length(a: Sequence[str], b: Sequence[str]) -> int:
    """Returns the length of the prefix that two texts, or two lists of lines, share."""
    low = 0
    high = min(len(a), len(b))
    while low < high:
        middle = (low + high + 1) // 2
        if a[low:middle] == b[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low

"""What the text around the cursor says. In a dialect that we do not know, it is all there is to go by."""

import re
from collections import Counter
from functools import cached_property

from mlir_lsp.source.buffer import TextBuffer
from mlir_lsp.source.diagnostics import Span

_ABOVE, _BELOW = 8_000, 3_000
_without_comments = re.compile(r"//.*").sub
_NAME = r"[A-Za-z_][\w$]*(?![\w$])"
_INSIDE = r"(?:[^<>\n-]|->|-(?!>))"
_BODY = rf"<(?:{_INSIDE}|<(?:{_INSIDE}|<{_INSIDE}*>)*>)*>"
_ops = re.compile(rf'(?:\n[ \t]*|= )"?({_NAME}\.[\w$.]+)(?![\w$.]|[ \t]*=|"[^(])')
_keys = re.compile(r"[{,]\s*([A-Za-z_][\w$.]*)(?=[ \t]*[=}])")
_words = re.compile(rf'(?<![\w$.%^@#!"-])({_NAME})(?![."])')
_clauses = re.compile(rf"\n[ \t]*({_NAME})(?=\(| =)")
_scalars = re.compile(r"[ (<x,](index|[su]?i[0-9]+|b?f[0-9]\w*)\b")
_shaped = re.compile(rf"((?:tensor|memref|vector){_BODY})")
_named = {sigil: re.compile(rf"({sigil}[A-Za-z_][\w$.-]*(?:{_BODY})?)") for sigil in "#!"}


class Nearby:
    """Each list has the nearest first, and nothing twice. The word at the cursor is left out."""

    def __init__(self, buffer: TextBuffer, word: Span) -> None:
        self._buffer, self._word = buffer, word

    @cached_property
    def _sides(self) -> tuple[str, str]:
        start, end = self._word
        above, below = self._buffer.slice(max(0, start - _ABOVE), start), self._buffer.slice(end, end + _BELOW)
        above = above.partition("\n")[2] if start > _ABOVE else above
        below = below.rpartition("\n")[0] if len(below) == _BELOW else below
        return _without_comments("", f"\n{above}"), _without_comments("", below)

    def _all(self, pattern: re.Pattern[str], marker: str = "") -> list[str]:
        """With a marker, from the lines that have it."""
        above, below = self._sides
        if marker:
            above, below = ("\n".join(line for line in side.split("\n") if marker in line) for side in self._sides)
        return [*reversed(pattern.findall(above)), *pattern.findall(below)]

    def _distinct(self, pattern: re.Pattern[str], marker: str = "") -> list[str]:
        return [*dict.fromkeys([*(self._all(pattern, marker) if marker else ()), *self._all(pattern)])]

    def ops(self) -> Counter[str]:
        return Counter(self._all(_ops))

    def keys(self, op_name: str) -> list[str]:
        """Of dictionaries, those of ops with this name first."""
        return self._distinct(_keys, op_name)

    def words(self, op_name: str) -> list[str]:
        """Those with no sigil and no dot, those in ops with this name first."""
        return self._distinct(_words, op_name)

    def clauses(self) -> list[str]:
        """The words that start a line on which an op goes on."""
        return self._distinct(_clauses)

    def scalar_types(self) -> list[str]:
        return self._distinct(_scalars)

    def shaped_types(self) -> list[str]:
        return self._distinct(_shaped)

    def literals(self, sigil: str) -> list[str]:
        """Aliases, and dialects' types or attributes with their bodies."""
        return self._distinct(_named[sigil])

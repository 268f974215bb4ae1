"""What is shown to a user: spans of text, diagnostics and edits."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

from mlir_lsp.source.buffer import common_length


class Span(NamedTuple):
    start: int
    end: int

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)


class TextEdit(NamedTuple):
    span: Span
    text: str


def apply_edits(text: str, edits: Iterable[TextEdit]) -> str:
    pieces = []
    at = 0
    for (start, end), new in sorted(edits, key=lambda edit: edit.span):
        pieces += [text[at:start], new]
        at = end
    return "".join([*pieces, text[at:]])


def difference(old: str, new: str) -> TextEdit:
    """Returns the smallest single edit that turns the old text into the new."""
    start = common_length(old, new)
    tail = common_length(old[start:][::-1], new[start:][::-1])
    return TextEdit(Span(start, len(old) - tail), new[start : len(new) - tail])


class Severity(IntEnum):
    """Numbered as in LSP."""

    ERROR = 1
    WARNING = 2
    INFORMATION = 3
    HINT = 4


class FilePlace(NamedTuple):
    """As a `loc(...)` gives it: counting from 1, with 0 for unknown."""

    name: str
    line: int
    column: int


class Note(NamedTuple):
    span: Span
    message: str
    #: Where in another file the note belongs, if that file can be found.
    elsewhere: FilePlace | None = None


@dataclass(frozen=True, slots=True)
class Diagnostic:
    code: str
    severity: Severity
    message: str
    span: Span
    notes: tuple[Note, ...] = ()
    #: The `ir.problems.Problem` and the node that it was found on, for fixes. Valid until the next edit.
    cause: tuple[Any, Any] | None = field(default=None, compare=False, repr=False)
    #: Where the op starts, which may be lines above the culprit.
    op_start: int | None = None

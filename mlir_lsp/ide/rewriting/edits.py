"""Edits that go by lines: deleting a statement, and turning one text into another."""

from difflib import SequenceMatcher
from itertools import accumulate

from mlir_lsp.source.buffer import TextBuffer, common_length
from mlir_lsp.source.diagnostics import Span, TextEdit

#: Comparing lines can be quadratic. Past this many, all that differs goes in one edit.
_MOST_COMPARED = 2_000


def removal(buffer: TextBuffer, span: Span) -> TextEdit:
    """Returns an edit that deletes the span, and its lines if they hold nothing else."""
    if buffer.line_before(span.start).strip():
        return TextEdit(span, "")
    line_end = buffer.line_end(span.end)
    if rest := buffer.line_after(span.end).lstrip():
        return TextEdit(Span(span.start, line_end - len(rest)), "")
    return TextEdit(Span(buffer.line_start(span.start), min(line_end + 1, len(buffer))), "")


def _lines(text: str) -> list[str]:
    *ended, last = text.split("\n")
    return [*(f"{line}\n" for line in ended), last]


def line_edits(old_text: str, new_text: str, offset: int) -> list[TextEdit]:
    """Returns the edits that turn the old text, which starts at `offset`, into the new one."""
    old = _lines(old_text)
    new = _lines(new_text)
    head = common_length(old, new)
    tail = common_length(old[head:][::-1], new[head:][::-1])
    starts = list(accumulate(map(len, old), initial=offset))[head:]
    old = old[head : len(old) - tail]
    new = new[head : len(new) - tail]
    if len(old) + len(new) > _MOST_COMPARED:
        return [TextEdit(Span(starts[0], starts[len(old)]), "".join(new))]
    return [
        TextEdit(Span(starts[start], starts[end]), "".join(new[new_start:new_end]))
        for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
    ]

"""Finds the braces that have no partner, by indentation, so that one such brace does not break the rest of the file.

Balanced text is never repaired: however it is indented, it is read as MLIR reads it.
"""

import re
from typing import NamedTuple

from mlir_lsp.source.buffer import Chunk, TextBuffer
from mlir_lsp.syntax.cursor import string_end

#: A quote without a partner is no string, so that it does not hide the braces after it.
STRING = r'"[^"\\\n]*(?:"|(?:\\.[^"\\\n]*)+")'
_HIDDEN = re.compile(rf"{STRING}|//[^\n]*")
_BRACE_OR_HIDDEN = re.compile(rf"[{{}}]|{_HIDDEN.pattern}")
_INDENT = re.compile(r"[ \t]*").match
_REST_IS_BLANK = re.compile(r"[ \t]*(?://|\n|\Z)").match
_STARTS_STATEMENT = re.compile(r'%[^\n=(){}]*=|[\w$]+\.[\w$.]+|"[\w$.]+"\(|\}|module\b').match
_STATEMENT_FOLLOWS = re.compile(r"[ \t]*(?:%[\w$.]+ =|[a-z_]+\.[a-z_]+ )").match
_LOOK_AROUND = 2000


class Repair(NamedTuple):
    """The braces of a text that have no partner."""

    #: Offsets of `}` to ignore.
    strays: frozenset[int] = frozenset()
    #: Offsets of `{` that nothing closes.
    unclosed: frozenset[int] = frozenset()

    def shifted(self, by: int) -> "Repair":
        return Repair(*(frozenset(offset + by for offset in offsets) for offsets in self))


class _Brace(NamedTuple):
    offset: int
    opens: bool
    indent: int
    #: Text follows an opener on its line, or comes before a closer.
    inline: bool
    #: Its indent says little: an opener is on a continuation line, or the body seems to go on after a closer.
    doubtful: bool


class _Notes:
    """What is cached about the braces in one chunk of the buffer."""

    def __init__(self, text: str) -> None:
        visible = _HIDDEN.sub("", text) if '"' in text or "//" in text else text
        self.balance = visible.count("{") - visible.count("}")
        self.next_indent: int | None = None
        self.unpaired: list[_Brace] = []


def find_repair(buffer: TextBuffer) -> Repair:
    balance = 0
    for chunk in buffer.chunks:
        chunk.notes = chunk.notes or _Notes(chunk.text)
        balance += chunk.notes.balance
    if not balance:
        return Repair()
    unpaired: list[_Brace] = []
    followers = [*(chunk.text for chunk in buffer.chunks[1:]), ""]
    for start, chunk, follower in zip(buffer.starts, buffer.chunks, followers, strict=False):
        for brace in _unpaired_in(chunk, _indent(follower, 0)):
            _push(unpaired, _Brace(start + brace[0], *brace[1:]))
    return _blame(unpaired, balance)


def open_quote(line: str) -> int:
    """Returns the offset of a string that the line leaves open, or the line's length if there is none."""
    at = line.find('"')
    while at >= 0 and (end := string_end(line, at)) >= 0:
        at = line.find('"', end)
    return len(line) if at < 0 else at


def _indent(text: str, line_start: int) -> int:
    """Returns the indentation of a line, or 0 if it is blank."""
    end = _INDENT(text, line_start).end()  # type: ignore[union-attr]
    return 0 if text[end : end + 1] in ("", "\n") else end - line_start


def _unpaired_in(chunk: Chunk, next_indent: int) -> list[_Brace]:
    """Returns the chunk's braces that do not pair up by indentation within it."""
    notes: _Notes = chunk.notes
    if notes.next_indent != next_indent:
        notes.next_indent = next_indent
        notes.unpaired = []
        text = chunk.text
        line_start = 0
        line_end = -1
        indent = 0
        for found in _BRACE_OR_HIDDEN.finditer(text):
            at = found.start()
            if text[at] not in "{}":
                continue
            if at > line_end:
                line_start = text.rfind("\n", 0, at) + 1
                line_end = text.find("\n", at) % (len(text) + 1)
                indent = _indent(text, line_start)
            if text[at] == "{":
                continues = not _STARTS_STATEMENT(text, line_start + indent, line_start + _LOOK_AROUND)
                brace = _Brace(at, True, indent, not _REST_IS_BLANK(text, at + 1), continues)
            else:
                below = _indent(text, line_end + 1) if line_end + 1 < len(text) else next_indent
                inline = at > line_start + indent
                goes_on = _STATEMENT_FOLLOWS(text, at + 1) or (below > indent and _REST_IS_BLANK(text, at + 1))
                brace = _Brace(at, False, indent, inline, not inline and bool(goes_on))
            _push(notes.unpaired, brace)
    return notes.unpaired


def _pair(opener: _Brace, closer: _Brace) -> bool:
    """Whether the layout shows that two braces belong together."""
    if closer.inline:
        return opener.inline
    aligned = closer.indent == opener.indent or (
        closer.indent < opener.indent and opener.doubtful and not opener.inline
    )
    return aligned and not closer.doubtful


def _push(unpaired: list[_Brace], brace: _Brace) -> None:
    if not brace.opens and unpaired and unpaired[-1].opens and _pair(unpaired[-1], brace):
        unpaired.pop()
    else:
        unpaired.append(brace)


def _blame(braces: list[_Brace], balance: int) -> Repair:
    """Chooses the culprits among the unpaired braces. `balance` is the count of `{` less that of `}`."""
    strays: set[int] = set()
    unclosed: set[int] = set()
    stack: list[_Brace] = []
    for index, brace in enumerate(braces):
        if brace.opens:
            stack.append(brace)
        elif not stack or (balance < 0 and _has_better_closer(stack[-1], braces, index)):
            strays.add(brace.offset)
            balance += 1
        else:
            reach = range(min(balance + 1, len(stack), _LOOK_AROUND))
            skipped = next((depth for depth in reach if _pair(stack[-1 - depth], brace)), 0)
            unclosed.update(stack.pop().offset for _ in range(skipped))
            balance -= skipped
            stack.pop()
    return Repair(frozenset(strays), frozenset(unclosed.union(brace.offset for brace in stack)))


def _has_better_closer(opener: _Brace, braces: list[_Brace], index: int) -> bool:
    if _pair(opener, braces[index]):
        return False
    depth = 0
    for later in braces[index + 1 : index + _LOOK_AROUND]:
        if not later.opens and not depth:
            return _pair(opener, later)
        depth += 1 if later.opens else -1
    return False

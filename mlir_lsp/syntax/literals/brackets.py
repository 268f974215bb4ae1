"""Finds where a bracketed group ends, without understanding what is in it."""

import re

from mlir_lsp.syntax.cursor import Cursor, ParseError

CLOSERS = {"<": ">", "(": ")", "[": "]", "{": "}"}

_next_mark = re.compile(r'[<>()\[\]{}"]').search
#: One level of a type may take several brackets.
_MAX_OPEN = 1024


def skip(cursor: Cursor) -> int:
    """Steps over the group that opens at the cursor, and returns its end. Strings and `->` close nothing."""
    text = cursor.text
    opened = [cursor.pos]
    at = cursor.pos + 1
    try:
        while opened:
            found = _next_mark(text, at)
            if not found:
                at = len(text)
                raise _unbalanced(text, opened[-1], "is never closed")
            mark = found[0]
            at = found.end()
            if mark == '"':
                cursor.pos = at - 1
                cursor.string()
                at = cursor.end
            elif mark in CLOSERS:
                opened.append(at - 1)
                if len(opened) > _MAX_OPEN:
                    raise ParseError("these brackets are nested too deeply", at - 1, at, "too-deep")
            elif mark != ">" or text[at - 2] != "-":
                if mark != CLOSERS[text[opened[-1]]]:
                    raise _unbalanced(text, opened[-1], f"is closed by '{mark}'")
                opened.pop()
    finally:
        # Even if the end is found, the group's contents may then fail with an error far before it.
        cursor.gave_up_at = max(cursor.gave_up_at, at)
    cursor.seek(at)
    return at


def _unbalanced(text: str, opener: int, problem: str) -> ParseError:
    return ParseError(f"unbalanced '{text[opener]}': it {problem}", opener, opener + 1)

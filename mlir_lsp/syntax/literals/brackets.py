"""Finds where a bracketed group ends, without understanding what is in it."""

import re

from mlir_lsp.syntax.cursor import ParseError, string_end

CLOSERS = {"<": ">", "(": ")", "[": "]", "{": "}"}

_next_mark = re.compile(r'[<>()\[\]{}"]').search
#: One level of a type may take several brackets.
_MAX_OPEN = 1024


def group_end(text: str, start: int) -> int:
    """The offset after the group that opens at `start`. Strings are skipped, and `->` closes nothing."""
    opened = [start]
    at = start + 1
    while opened:
        found = _next_mark(text, at)
        if not found:
            raise _unbalanced(text, opened[-1], "is never closed")
        mark, at = found[0], found.end()
        if mark == '"':
            at = string_end(text, at - 1)
            if at < 0:
                raise ParseError("this string has no closing '\"'", *found.span())
        elif mark in CLOSERS:
            opened.append(at - 1)
            if len(opened) > _MAX_OPEN:
                raise ParseError("these brackets are nested too deeply", at - 1, at, "too-deep")
        elif mark == ">" and text[at - 2] == "-":
            continue
        elif mark == CLOSERS[text[opened[-1]]]:
            opened.pop()
        else:
            raise _unbalanced(text, opened[-1], f"is closed by '{mark}'")
    return at


def _unbalanced(text: str, opener: int, problem: str) -> ParseError:
    return ParseError(f"unbalanced '{text[opener]}': it {problem}", opener, opener + 1)

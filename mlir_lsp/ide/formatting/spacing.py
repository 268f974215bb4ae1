"""The white space between the tokens of one statement."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mlir_lsp.syntax.braces import STRING
from mlir_lsp.syntax.cursor import BARE_NAME, SUFFIX, TRIVIA, Cursor, ParseError
from mlir_lsp.syntax.literals import brackets

#: What is in the angle brackets after a `body` is not ours to change: to MLIR a dialect's may be plain text, and the
#: columns of a matrix are often lined up.
_token = re.compile(
    rf"{TRIVIA}(?P<token>(?P<body>[#!]{SUFFIX}|dense|sparse)(?=<)|[%^#!]{SUFFIX}|{STRING}|{BARE_NAME}|[0-9]+|->|::|[<>=]=|.)",
    re.DOTALL,
).match
_line_breaks = re.compile(rf"{STRING}|(?P<blanks>(?=[ \t]*(?:\n|//)){TRIVIA})|[ \t]+").finditer
#: What MLIR's printer spaces in a way of its own, and on purpose. Written just so, it stays.
_as_printed = re.compile(
    r"(?:linalg\.map|linalg\.reduce) \{ [\w.]+(?: \{[^{}\n]*\})? \}"
    r"|(?:elementwise kind|\) size_hint|\[map_idx)=\S"
    r"|fastmath<[a-z,]+>|\]\{ [A-Z_]+\}|num_teams\( to"
).finditer
#: These list arguments as `%a : i32`, unlike the signature that they follow.
_ATTRIBUTIONS = ("workgroup", "private")
_OPENERS, _CLOSERS = frozenset("([{"), frozenset(")]}")
_SPACED = frozenset(("=", "->", "=="))
_SAME_DIGITS = str.maketrans("123456789", "0" * 9)
_LONGEST_CACHED = 1_000


class Gap(NamedTuple):
    start: int
    end: int
    #: None for one that holds a line break.
    wanted: str | None


def gaps_in(text: str, is_signature: bool = False) -> tuple[Gap, ...]:
    """Those that are wrong or hold a line break. In a signature, a value's type follows it as in `%a: i32`."""
    if len(text) > _LONGEST_CACHED:
        return tuple(sorted(_gaps(text, is_signature)))
    # Most lines of a large file differ only in their numbers.
    return _cached_gaps(text.translate(_SAME_DIGITS), is_signature)


@lru_cache(4096)
def _cached_gaps(text: str, is_signature: bool) -> tuple[Gap, ...]:
    return tuple(sorted(_gaps(text, is_signature)))


def token_spans(text: str) -> Iterator[tuple[int, int]]:
    """A dialect's type or attribute is one token, and so is a dense literal."""
    at = 0
    while found := _token(text, at):
        at = found.end()
        if found["body"]:
            try:
                at = brackets.skip(Cursor(text, at))
            except ParseError:
                at = len(text)
        yield found.start("token"), at


def _gaps(text: str, is_signature: bool) -> Iterator[Gap]:
    spans, depth = list(token_spans(text)), 0
    words = ["", *(text[start : min(end, start + 8)] for start, end in spans), ""]
    kept = {at for found in _as_printed(text) for at in range(found.start() + 1, found.end())}
    for index, token in enumerate(spans):
        if words[index + 1].startswith(("dense<", "sparse<")):
            # Its lines move with the statement.
            yield from (Gap(*found.span(), None) for found in _line_breaks(text, *token) if found["blanks"])
    for index in range(1, len(spans)):
        start, end = spans[index - 1][1], spans[index][0]
        earlier, left, right, later = words[index - 1 : index + 3]
        # Only the start of a long token is at hand.
        left = ">" if text[start - 1] == ">" and left != "->" else left
        depth = max(0, depth + (left in _OPENERS) - (left in _CLOSERS))
        old = text[start:end]
        if "\n" in old:
            yield Gap(start, end, None)
            continue
        if start in kept:
            continue
        is_signature &= not (right == "(" and text[spans[index - 1][0] : start] in _ATTRIBUTIONS and not depth)
        if right == ":":
            spaced = _before_colon(left, later, depth > 0, is_signature)
        elif left == ":":
            spaced = None if right == ":" or _is_tight_colon(earlier, right) else True
        else:
            # The brace of a region ends the text. Others may be part of a keyword's syntax, as in `ops{[...]}`.
            spaced = None if right == "{" and later and _is_word(left) else _between(left, right)
        wanted = " " if (old if spaced is None else spaced) else ""
        if wanted != old:
            yield Gap(start, end, wanted)


def _is_word(token: str) -> bool:
    return token[:1].isalpha() or token[:1] == "_"


def _is_tight_colon(left: str, right: str) -> bool:
    """As in `%0:2` and `loc("f":1:2 to :9)`."""
    return right.isdigit() and (left == "to" or not _is_word(left))


def _before_colon(left: str, right: str, is_in_brackets: bool, is_signature: bool) -> bool | None:
    if not right:
        return False
    if _is_word(left) or left in _OPENERS or left == ":" or right[0] == "^" or _is_tight_colon(left, right):
        return None
    if left[0] == "%" and is_in_brackets:
        return False if is_signature else None
    return True


def _between(left: str, right: str) -> bool | None:
    """Whether a space belongs there. None where ops differ, so the author decides."""
    if left in _OPENERS or right in _CLOSERS or right == ",":
        return False
    if left == "," or left in _SPACED or (right in _SPACED and left not in ("<", "=")):
        return None if right == "=" == left else True
    if (right == "{" and left != "<") or (left in _CLOSERS and _is_word(right) and right[0] != "x"):
        return True
    return None

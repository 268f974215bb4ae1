"""Reads tokens from text. White space and comments are skipped after each token, so `pos` is always on one."""

import re
from collections.abc import Callable, Container, Iterable
from typing import NoReturn, TypeVar

from mlir_lsp.ir.problems import At, ExpectedOneOf, ExpectedToken, Problem, Reason, Why

T = TypeVar("T")

#: White space and comments. The test for `/` spares most tokens the cost of starting a repeated group.
_SKIPPED = r"[ \t\n\r\0]*(?:(?=/)(?://[^\n]*(?![^\n])[ \t\n\r\0]*)*|)"
#: White space and comments within a pattern. It never matches only part of them, so no match is found in a comment.
TRIVIA = rf"{_SKIPPED}(?![ \t\n\r\0]|//)"
BARE_NAME = r"[A-Za-z_][A-Za-z0-9_$.]*"
#: What may follow `%`, `^`, `#` or `!`.
SUFFIX = r"(?:[0-9]+|[A-Za-z_$.\-][A-Za-z0-9_$.\-]*)"
#: A use of a value, such as `%x` or `%pair#1`.
VALUE = rf"%{SUFFIX}(?:#\d+)?"


def token(pattern: str) -> Callable[[str, int], re.Match[str] | None]:
    """Compiles a matcher for `Cursor.match`. Group 1 is the token, and the match ends where the next token starts."""
    return re.compile(f"({pattern}){_SKIPPED}").match


_skip_trivia = re.compile(_SKIPPED).match
_keyword = token(BARE_NAME)
_integer = token(r"(?:-\s*)?(?:0x[0-9a-fA-F]+|[0-9]+(?![0-9.]))")
_any_token = re.compile(r'[%^#!@]?[A-Za-z0-9_$.]+|"[^"\n]{0,60}"?|->|.|\Z', re.DOTALL).match
_ESCAPE = re.compile(rb'\\(?:([0-9a-fA-F]{2})|([nt"\\])|)')
_ESCAPED = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}
_SPACE_STARTS = frozenset(" \t\n\r\0/")
_LONGEST_INTEGER = 4000


class ParseError(Exception):
    """An error in the text at `start:end`. `found` describes the token there, if the message should name it."""

    def __init__(
        self, complaint: str, start: int, end: int, code: str = "syntax", reason: Reason | None = None, found: str = ""
    ) -> None:
        super().__init__(f"{complaint}, found {found}" if found else complaint)
        self.complaint = complaint
        self.start = start
        self.end = end
        self.code = code
        self.reason = reason

    def problem(self, start: int, end: int) -> Problem:
        """Returns the error as a problem at these offsets from its node's start."""
        return Problem(self.code, str(self), At("range", (start, end)), reason=self.reason)


class Unreadable(Exception):
    """Raised for text that may be valid, but whose syntax we do not know. The op becomes opaque, with no error."""


class Cursor:
    """A position in a text, with methods that read tokens there.

    `at` and `peek` only look. `accept` and `optional_*` consume what they find. The others raise ParseError if it is
    not there.
    """

    def __init__(self, text: str, pos: int = 0) -> None:
        self.text = text
        #: Where the next token starts, and where the last one ended.
        self.pos = pos
        self.end = pos
        #: The furthest offset that a scan reached. It may be far beyond an error, which an edit up to here may change.
        self.gave_up_at = 0
        self.seek(pos)

    def seek(self, end: int) -> None:
        """Moves to the first token at or after `end`, which becomes the end of the last token."""
        self.end = end
        text = self.text
        try:
            end += text[end] == " "
            self.pos = _skip_trivia(text, end).end() if text[end] in _SPACE_STARTS else end  # type: ignore[union-attr]
        except IndexError:
            self.pos = end

    def match(self, matcher: Callable[[str, int], re.Match[str] | None]) -> re.Match[str] | None:
        found = matcher(self.text, self.pos)
        if found:
            self.end = found.end(1)
            self.pos = found.end()
        return found

    def peek(self) -> str:
        """Returns the next token's first character, or "" at the end."""
        return self.text[self.pos : self.pos + 1]

    def at(self, punctuation: str) -> bool:
        return self.text.startswith(punctuation, self.pos)

    def accept(self, punctuation: str) -> bool:
        if self.text.startswith(punctuation, self.pos):
            self.seek(self.pos + len(punctuation))
            return True
        return False

    def expect(self, punctuation: str, purpose: str = "") -> None:
        if not self.text.startswith(punctuation, self.pos):
            self.expected(f"'{punctuation}' {purpose}".rstrip(), punctuation)
        self.seek(self.pos + len(punctuation))

    def peek_keyword(self) -> str | None:
        found = _keyword(self.text, self.pos)
        return found[1] if found else None

    def accept_keyword(self, word: str) -> bool:
        if not self.text.startswith(word, self.pos) or self.peek_keyword() != word:
            return False
        self.seek(self.pos + len(word))
        return True

    def expect_keyword(self, word: str, purpose: str = "") -> None:
        if not self.accept_keyword(word):
            self.expected(f"'{word}' {purpose}".rstrip(), word)

    def optional_keyword(self, allowed: Container[str] | None = None) -> str | None:
        word = self.peek_keyword()
        if word is None or (allowed is not None and word not in allowed):
            return None
        self.seek(self.pos + len(word))
        return word

    def keyword(self) -> str:
        return self.optional_keyword() or self.expected("a keyword")

    def optional_integer(self) -> int | None:
        found = self.match(_integer)
        if not found:
            return None
        digits = found[1].lstrip("- \t\n")
        if len(digits) > _LONGEST_INTEGER:
            self.fail("this integer is too large", found.start())
        value = int(digits, 16 if "x" in digits else 10)
        return -value if found[1][0] == "-" else value

    def integer(self) -> int:
        value = self.optional_integer()
        return self.expected("an integer") if value is None else value

    def optional_string(self) -> str | None:
        if not self.at('"'):
            return None
        start = self.pos
        end = string_end(self.text, start)
        if end < 0:
            line_end = self.text.find("\n", start)
            self.fail("this string has no closing '\"'", start, line_end if line_end >= 0 else len(self.text))
        self.seek(end)
        body = self.text[start + 1 : end - 1]
        return self._unescape(body, start) if "\\" in body else body

    def string(self) -> str:
        value = self.optional_string()
        return self.expected("a string") if value is None else value

    def _unescape(self, body: str, start: int) -> str:
        def replace(escape: re.Match[bytes]) -> bytes:
            if escape[1]:
                return bytes([int(escape[1], 16)])
            return _ESCAPED[escape[2]] if escape[2] else self.fail("unknown escape in string literal", start)

        return _ESCAPE.sub(replace, body.encode(errors="surrogatepass")).decode(errors="surrogateescape")

    def symbol_name(self) -> str:
        """Reads `@name` or `@"name"`, and returns the name alone."""
        if not self.at("@"):
            self.expected("a symbol such as @name", Why.EXPECTED_SYMBOL)
        self.pos += 1
        name = self.optional_string() if self.at('"') else self.optional_keyword()
        if name is None:
            self.fail("a symbol name starts with a letter or '_', or is quoted", self.pos - 1, self.pos)
        return name

    def separated(self, item: Callable[[], T]) -> list[T]:
        """Reads one or more items, with commas between."""
        items = [item()]
        while self.accept(","):
            items.append(item())
        return items

    def enclosed(self, brackets: str, item: Callable[[], T]) -> T:
        """Parses one item between a pair of brackets such as "()"."""
        self.expect(brackets[0])
        found = item()
        self.expect(brackets[1])
        return found

    def delimited(self, brackets: str, item: Callable[[], T]) -> list[T]:
        """Reads any number of items between a pair of brackets such as "()"."""
        self.expect(brackets[0])
        if self.accept(brackets[1]):
            return []
        items = self.separated(item)
        if not self.accept(brackets[1]):
            self.expected(f"',' or '{brackets[1]}'", ",")
        return items

    def optional_delimited(self, brackets: str, item: Callable[[], T]) -> list[T]:
        return self.delimited(brackets, item) if self.at(brackets[0]) else []

    def token_end(self, start: int) -> int:
        return _any_token(self.text, start).end()  # type: ignore[union-attr]

    def expected(self, what: str, wanted: Reason | str | None = None) -> NoReturn:
        """Fails at the next token. A string for `wanted` is the token that could stand there."""
        end = self.token_end(self.pos)
        found = f"'{self.text[self.pos : end][:60]}'" if end > self.pos else "the end of the text"
        reason = ExpectedToken(wanted) if isinstance(wanted, str) else wanted
        raise ParseError(f"expected {what}", self.pos, end, reason=reason, found=found)

    def not_one_of(self, complaint: str, keywords: Iterable[str], start: int) -> NoReturn:
        """Fails at the keyword that was read from `start`. The message ends in the list of those allowed."""
        reason = ExpectedOneOf(tuple(keywords))
        self.fail(f"{complaint} expected one of {', '.join(reason.keywords)}", start, reason=reason)

    def fail(
        self,
        message: str,
        start: int | None = None,
        end: int | None = None,
        code: str = "syntax",
        reason: Reason | None = None,
    ) -> NoReturn:
        """Raises ParseError at the next token or, given `start`, at everything read since then."""
        if start is None:
            start = self.pos
        if end is None:
            end = self.end if self.end > start else self.token_end(start)
        raise ParseError(message, start, end, code, reason)


def string_end(text: str, start: int) -> int:
    """Returns the offset after the string that opens at `start`, or -1. A regex would crawl on 20 MB strings."""
    at = start
    while (at := text.find('"', at + 1)) >= 0:
        before = at - 1
        while text[before] == "\\":
            before -= 1
        if (at - before) % 2:
            return at + 1 if text.find("\n", start, at) < 0 else -1
    return -1

"""The op that is being typed, and how far through its syntax the cursor is. Its text need not parse."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from mlir_lsp.ide.forms import Kind, Piece, form_of
from mlir_lsp.ide.tokens import own_spans
from mlir_lsp.ir.operation import Operation, Status
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.braces import STRING
from mlir_lsp.syntax.cursor import BARE_NAME, SUFFIX
from mlir_lsp.syntax.directives import ALIAS
from mlir_lsp.syntax.recovery import looks_like_region
from mlir_lsp.verify.places import Places

#: How much of an op is read, on either side of the cursor.
_MOST_READ = 4_000
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_FIRST_CHARACTERS = {"operand": "%", "binding": "%", "successor": "^", "symbol": "@", "region": "{", "dictionary": "{"}
_head = re.compile(rf"(?:%[^=\n]*=\s*)?(?:({STRING})|{BARE_NAME})|[#!]{SUFFIX}\s*=").match
_words = re.compile(rf"//.*|(->|[<>]=|::|@?{STRING}|[%^#!@]{SUFFIX}(?:#[0-9]+)?|[\w$.]+|\S)").finditer
_starts_with_result = re.compile(rf'\{{(?:[ \t]*\n\s*[%"]|\s*%{SUFFIX}\s*=)').match
#: A line up to its comment. A string that is not closed takes the rest of the line.
_code = re.compile(r'(?:[^"/]+|"(?:[^"\\]|\\.)*"?|/(?!/))*').match


class Progress(NamedTuple):
    """Indices into the statement's form."""

    #: The piece that the last word belongs to.
    current: int | None
    #: Those that the next word may belong to, in order.
    expected: list[int]
    #: How many items of the current piece are behind the cursor.
    items: int
    #: The names of the values that stand in each piece.
    values: dict[int, list[str]]


@dataclass(frozen=True)
class Statement:
    op: Operation
    is_generic: bool
    #: The words and punctuation between the op's name and the cursor. A region is `{`, `}`.
    words: list[str]
    #: From the cursor to the op's end, or to its next region.
    rest: str
    #: The cursor starts a line, which may go on with this op or begin another.
    may_be_over: bool = False

    @cached_property
    def opened(self) -> list[int]:
        """The indices in `words` of the brackets that are still open, outermost first."""
        opened: list[int] = []
        for index, word in enumerate(self.words):
            if word in _CLOSERS:
                opened.append(index)
            elif opened and word == _CLOSERS[self.words[opened[-1]]]:
                opened.pop()
        return opened

    @property
    def bracket(self) -> str:
        return self.words[self.opened[-1]] if self.opened else ""

    @property
    def opener(self) -> str:
        """The word before the innermost open bracket."""
        return self.word_before(self.opened[-1]) if self.opened else ""

    @property
    def inside(self) -> list[str]:
        """The words after the innermost open bracket, of which there must be one."""
        return self.words[self.opened[-1] + 1 :]

    @property
    def last(self) -> str:
        return self.word_before(len(self.words))

    def word_before(self, index: int) -> str:
        return self.words[index - 1] if index > 0 else ""

    @property
    def form(self) -> Sequence[Piece]:
        return form_of(self.op.definition, self.is_generic) or ()

    @cached_property
    def progress(self) -> Progress:
        return _progress(self.words, self.form)

    @property
    def expected(self) -> list[Piece]:
        form = self.form
        return [form[index] for index in self.progress.expected]

    def expects(self, *kinds: Kind) -> Piece | None:
        """Returns the first piece of one of these kinds that the next word may belong to."""
        return next((piece for piece in self.expected if piece.kind in kinds), None)


def statement_at(places: Places, offset: int) -> Statement | None:
    """None between ops, and up to the end of an op's name."""
    last, starts_line = _end_of_code(places, offset)
    # A region that nothing closes ends with its last op, so the offset past that op is in neither.
    node = places.node_at(last - (places.text(Span(last - 1, last)) != "}")) if last > places.part.start else None
    if node is None:
        return None
    # The parser takes a dictionary that is not finished for a region.
    if (holder := node.parent_op) and not holder.source.is_parsed and (found := _read(holder, places, offset)):
        return found
    if not isinstance(node, Operation):
        return None
    op = _continued(node, places)
    found = _read(op, places, offset)
    if found is None or not starts_line or (op.is_read and places.span(op).end > offset):
        return found
    if _column(offset, places) <= _column(places.start(op), places) and found.bracket != "{":
        return None
    return replace(found, may_be_over=not found.opened and found.last not in (",", ":", "=", "->"))


def _end_of_code(places: Places, offset: int) -> tuple[int, bool]:
    """Of the last token before the offset, and whether that is on an earlier line."""
    start = max(places.part.start, offset - _MOST_READ)
    text = places.text(Span(start, offset))
    end = len(text)
    while end > 0:
        line = text.rfind("\n", 0, end) + 1
        if code := _code(text, line, end)[0].rstrip():  # type: ignore[index]
            return start + line + len(code), end < len(text)
        end = line - 1
    return places.part.start, True


def _column(offset: int, places: Places) -> int:
    """How far the offset's line is indented."""
    part = places.part
    start = part.start + part.buffer.line_start(offset - part.start)
    lead = places.text(Span(start, min(offset, start + 400)))
    return len(lead) - len(lead.lstrip(" \t"))


def _continued(op: Operation, places: Places) -> Operation:
    """A clause on a line of its own is read as a broken op, while the op above it is whole without it."""
    if op.source.status is not Status.BROKEN or op.definition.known or op.results or "." in op.name or not op.parent:
        return op
    start = places.start(op)
    last, starts_line = _end_of_code(places, start)
    above = places.node_at(last)
    if not starts_line or not isinstance(above, Operation) or above is op or above.parent is not op.parent:
        return op
    return above if _column(start, places) > _column(places.start(above), places) else op


def _read(op: Operation, places: Places, offset: int) -> Statement | None:
    """None if the offset is in a region of it."""
    spans = list(own_spans(op, places))
    before = [span for span in spans if span.start <= offset]
    if len(before) > 1 and places.text(Span(before[-1].start - 1, before[-1].start)) != "}":
        # That region has no end, so it may be none.
        before.pop()
    if not before:
        return None
    rest = places.text(Span(offset, max(offset, min(before[-1].end, offset + _MOST_READ))))
    before[-1] = Span(before[-1].start, offset)
    if sum(end - start for start, end in before) > _MOST_READ:
        return None
    text = "{}".join(map(places.text, before))
    head = _head(text)
    if head is None:
        return None
    tokens = [token for token in _words(text, head.end()) if token[1]]
    statement = Statement(op, bool(head[1]), [token[1] for token in tokens], rest)
    brace = next((index for index in statement.opened if statement.words[index] == "{"), None)
    if brace is not None and _opens_region(
        replace(statement, words=statement.words[:brace]), text[tokens[brace].start() :]
    ):
        return None
    return statement


def _opens_region(before: Statement, text: str) -> bool:
    """`text` runs from a brace to the cursor."""
    definition = before.op.definition
    if before.is_generic:
        return before.bracket == "("
    if before.opened or before.last in ("attributes", "=") or definition is ALIAS:
        return False
    if definition.known and not definition.regions:
        return False
    if looks_like_region(f"{text}%", 0) or _starts_with_result(text):
        return True
    if before.form:
        return bool(before.expects("region")) and not (before.expected[0].kind == "dictionary" or "=" in text)
    return "\n" in text and not text[1:].strip()


def _progress(words: Sequence[str], form: Sequence[Piece]) -> Progress:
    """A word that fits nothing is taken as more of the current piece, so a slip does not lose the place."""
    inner, values = list[str](), dict[int, list[str]]()
    current, items, continues = -1, 0, False
    for word in words if form else ():
        found = None if inner or continues else _piece_for(word, form, current)
        if found is not None:
            current, items = found, 0
        if inner and word == _CLOSERS[inner[-1]]:
            inner.pop()
        elif word in _CLOSERS and (found is None or form[found].kind != "literal"):
            inner.append(word)
        elif word[0] == "%" and not inner:
            values.setdefault(current, []).append(word)
        is_listing = found is None and not inner and current >= 0 and form[current].is_list
        continues = is_listing and word in (",", "=", ":") and (word == "," or form[current].kind != "operand")
        items += is_listing and word == ","
    if current < 0:
        return Progress(None, [] if inner else list(_reachable(form, 0)), 0, values)
    if inner or continues:
        return Progress(current, [current], items, values)
    return Progress(current, list(_reachable(form, current + 1)), 0, values)


def _reachable(form: Sequence[Piece], index: int) -> Iterator[int]:
    while index < len(form):
        yield index
        piece = form[index]
        if not (piece.group or piece.is_list or piece.kind == "dictionary" or _may_be_empty(piece)):
            return
        index += piece.group or 1


def _may_be_empty(piece: Piece) -> bool:
    return piece.kind == "custom" and not piece.example


def _piece_for(word: str, form: Sequence[Piece], current: int) -> int | None:
    reachable = list(_reachable(form, current + 1))
    # Clauses may come in any order.
    clauses = [index for index, piece in enumerate(form) if piece.group] if word.isidentifier() else []
    for index in reachable + clauses:
        if form[index].kind == "literal" and form[index].name == word:
            return index
    return next((index for index in reachable if _may_start(word, form[index])), None)


def _may_start(word: str, piece: Piece) -> bool:
    if piece.kind in _FIRST_CHARACTERS:
        return word[0] == _FIRST_CHARACTERS[piece.kind]
    if piece.kind == "literal" or word in (",", ":", "=", "->", ")", "]", "{"):
        return False
    if piece.kind == "type":
        return word[0].isalpha() or word[0] in "!(<"
    if piece.choices:
        return word[0].isalpha() or word[0] == '"'
    return piece.kind == "custom" or word[0] not in "%^"

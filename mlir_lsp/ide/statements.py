"""The op that is being typed, and how far through its syntax the cursor is. Its text need not parse."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlir_lsp.ide.forms import Piece, form_of
from mlir_lsp.ide.tokens import own_spans
from mlir_lsp.ir.operation import Operation
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.braces import STRING
from mlir_lsp.syntax.cursor import BARE_NAME, SUFFIX
from mlir_lsp.workspace.places import Places

#: How much of an op is read, on either side of the cursor.
_MOST_READ = 4_000
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_FIRST_CHARACTERS = {"operand": "%", "successor": "^", "symbol": "@", "region": "{"}
_head = re.compile(rf"(?:%[^=\n]*=\s*)?(?:({STRING})|{BARE_NAME})|[#!]{SUFFIX}\s*=").match
_words = re.compile(rf"//.*|(->|>=|::|@?{STRING}|[%^#!@]{SUFFIX}(?:#[0-9]+)?|[\w$.]+|\S)").findall


class Statement(NamedTuple):
    op: Operation
    is_generic: bool
    #: The words and punctuation between the op's name and the cursor. A region is `{`, `}`.
    words: list[str]
    #: The indices in `words` of the brackets that are still open, outermost first.
    opened: list[int]
    #: From the cursor to the op's end, or to its next region.
    rest: str

    @property
    def bracket(self) -> str:
        return self.words[self.opened[-1]] if self.opened else ""

    @property
    def form(self) -> Sequence[Piece]:
        return form_of(self.op.definition, self.is_generic) or ()


def statement_at(places: Places, offset: int) -> Statement | None:
    """None between ops, and up to the end of an op's name."""
    line = places.text(Span(max(places.part.start, offset - _MOST_READ), offset)).rpartition("\n")[2]
    op = places.node_at(offset - (len(line) - len(line.rstrip())) if line.strip() else offset)
    if not isinstance(op, Operation):
        return None
    spans = list(own_spans(op, places))
    before = [Span(start, min(end, offset)) for start, end in spans if start <= offset]
    if not before or before[-1].end < offset - len(line) or sum(end - start for start, end in before) > _MOST_READ:
        return None
    # Just inside a region that has no block yet.
    if len(before) < len(spans) and offset > before[-1].end:
        return None
    text = "{}".join(map(places.text, before))
    head = _head(text)
    if head is None:
        return None
    words = list(filter(None, _words(text, head.end())))
    rest = places.text(Span(offset, max(offset, min(spans[len(before) - 1].end, offset + _MOST_READ))))
    return Statement(op, bool(head[1]), words, _open_brackets(words), rest)


def _open_brackets(words: Sequence[str]) -> list[int]:
    opened: list[int] = []
    for index, word in enumerate(words):
        if word in _CLOSERS:
            opened.append(index)
        elif opened and word == _CLOSERS[words[opened[-1]]]:
            opened.pop()
    return opened


class Progress(NamedTuple):
    """Indices into the statement's form."""

    #: The piece that the last word belongs to.
    current: int | None
    #: Those that the next word may belong to, in order.
    expected: list[int]
    #: How many items of the current piece are behind the cursor.
    items: int


def progress_of(statement: Statement) -> Progress:
    """A word that fits nothing is taken as more of the current piece, so a slip does not lose the place."""
    form, inner = statement.form, list[str]()
    current, items, continues = -1, 0, False
    for word in statement.words:
        found = None if inner or continues else _piece_for(word, form, current)
        if found is not None:
            current, items = found, 0
        if inner and word == _CLOSERS[inner[-1]]:
            inner.pop()
        elif word in _CLOSERS and (found is None or form[found].kind != "literal"):
            inner.append(word)
        continues = found is None and not inner and word == "," and current >= 0 and form[current].is_list
        items += continues
    if current < 0:
        return Progress(None, [] if inner else list(_reachable(form, 0)), 0)
    if inner or continues:
        return Progress(current, [current], items)
    return Progress(current, list(_reachable(form, current + 1)), 0)


def _reachable(form: Sequence[Piece], index: int) -> Iterator[int]:
    while index < len(form):
        yield index
        piece = form[index]
        if not (piece.group or piece.is_list or piece.kind == "custom"):
            return
        index += piece.group or 1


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
    if piece.kind == "literal" or word in (",", ":", "=", "->", ")", "]"):
        return False
    if piece.kind == "type":
        return word[0].isalpha() or word[0] in "!(<"
    return piece.kind == "custom" or word[0] not in "%^"

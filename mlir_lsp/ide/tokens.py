"""The names in a statement's text. This needs no parse, so it serves opaque and broken ops too."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.braces import STRING
from mlir_lsp.syntax.cursor import BARE_NAME, SUFFIX, Cursor, ParseError
from mlir_lsp.verify.places import Places

NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.-"
_SYMBOL = rf"(?:{BARE_NAME}|{STRING})"
_scan = re.compile(
    rf"(?P<name>[%^#!]{SUFFIX})(?P<number>#[0-9]+)?|(?P<nested>::\s*)?(?P<symbol>@{_SYMBOL})"
    rf'|sym_name"?[ \t]*=[ \t]*(?P<declared>{STRING})|(?!"sym_name"){STRING}|//[^\n]*'
).finditer
#: Finds comments, locations, values and labels. Strings are matched whole, so that nothing is found inside them.
TOKEN = re.compile(rf"{STRING}|(?P<comment>//[^\n]*)|(?P<name>%{SUFFIX}(?:#\d+)?|\^{SUFFIX})|(?P<location>\bloc\()")


class Token(NamedTuple):
    #: One of `%^#!@`. The string in `sym_name = "f"` counts as `@f`.
    sigil: str
    #: With its sigil, without the `#1` of `%a#1`, and without a symbol's quotes and escapes.
    name: str
    span: Span
    #: The 1 of `%a#1`, as written.
    number: str = ""
    #: The `("a", "b")` of the `@b` in `@a::@b`.
    path: tuple[str, ...] = ()
    is_string: bool = False


def tokens_in(text: str, start: int) -> Iterator[Token]:
    """`text` begins at `start`, outside any string or comment."""
    path: tuple[str, ...] = ()
    for found in _scan(text):
        if name := found["name"]:
            yield Token(name[0], name, Span(*found.span("name")).shifted(start), (found["number"] or "#")[1:])
        elif group := "symbol" if found["symbol"] else "declared" if found["declared"] else None:
            name = unquoted(found[group].removeprefix("@"))
            path = (*path, name) if found["nested"] else (name,)
            yield Token("@", f"@{name}", Span(*found.span(group)).shifted(start), "", path, group == "declared")


def unquoted(name: str) -> str:
    try:
        return Cursor(name).string() if name.startswith('"') else name
    except ParseError:
        return name[1:-1]


def comments_in(text: str) -> list[str]:
    return [token[0] for token in TOKEN.finditer(text) if token["comment"]]


def renamed(text: str, names: Mapping[str, str]) -> str:
    """Returns the text with values and labels renamed. `%r#0` is taken as `%r`."""
    return TOKEN.sub(lambda token: names.get(token[0].removesuffix("#0"), token[0]), text) if names else text


def own_spans(node: Operation | Block, places: Places) -> Iterator[Span]:
    """An op's text without its regions, or a block's label."""
    start = at = places.start(node)
    if isinstance(node, Block):
        yield Span(start, start + node.label_length)
        return
    for region in sorted((region for region in node.regions if region.length), key=lambda region: region.offset):
        yield Span(at, start + region.offset)
        at = start + region.offset + region.length
    yield Span(at, start + node.length)


def own_tokens(node: Operation | Block, places: Places) -> Iterator[Token]:
    for span in own_spans(node, places):
        yield from tokens_in(places.text(span), span.start)


def named_by(value: Value) -> Operation | Block | None:
    """The node whose own text gives the value its name. For a block with no label, that is the op around it."""
    owner = value.owner
    return owner.parent_op if isinstance(owner, Block) and not owner.label else owner


def line_tokens(offset: int, places: Places) -> Iterator[Token]:
    part = places.part
    start, end = part.buffer.line_start(offset - part.start), part.buffer.line_end(offset - part.start)
    first = start
    # A nested reference may be broken after its `::`.
    while first and part.buffer.slice(max(0, first - 20), first).rstrip().endswith("::"):
        first = part.buffer.line_start(first - 1)
    tokens = tokens_in(part.buffer.slice(first, end), part.start + first)
    return tokens if first == start else (token for token in tokens if token.span.start >= part.start + start)


def token_at(offset: int, places: Places) -> Token | None:
    """The cursor may be just past the token."""
    touching = None
    for token in line_tokens(offset, places):
        if token.span.start > offset:
            break
        if offset <= token.span.end + (len(token.number) + 1 if token.number else 0):
            touching = token
    return touching

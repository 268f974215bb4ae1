"""The ever larger pieces of text around the cursor."""

import re
from collections.abc import Iterator

from mlir_lsp.document.document import Document
from mlir_lsp.ide.tokens import own_spans
from mlir_lsp.ir.operation import Block, Node, Operation
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.braces import STRING
from mlir_lsp.verify.places import Places

#: A longer stretch of one op is data, and is selected whole.
_MOST_READ = 100_000
_PARTNERS = {")": "(", "]": "[", "}": "{", ">": "<"}
_scan = re.compile(rf"//.*|->|>=|@?{STRING}|[%^#!@][\w$.-]+(?:#[0-9]+)?|[\w$.]+|[][(){{}}<>]").finditer


def selections(document: Document, offset: int) -> list[Span]:
    """Innermost first. Each holds the one before it, and the last is the whole text."""
    size, part = len(document.buffer), document.part_at(offset)
    spans = [Span(0, size)]
    if part:
        places = Places(part)
        node = places.node_at(offset)
        spans += (*_within(node, places, offset), *_around(node, places), Span(0, len(part.buffer)).shifted(part.start))
    chain: list[Span] = []
    for span in sorted({Span(start, min(end, size)) for start, end in spans}, key=lambda s: (s.end - s.start, s)):
        inner = chain[-1] if chain else Span(offset, offset)
        if span.start <= inner.start and inner.end <= span.end and (span.start < span.end or not size):
            chain.append(span)
    return chain


def _within(node: Operation | Block, places: Places, offset: int) -> Iterator[Span]:
    for own in own_spans(node, places):
        if own.start <= offset <= own.end <= own.start + _MOST_READ:
            yield from (span.shifted(own.start) for span in _lexical(places.text(own)))
            layout, start = places.layout(node), places.start(node)
            yield from (span.shifted(start) for _, span in (*layout.types, *layout.attributes))


def _lexical(text: str) -> Iterator[Span]:
    opened: list[int] = []
    for found in _scan(text):
        if found[0] in _PARTNERS.values():
            opened.append(found.start())
        elif found[0] not in _PARTNERS:
            yield Span(*found.span())
        elif opened and text[opened[-1]] == _PARTNERS[found[0]]:
            start = opened.pop()
            yield from (Span(start + 1, found.start()), Span(start, found.end()))


def _around(node: Node, places: Places) -> Iterator[Span]:
    while node.parent is not None:
        if isinstance(node, Block):
            ends = [op for op in (*node.ops[:1], *node.ops[-2:]) if op.length]
            if ends:
                yield Span(places.start(node if node.label else ends[0]), places.span(ends[-1]).end)
        elif node.parent.parent is not None:
            yield places.span(node)
        node = node.parent

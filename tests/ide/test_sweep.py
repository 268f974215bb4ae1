"""Every feature, at many places in damaged text: no exception, and no span outside the text."""

import random
from pathlib import Path

import pytest
from support import analysed

from mlir_lsp.ide import calls
from mlir_lsp.ide.completion import complete
from mlir_lsp.ide.folding import folds
from mlir_lsp.ide.hover import hover
from mlir_lsp.ide.inlay_hints import inlay_hints
from mlir_lsp.ide.links import links
from mlir_lsp.ide.selection import selections
from mlir_lsp.ide.semantic_tokens import colours
from mlir_lsp.ide.signatures import signature_at
from mlir_lsp.ide.workspace_symbols import glimpses
from mlir_lsp.source.diagnostics import Span

TESTS = Path(__file__).parent.parent


def damaged(text, rng):
    """The text, and where it was last damaged."""
    at = 0
    for _ in range(rng.randrange(4)):
        at = rng.randrange(len(text) + 1)
        inserted = rng.choice(["", "", "\n// -----\n", *'{}()<>[]%@^#!":,=\n 0é'])
        text = text[:at] + inserted + text[at + rng.choice([0, 1, 1, 5, 20, len(text)]) :]
    return text, at


def sweep(text, offsets):
    document = analysed(text)
    text = document.buffer.text
    spans = [link.span for link in links(document, [])]
    spans += [Span(at, at) for at, _ in inlay_hints(document, Span(0, len(text)))]
    assert all(0 <= fold.first < fold.last <= text.count("\n") for fold in folds(document))
    assert all(each.line <= text.count("\n") for each in glimpses(text, document.registry))
    for line in text.split("\n"):
        found = list(colours(line, document.registry))
        edges = [0, *(edge for each in found for edge in each[:2]), len(line)]
        assert edges == sorted(edges)
        assert all(each.start < each.end for each in found)
    for offset in (min(offset, len(text)) for offset in offsets):
        around = selections(document, offset)
        around += [found.span] if (found := hover(document, offset)) else []
        if found := complete(document, offset):
            assert found.word.start <= offset <= found.word.end
            assert "\n" not in text[slice(*found.word)]
            around.append(found.word)
        if found := signature_at(document, offset):
            assert all(0 <= start < end <= len(found.label) for (start, end), _ in found.parameters)
            assert found.active is None or found.active < len(found.parameters)
        for other, uses in (*calls.incoming(document, offset), *calls.outgoing(document, offset)):
            around += [other.span, other.name_span, *uses]
        spans += around
    assert all(0 <= start <= end <= len(text) for start, end in spans)


@pytest.mark.parametrize("name", ["support/sample.mlir", "dialects/affine/syntax.mlir"])
@pytest.mark.parametrize("seed", range(8))
def test_damaged_text(name, seed):
    rng = random.Random(seed)
    text, at = damaged((TESTS / name).read_text(encoding="utf-8")[:3000], rng)
    sweep(text, [0, at, at + 1, len(text), *(rng.randrange(len(text) + 1) for _ in range(60))])


def test_empty_text():
    sweep("", [0])

"""Keeps what only the user can write again: comments, locations and attributes."""

from collections import Counter

from mlir_lsp.ide.fixes.base import Fix, Site
from mlir_lsp.ide.tokens import TOKEN, comments_in
from mlir_lsp.source.diagnostics import Span, TextEdit


def code_of(text: str) -> str:
    """The text with its strings and comments blanked out, and all else in its place."""
    return TOKEN.sub(lambda token: token[0] if token["name"] or token["location"] else " " * len(token[0]), text)


def annotations_in(text: str) -> int:
    """How many locations, attribute dictionaries and regions start in the text."""
    code = code_of(text)
    return code.count("{") + code.count("loc(")


def drops_annotations(site: Site, fix: Fix) -> bool:
    return sum(annotations_in(site.text(span)) - annotations_in(new) for span, new in fix.edits) > 0


def with_comments_kept(site: Site, fix: Fix) -> Fix:
    """Each comment that the fix would delete goes on a line of its own, above the edit that held it."""
    rewritten = Counter(comment for edit in fix.edits for comment in comments_in(edit.text))
    rescues = []
    for edit in fix.edits:
        held = Counter(comments_in(site.text(edit.span)))
        if lost := held - rewritten:
            start = site.document.buffer.line_start(edit.span.start)
            indent = site.document.buffer.indent_at(start)
            rescues.append(TextEdit(Span(start, start), "".join(f"{indent}{text}\n" for text in lost.elements())))
        rewritten -= held
    return fix._replace(edits=[*rescues, *fix.edits])

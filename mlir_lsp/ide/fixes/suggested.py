"""Offers as fixes the replacements that a diagnostic's advice suggests."""

from collections.abc import Iterator

from mlir_lsp.document.advice import advice_for
from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.ir.problems import Undefined
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import TextEdit

_LONGEST_TITLE = 50


@fixes(*CODES)
def _suggested(site: Site) -> Iterator[Fix]:
    advice = advice_for(site.problem, site.node, site.part)
    for text, at, is_safe in advice.suggestions if advice else ():
        span = site.span if at is None else site.locate(at)
        old = site.text(span)
        title = f"Change to '{_brief(text)}'" if text else f"Remove '{_brief(old)}'"
        if len(text) > _LONGEST_TITLE and text.startswith(old):
            title = f"Add '{_brief(text[len(old) :].strip())}'"
        edits = [TextEdit(span, text)]
        if site.problem.code == "undefined-value":
            # The op's other uses of the name have no diagnostic of their own.
            uses = [use for name, use in site.places.layout(site.op).uses if Undefined(name) == site.problem.reason]
            edits = [TextEdit(use.shifted(site.places.start(site.op)), text) for use in uses] or edits
        yield Fix(title, edits, is_safe)


def _brief(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_TITLE else f"{text[:_LONGEST_TITLE]}..."

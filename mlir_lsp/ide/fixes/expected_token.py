"""Writes the token that the parser asked for."""

from collections.abc import Iterator

from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.ir.problems import ExpectedToken
from mlir_lsp.source.diagnostics import Span, TextEdit


@fixes("syntax")
def _write_it(site: Site) -> Iterator[Fix]:
    if not isinstance(site.problem.reason, ExpectedToken):
        return
    wanted = site.problem.reason.token
    start, end = site.span
    if end == site.places.span(site.op).end:
        # The op may stop short, and is then blamed at its end.
        yield Fix(f"Add '{wanted}'", [TextEdit(Span(end, end), wanted)])
    if site.text(site.span)[:1] not in "%@^":
        yield Fix(f"Change to '{wanted}'", [TextEdit(site.span, wanted)])
    gap = site.text(Span(start - 1, start)) == " " and wanted in (",", ")", "]", ">")
    yield Fix(f"Add '{wanted}'", [TextEdit(Span(start - gap, start - gap), wanted if gap else f"{wanted} ")])

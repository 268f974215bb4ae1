"""Writes the token that the parser asked for."""

import re
from collections.abc import Iterator

from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.source.diagnostics import Span, TextEdit

_expected = re.compile(r"expected '([^']+)'.*, found '(.+)'").match


@fixes("syntax")
def _write_it(site: Site) -> Iterator[Fix]:
    if not (said := _expected(site.problem.message)):
        return
    wanted, found = said.groups()
    start, end = site.span
    if site.text(site.span) != found:
        # The op stops short, and is blamed at its end.
        yield Fix(f"Add '{wanted}'", [TextEdit(Span(end, end), wanted)])
        return
    if found[0] not in "%@^":
        yield Fix(f"Change to '{wanted}'", [TextEdit(site.span, wanted)])
    gap = site.text(Span(start - 1, start)) == " " and wanted in (",", ")", "]", ">")
    yield Fix(f"Add '{wanted}'", [TextEdit(Span(start - gap, start - gap), wanted if gap else f"{wanted} ")])

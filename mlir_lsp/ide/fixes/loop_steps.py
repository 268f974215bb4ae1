"""Gives a step of one to an scf loop that has none."""

import re
from collections.abc import Iterator

from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.ide.fixes.user_text import code_of
from mlir_lsp.ir.types import INDEX, IntegerType
from mlir_lsp.source.diagnostics import Span, TextEdit
from mlir_lsp.syntax.cursor import VALUE

_upper_bounds = re.compile(rf"\bto\s+(?:(?P<one>{VALUE})|\((?P<several>[^()]*)\))(?=\s*$)").search


@fixes("syntax")
def _add_step(site: Site) -> Iterator[Fix]:
    op = site.op
    if op.name not in ("scf.for", "scf.parallel"):
        return
    start = site.places.start(op)
    if not (bounds := _upper_bounds(code_of(site.text(Span(start, site.span.start))))):
        return
    upper = site.part.names.find(bounds["one"], op)[0] if bounds["one"] else None
    type_ = upper.type if upper and isinstance(upper.type, IntegerType) else INDEX
    one = site.fresh_name("c1" if type_ is INDEX else f"c1_{type_}")
    step = one if bounds["one"] else f"({', '.join(one for _ in bounds['several'].split(','))})"
    end = start + bounds.end()
    edits = [site.insert_before(op, f"{one} = arith.constant 1 : {type_}"), TextEdit(Span(end, end), f" step {step}")]
    yield Fix("Add a step of 1", edits)

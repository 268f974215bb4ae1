"""Rewrites a statement of an older MLIR."""

import re
from collections.abc import Iterator

from mlir_lsp.document.advisers.slips import OLD_SYNTAX_CODES, old_syntax
from mlir_lsp.document.old_syntax import modernised
from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.source.diagnostics import TextEdit
from mlir_lsp.syntax.cursor import VALUE
from mlir_lsp.syntax.old_names import new_names
from mlir_lsp.syntax.unknown import MLIR_VERSION

_THROUGHOUT = "Update every old spelling in this file"
_POSITIONED = ("vector.extractelement", "vector.insertelement", "vector.extract", "vector.insert")
_integer_position = re.compile(rf"\[\s*(?P<value>{VALUE})\s*:\s*(?P<type>i\d+)\s*\]").search


@fixes("old-spelling", "syntax")
def _index_the_position(site: Site) -> Iterator[Fix]:
    """These old ops took any integer as the position, read as unsigned. Their successors take an index."""
    op = site.op
    if op.name not in _POSITIONED:
        return
    span = site.places.span(op)
    text = site.text(span)
    if not (found := _integer_position(text)):
        return
    index = site.fresh_name(f"{found['value']}_index")
    cast = site.insert_before(op, f"{index} = arith.index_castui {found['value']} : {found['type']} to index")
    for new in modernised(text.replace(found[0], f"[{index} : index]", 1), is_known_op=False):
        title = f"Change to '{op.name.removesuffix('element')}', with the position as an index"
        yield Fix(title, [cast, TextEdit(span, new)], is_safe=True, throughout=_THROUGHOUT)


@fixes("old-spelling", *OLD_SYNTAX_CODES)
def _update(site: Site) -> Iterator[Fix]:
    # The old name may be that of another op, as in `linalg.reduce { arith.maxf }`.
    is_renamed = site.problem.code == "old-spelling"
    names = (new_names(site.op.name) or new_names(site.text(site.span))) if is_renamed else []
    for index, (text, at, _) in enumerate(old_syntax(site.problem, site.node, site.part)):
        assert at is not None
        title = f"Change to '{names[index]}'" if names else f"Rewrite as MLIR {MLIR_VERSION} spells it"
        yield Fix(title, [TextEdit(site.locate(at), text)], is_safe=True, throughout=_THROUGHOUT)
    # What is too long to look into, such as a large constant, may need no more than its new name.
    for name in names:
        yield Fix(f"Change to '{name}'", [TextEdit(site.span, name)], is_safe=True, throughout=_THROUGHOUT)

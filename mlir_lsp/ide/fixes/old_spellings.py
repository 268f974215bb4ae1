"""Rewrites a statement of an older MLIR."""

from collections.abc import Iterator

from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.source.diagnostics import TextEdit
from mlir_lsp.syntax.old_names import new_names
from mlir_lsp.syntax.unknown import MLIR_VERSION
from mlir_lsp.workspace.advisers.slips import OLD_SYNTAX_CODES, old_syntax

_THROUGHOUT = "Update every old spelling in this file"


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

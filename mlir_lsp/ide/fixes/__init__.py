"""Quick fixes. Each module here registers its own with `base.fixes`, and is found by being here."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from mlir_lsp.ide.fixes.base import PROVIDERS, Fix, Site
from mlir_lsp.ide.fixes.trial import passes_trial
from mlir_lsp.source.diagnostics import Diagnostic
from mlir_lsp.source.faults import survive_internal_error
from mlir_lsp.workspace.document import Document

__all__ = ["Fix", "fixes_for"]


@cache
def _load() -> None:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")


def fixes_for(document: Document, diagnostic: Diagnostic, only_safe: bool = False) -> list[Fix]:
    """Best first. The diagnostic must be of the document as it now stands."""
    _load()
    part = document.part_at(diagnostic.span.start)
    if diagnostic.cause is None or part is None:
        return []
    site, found = Site(document, part, diagnostic), list[Fix]()
    for provide in PROVIDERS.get(diagnostic.code, ()):
        try:
            for fix in provide(site):
                is_wanted = (fix.is_safe or not only_safe) and all(
                    fix.edits != other.edits and fix.title != other.title for other in found
                )
                if is_wanted and (not fix.needs_trial or passes_trial(site, fix)):
                    found.append(fix)
        except Exception as error:
            survive_internal_error(f"finding a fix for '{diagnostic.code}'", error)
    return sorted(found, key=lambda fix: (fix.is_last_resort, not fix.is_safe))

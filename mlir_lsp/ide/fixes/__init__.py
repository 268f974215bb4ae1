"""Quick fixes. Each module here registers its own with `base.fixes`, and is found by being here."""

import re
from collections.abc import Hashable, Iterator
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from mlir_lsp.document.document import Document
from mlir_lsp.ide.fixes.base import PROVIDERS, Fix, Provider, Site
from mlir_lsp.ide.fixes.trial import passes_trial
from mlir_lsp.ide.fixes.user_text import drops_annotations, with_comments_kept
from mlir_lsp.source.diagnostics import Diagnostic
from mlir_lsp.source.faults import survive_internal_error

__all__ = ["Fix", "fixes_at", "fixes_for"]


@cache
def _load() -> None:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")


def fixes_for(document: Document, diagnostic: Diagnostic) -> list[Fix]:
    """Returns the fixes, best first. The diagnostic must be of the document as it now stands."""
    part = document.part_at(diagnostic.span.start)
    return fixes_at(Site(document, part, diagnostic)) if part and diagnostic.cause else []


def fixes_at(site: Site, only_safe: bool = False, passed: set[Hashable] | None = None) -> list[Fix]:
    """Returns the fixes, best first. Over many calls, `passed` keeps the trials that need not be held again."""
    _load()
    found = list[Fix]()
    for provide in PROVIDERS.get(site.diagnostic.code, ()):
        try:
            for fix in _candidates(site, provide):
                is_wanted = (fix.is_safe or not only_safe) and all(
                    fix.edits != other.edits and fix.title != other.title for other in found
                )
                if is_wanted and (not fix.needs_trial or _is_right(site, fix, passed)):
                    found.append(fix)
        except Exception as error:
            survive_internal_error(f"finding a fix for '{site.diagnostic.code}'", error)
    return sorted(found, key=lambda fix: (fix.is_last_resort, not fix.is_safe))


def _candidates(site: Site, provide: Provider) -> Iterator[Fix]:
    """Yields the provider's fixes that can be made without losing the user's text."""
    for fix in provide(site):
        if fix.other_file:
            yield fix
        elif (fix.removes_op or not drops_annotations(site, fix)) and not _breaks_spirv(site, fix):
            yield with_comments_kept(site, fix)


def _breaks_spirv(site: Site, fix: Fix) -> bool:
    """A `spirv.module` may hold only its own dialect's ops, which the trial does not check."""
    adds_arith = any("arith." in edit.text for edit in fix.edits)
    return adds_arith and any(outer.name == "spirv.module" for outer in site.op.ancestors())


def _is_right(site: Site, fix: Fix, passed: set[Hashable] | None) -> bool:
    """A fix that is made throughout a file respells one statement, and is right whatever values that names."""
    if passed is None or fix.throughout is None:
        return passes_trial(site, fix)
    texts = [text for edit in fix.edits for text in (site.places.text(edit.span), edit.text)]
    whole = "" if site.op.regions else site.places.text(site.places.span(site.op))
    shape = tuple(re.sub(r"[%@][\w$.\-]+", "%", text) for text in (whole, *texts))
    if shape not in passed and passes_trial(site, fix):
        passed.add(shape)
    return shape in passed

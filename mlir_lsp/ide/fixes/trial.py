"""Tries fixes on a scratch copy. For one fix in a large part, the copy is an excerpt."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from mlir_lsp.ide.excerpts import Excerpt, excerpt_for_trial, overlaps
from mlir_lsp.ide.excerpts.keeping import LONGEST_ROUGH
from mlir_lsp.ide.fixes.base import Fix, Site
from mlir_lsp.ide.tokens import own_spans
from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.ir.problems import NoTerminator
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Severity, Span, TextEdit
from mlir_lsp.verify.places import Places


def passes_trial(site: Site, fix: Fix) -> bool:
    """Whether the fix ends its diagnostic and causes no error."""
    excerpt = excerpt_for_trial(site.places, site.op, fix.edits)
    return excerpt is not None and _is_mended([site], fix.edits, excerpt)


def has_room_for(site: Site, users: Iterable[Operation | Block]) -> bool:
    """Whether a trial has room for all of these. Ask before working out an edit for each, which is slow."""
    seen = set()
    size = 0
    for user in users:
        if user not in seen:
            seen.add(user)
            size += sum(end - start for start, end in own_spans(user, site.places))
        if size > LONGEST_ROUGH:
            return False
    return True


def pass_together(batch: Sequence[tuple[Site, Fix]]) -> bool:
    """Whether several fixes in one part pass the trial when they are all made at once, on the whole part."""
    sites = [site for site, _ in batch]
    return _is_mended(sites, [edit for _, fix in batch for edit in fix.edits], Excerpt(sites[0].part, (), None))


def _is_mended(sites: Sequence[Site], fix_edits: Iterable[TextEdit], excerpt: Excerpt) -> bool:
    # An edit may quote the document's byte order mark, for which the part has a space.
    edits = [TextEdit(excerpt.inner(span), new.replace("\ufeff", " ")) for span, new in fix_edits]
    edits.sort(key=lambda edit: edit.span)
    growth = [0, *accumulate(len(new) - (end - start) for (start, end), new in edits)]

    def moved(offset: int) -> int:
        """Returns where an offset of the document is in the edited excerpt."""
        at = excerpt.inner(Span(offset, offset)).start
        return at + growth[bisect_left(edits, (at, at), key=lambda edit: (edit.span.end, edit.span.start))]

    before = sites[0].part if excerpt.is_whole else excerpt.part
    allowed = Counter(problem.identity for _, problem in before.problems)
    allowed.subtract(site.problem.identity for site in sites)
    targets = {(site.problem.identity, moved(site.span.start)) for site in sites}
    unread = [site for site in sites if not site.op.is_read]
    fixed_ops = {moved(site.places.start(site.op)) for site in sites}
    # The regions of a broken op were not checked against it, so their errors may only now come to light.
    hidden = _merged(Span(*map(moved, site.places.span(region))) for site in unread for region in site.op.regions)
    places = Places(excerpt.read(edits, None))
    for node, problem in places.part.problems:
        key = problem.identity
        start = places.resolve(problem.at, node).start
        if (key, start) in targets:
            return False
        is_broken = isinstance(node, Operation) and not node.is_read
        at = node.start if is_broken else start
        was_hidden = overlaps(Span(at, at), hidden)
        # A broken op may have been meant as its block's terminator, so none was asked for.
        was_hidden |= bool(unread) and isinstance(problem.reason, NoTerminator)
        # Nor could it be told whether the op's results are affine.
        was_hidden |= (
            bool(unread) and problem.code in ("affine-dimension", "affine-symbol") and node.start not in fixed_ops
        )
        # Only the first of a group is listed, so another may take its place.
        is_next_in_group = key in allowed and problem.group is not None
        if was_hidden or is_next_in_group:
            continue
        allowed[key] -= 1
        # A known dialect's unknown type is only a warning, as another file may define it. A fix must not spread it.
        is_wrong = CODES[problem.code].severity is Severity.ERROR or problem.code == "unknown-extension"
        if allowed[key] < 0 and is_wrong:
            return False
    return True


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged

"""Makes safe fixes throughout a file, round after round, as one may bring the next to light."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import groupby

from mlir_lsp.document.document import Document
from mlir_lsp.document.expectations import as_shown
from mlir_lsp.document.part import Part
from mlir_lsp.ide.fixes import fixes_at
from mlir_lsp.ide.fixes.base import Fix, Site
from mlir_lsp.ide.fixes.trial import pass_together
from mlir_lsp.source.diagnostics import Severity, Span, TextEdit
from mlir_lsp.source.faults import Checkpoint

_MOST_ROUNDS = 20
#: For one part in one round. Each parses the part, and fixes that are not reached wait for the next round.
_MOST_TRIALS = 16

_Batch = list[tuple[Site, Fix]]


def fix_in_rounds(
    document: Document, throughout: str | None = None, checkpoint: Checkpoint | None = None
) -> Iterator[tuple[list[TextEdit], int]]:
    """Edits the document. Gives each round's edits, before they are made, and the number of its fixes."""
    passed = set[Hashable]()
    for _ in range(_MOST_ROUNDS):
        chosen = _choose(document, throughout, passed, checkpoint)
        by_part = groupby(chosen, key=lambda entry: entry[0].part)
        batch = [entry for _, entries in by_part for entry in _compatible(list(entries), checkpoint)]
        if not batch:
            return
        edits = [edit for _, fix in batch for edit in fix.edits]
        yield edits, len(batch)
        for (start, end), new in sorted(edits, key=lambda edit: edit.span)[::-1]:
            document.edit(start, end, new)
    document.analyse(checkpoint)


def _choose(document: Document, throughout: str | None, passed: set[Hashable], checkpoint: Checkpoint | None) -> _Batch:
    """Returns the best safe fix for each diagnostic, such that no two edit one line or give out one name."""
    diagnostics = as_shown(document, document.analyse(checkpoint).diagnostics())
    chosen: _Batch = []
    lines_taken = set[int]()
    names_taken = defaultdict[Part, set[str]](set)
    for index, diagnostic in enumerate(diagnostics):
        if checkpoint:
            checkpoint(index / len(diagnostics))
        part = document.part_at(diagnostic.span.start)
        if part is None or diagnostic.cause is None or diagnostic.severity > Severity.WARNING:
            continue
        site = Site(document, part, diagnostic, names_taken[part])
        if fix := next((fix for fix in fixes_at(site, True, passed) if throughout in (None, fix.throughout)), None):
            lines = {line for edit in fix.edits for line in _lines(document, edit.span)}
            if lines.isdisjoint(lines_taken):
                lines_taken |= lines
                names_taken[part] |= site.names_given
                chosen.append((site, fix))
    return chosen


def _compatible(batch: _Batch, checkpoint: Checkpoint | None) -> _Batch:
    """Returns the fixes in one part that pass their trial as a whole. A batch that fails is tried in halves."""
    accepted: _Batch = []
    waiting = [batch]
    for _ in range(_MOST_TRIALS):
        if not waiting:
            break
        if checkpoint:
            checkpoint(1.0)
        some = waiting.pop()
        if pass_together(accepted + some):
            accepted += some
        elif half := len(some) // 2:
            waiting += [some[half:], some[:half]]
    return accepted


def _lines(document: Document, span: Span) -> range:
    return range(document.buffer.position(span.start)[0], document.buffer.position(span.end)[0] + 1)


def edits_throughout(document: Document, throughout: str, checkpoint: Checkpoint | None = None) -> list[TextEdit]:
    """Works on a copy. Where no line is added or removed, there is an edit for each line that changes."""
    old = document.buffer.text
    copy = Document(old, document.registry, document.split, document.config)
    try:
        for _ in fix_in_rounds(copy, throughout, checkpoint):
            pass
        new = copy.buffer.text
    finally:
        copy.close()
    if old.count("\n") != new.count("\n"):
        return [TextEdit(Span(0, len(old)), new)]
    edits, start = [], 0
    for before, after in zip(old.split("\n"), new.split("\n"), strict=True):
        if before != after:
            edits.append(TextEdit(Span(start, start + len(before)), after))
        start += len(before) + 1
    return edits

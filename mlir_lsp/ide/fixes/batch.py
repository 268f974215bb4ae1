"""Safe fixes throughout a file, round after round, as one may bring the next to light."""

from collections.abc import Hashable, Iterator

from mlir_lsp.ide.fixes import fixes_for
from mlir_lsp.source.diagnostics import Severity, Span, TextEdit
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.workspace.document import Document
from mlir_lsp.workspace.expectations import as_shown

_MOST_ROUNDS = 20


def fix_in_rounds(
    document: Document, throughout: str | None = None, checkpoint: Checkpoint | None = None
) -> Iterator[tuple[list[TextEdit], int]]:
    """Edits the document. Gives each round's edits, before they are made, and the number of its fixes."""
    passed = set[Hashable]()
    for _ in range(_MOST_ROUNDS):
        diagnostics = as_shown(document, document.analyse(checkpoint).diagnostics())
        edits, count, lines_taken = list[TextEdit](), 0, set[int]()
        for index, diagnostic in enumerate(diagnostics):
            if checkpoint:
                checkpoint(index / len(diagnostics))
            found = fixes_for(document, diagnostic, True, passed) if diagnostic.severity <= Severity.WARNING else []
            for fix in [fix for fix in found if throughout in (None, fix.throughout)][:1]:
                lines = {line for edit in fix.edits for line in _lines(document, edit.span)}
                if lines.isdisjoint(lines_taken):
                    lines_taken |= lines
                    edits += fix.edits
                    count += 1
        if not edits:
            return
        yield edits, count
        for (start, end), new in sorted(edits, key=lambda edit: edit.span)[::-1]:
            document.edit(start, end, new)
    document.analyse(checkpoint)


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

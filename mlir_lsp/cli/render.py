"""A diagnostic as text for a terminal, with the source underlined."""

import re
import unicodedata

from mlir_lsp.document.document import Document
from mlir_lsp.source.diagnostics import Diagnostic, Severity, Span

SEVERITY_NAMES = {
    Severity.ERROR: "error",
    Severity.WARNING: "warning",
    Severity.INFORMATION: "info",
    Severity.HINT: "hint",
}
_MARGIN = 100
#: What could move a terminal's cursor, or cannot be written at all.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def render(name: str, document: Document, diagnostic: Diagnostic) -> str:
    """Without a final line end."""
    heading = f"{SEVERITY_NAMES[diagnostic.severity]}[{diagnostic.code}]: {diagnostic.message}"
    blocks = [(diagnostic.span, heading), *((note.span, f"note: {note.message}") for note in diagnostic.notes)]
    return "\n".join(_block(name, document, span, text) for span, text in blocks)


def _block(name: str, document: Document, span: Span, heading: str) -> str:
    buffer = document.buffer
    line, column = buffer.position(span.start)
    line_end = buffer.line_end(span.start)
    end = min(span.end, line_end, span.start + _MARGIN)
    before = "..." * (column > _MARGIN) + buffer.slice(span.start - min(column, _MARGIN), span.start)
    after = buffer.slice(end, min(line_end, end + _MARGIN)) + "..." * (line_end > end + _MARGIN)
    before, marked, after = (
        printable(text).replace("\t", "    ") for text in (before, buffer.slice(span.start, end), after)
    )
    gutter = str(line + 1)
    return (
        f"{printable(name)}:{line + 1}:{column + 1}: {printable(heading)}\n"
        f" {gutter} | {before}{marked}{after}\n"
        f" {' ' * len(gutter)} | {' ' * _width(before)}{'^' * max(1, _width(marked))}"
    )


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)

"""`check --fix`: applies the safe fixes to a file's text, which keeps its own line ends."""

import re
from collections.abc import Sequence

from mlir_lsp.document.document import Document
from mlir_lsp.ide.fixes.batch import fix_in_rounds
from mlir_lsp.source.diagnostics import Span, TextEdit, apply_edits


def fix_text(document: Document, text: str) -> tuple[str, int]:
    """`text` is the document's, with its own line ends. Gives it fixed, and the number of fixes. Edits the document."""
    total = 0
    for edits, count in fix_in_rounds(document):
        text = apply_edits(text, in_file(edits, document, text))
        total += count
    return text, total


def in_file(edits: Sequence[TextEdit], document: Document, text: str) -> list[TextEdit]:
    """The document's line ends are all "\\n". The file's may be of any kind, or mixed."""
    line_starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]

    def offset(at: int) -> int:
        line, column = document.buffer.position(at)
        return line_starts[line] + column

    return [TextEdit(Span(*map(offset, span)), new.replace("\n", document.line_end)) for span, new in edits]

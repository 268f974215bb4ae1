"""The action that marks an error as one that a test expects."""

import re

from mlir_lsp.document.document import Document
from mlir_lsp.document.expectations import reported_line
from mlir_lsp.source.diagnostics import Diagnostic, Severity, Span, TextEdit

#: What follows the first of these is our own, and MLIR would not say it.
_key_phrase = re.compile(r"(?:(?!: |; |, | '[%^]|\{\{|\}|\n).)*").match
_expectation_alone = re.compile(r"\s*//\s*expected-").match


def expect(document: Document, diagnostic: Diagnostic) -> TextEdit | None:
    """Returns an edit that adds the comment above the line where MLIR reports the error, and above any others."""
    if diagnostic.severity is not Severity.ERROR or diagnostic.cause is None:
        return None
    buffer = document.buffer
    reported = buffer.line_offset(reported_line(buffer, diagnostic))
    start = buffer.start_of_run(reported, _expectation_alone)
    phrase = _key_phrase(diagnostic.cause[0].message)[0]  # type: ignore[index]
    return TextEdit(Span(start, start), f"{buffer.indent_at(reported)}// expected-error @below {{{{{phrase}}}}}\n")

"""The action that marks an error as one that a test expects."""

import re

from mlir_lsp.document.document import Document
from mlir_lsp.document.expectations import reported_line
from mlir_lsp.source.diagnostics import Diagnostic, Severity, Span, TextEdit

#: What follows the first of these is our own, and MLIR would not say it.
_key_phrase = re.compile(r"(?:(?!: |; |, | '[%^]|\{\{|\}|\n).)*").match
_expectation_alone = re.compile(r"\s*//\s*expected-").match


def expect(document: Document, diagnostic: Diagnostic) -> TextEdit | None:
    """The comment goes above the line where MLIR reports the error, and above the comments already there."""
    if diagnostic.severity is not Severity.ERROR or diagnostic.cause is None:
        return None
    problem, buffer = diagnostic.cause[0], document.buffer
    line = reported_line(buffer, diagnostic)
    text = buffer.line_text(line)
    while line and _expectation_alone(buffer.line_text(line - 1)):
        line -= 1
    start, indent = buffer.line_offset(line), text[: len(text) - len(text.lstrip())]
    phrase = _key_phrase(problem.message)[0]  # type: ignore[index]
    return TextEdit(Span(start, start), f"{indent}// expected-error @below {{{{{phrase}}}}}\n")

"""`--verify-diagnostics`: errors must be just those that the file's comments expect."""

from collections.abc import Iterable

from mlir_lsp.source.diagnostics import Diagnostic, Severity
from mlir_lsp.workspace.document import Document
from mlir_lsp.workspace.expectations import tally


def verify_diagnostics(document: Document, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The errors that nothing expects, and an error for each expectation that nothing meets."""
    result = tally(document.buffer, diagnostics)
    unmet = [
        Diagnostic("unmet-expectation", Severity.ERROR, "expected error was not produced", expectation.span)
        for expectation in result.unmet
    ]
    return sorted([*result.unexpected, *unmet], key=lambda diagnostic: diagnostic.span)

"""How a pass fails."""

from collections.abc import Iterable

from mlir_lsp.source.diagnostics import Diagnostic, Note, Severity, Span


class PassError(Exception):
    """`origin` is the source text to blame, as `Operation.origin` gives it."""

    code = "pass-failed"

    def __init__(self, message: str, origin: Span | None = None, notes: Iterable[Note] = ()) -> None:
        super().__init__(message)
        self.message, self.origin, self.notes = message, origin, tuple(notes)

    def diagnostic(self, fallback: Span | None = None) -> Diagnostic:
        return Diagnostic(self.code, Severity.ERROR, self.message, self.origin or fallback or Span(0, 0), self.notes)


class Refusal(PassError):
    """The pass would change the program's meaning."""

    code = "pass-refused"


class PipelineError(Exception):
    """A pipeline, or a pass's options, are written wrongly."""

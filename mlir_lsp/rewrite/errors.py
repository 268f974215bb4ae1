"""How a pass fails."""

from collections.abc import Iterable, Sequence

from mlir_lsp.ir.operation import Operation
from mlir_lsp.source.diagnostics import Diagnostic, Note, Severity, Span


class PassError(Exception):
    """A pass cannot do its work. `origin` is the source text to blame, as `Operation.origin` gives it."""

    code = "pass-failed"

    def __init__(self, message: str, origin: Span | None = None, notes: Iterable[Note] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.origin = origin
        self.notes = tuple(notes)

    def diagnostic(self, fallback: Span | None = None) -> Diagnostic:
        return Diagnostic(self.code, Severity.ERROR, self.message, self.origin or fallback or Span(0, 0), self.notes)


class Refusal(PassError):
    """The pass would change the program's meaning."""

    code = "pass-refused"


class NotLowered(PassError):
    """The pass, or a whole plan, has no way to deal with an op."""

    def __init__(self, message: str, op: Operation) -> None:
        super().__init__(message, op.origin)
        self.op = op


class NotLoaded(PassError):
    """The pass builds an op of a dialect that the input does not use and that the pass does not declare."""

    code = "dialect-not-loaded"

    def __init__(
        self, pass_name: str, op_name: str, dialects: Sequence[str], origin: Span | None, is_declared: bool = False
    ) -> None:
        """`dialects` are all that the pass is known to lack, the op's first."""
        names = ", ".join(f"'{dialect}'" for dialect in dialects)
        where = "the pass's dependent dialects"
        if is_declared:
            where = f"'dependent_dialects' of [lowerings.{pass_name}] in mlir-lsp.toml"
        super().__init__(
            f"'{pass_name}' builds '{op_name}', but the dialect '{dialects[0]}' is not loaded. Being registered is not "
            "enough: a dialect is loaded only when the input uses it or a pass declares it (getDependentDialects, "
            f"in C++): add {names} to {where}",
            origin,
        )
        self.dialects = tuple(dialects)


class PipelineError(Exception):
    """A pipeline, or a pass's options, are written wrongly."""

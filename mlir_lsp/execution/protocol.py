"""What the parent and the child process say to each other."""

from typing import Literal, NamedTuple

from mlir_lsp.source.diagnostics import Span

#: "error": it could not be run. "fault": a run-time check stopped it.
Status = Literal["ok", "error", "fault", "crash", "timeout", "cancelled"]
Emit = Literal["llvm", "llvm-opt", "asm"]
#: From the highest down.
LEVELS = {
    "affine": "Affine loops on memrefs",
    "scf": "Structured control flow",
    "cf": "Blocks and branches",
    "llvm": "The llvm dialect",
    "llvm-ir": "LLVM IR, not optimised",
    "asm": "Optimised assembly for this machine",
}


class Lowering(NamedTuple):
    """Asks for the code at a level or, without one, after some passes."""

    level: str | None
    passes: list[str]
    #: Where the text starts in its file.
    first_line: int = 0
    every_step: bool = False
    #: The opt tool to name in the equivalent command, if not mlir-opt. It is never started.
    tool: str | None = None


class Request(NamedTuple):
    """Sent as one line of JSON. The child's stdin then stays open, and the child ends when it closes."""

    text: str
    entry: str
    arguments: list[str]
    checks: bool
    shared_libs: list[str]
    emit: Emit | None
    print_arguments: bool
    #: Starts each report, a line of JSON on stderr, to tell it from what the program writes there.
    marker: str
    #: The file that the text is from. Its project gives the dialects and the declared lowerings.
    path: str | None = None
    #: A folder for the results, which are then not printed.
    save: str | None = None
    #: In place of a run. The answer is JSON, on stdout.
    lowering: Lowering | None = None
    #: That project's `Root`, where the editor's folders have chosen it.
    root: tuple[str, int] | None = None
    #: Prints values as `showing.Display` does, and saves every buffer, changed or not.
    for_editor: bool = False


class Outcome(NamedTuple):
    status: Status
    message: str = ""
    #: In the text that was run.
    span: Span | None = None
    #: From start to end, with lowering and compiling.
    seconds: float = 0.0
    #: In the entry function alone, if it returned.
    call_seconds: float | None = None
    #: Whether a result or a buffer was printed only in part.
    is_shortened: bool = False


class RunError(Exception):
    """The program cannot be run."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.message, self.span = message, span

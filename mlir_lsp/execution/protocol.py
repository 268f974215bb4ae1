"""The messages between a run's parent and child process.

All are JSON. The parent reads them with cattrs. The child does not import it, as every run would wait for that.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, Literal, NamedTuple, TypedDict, TypeVar

from mlir_lsp.execution.crash_sites import CodeMap
from mlir_lsp.source.diagnostics import Diagnostic, Span

T = TypeVar("T")

#: "error": it could not be run. "fault": a run-time check stopped it.
Status = Literal["ok", "error", "fault", "crash", "timeout", "cancelled"]
Emit = Literal["llvm", "llvm-opt", "asm"]
#: The levels that code can be lowered to, from the highest down.
LEVELS = {
    "affine": "Affine loops on memrefs",
    "scf": "Structured control flow",
    "cf": "Blocks and branches",
    "llvm": "The llvm dialect",
    "llvm-ir": "LLVM IR, not optimised",
    "asm": "Optimised assembly for this machine",
}


class Lowering(NamedTuple):
    """A request for the code at a level or, without one, after some passes."""

    level: str | None
    passes: list[str]
    #: Where the text starts in its file.
    first_line: int = 0
    every_step: bool = False
    #: The opt tool to name in the equivalent command, if not mlir-opt. It is never started.
    tool: str | None = None


class Request(NamedTuple):
    """The program to run, which is the whole of the child's stdin."""

    text: str
    entry: str
    arguments: Sequence[str]
    checks: bool
    #: Starts each report, a line of JSON on stderr, to tell it from what the program writes there.
    marker: str
    shared_libs: Sequence[str] = ()
    emit: Emit | None = None
    print_arguments: bool = False
    #: The file that the text is from. Its project gives the dialects and the declared lowerings.
    path: str | None = None
    #: A folder for the results, which are then not printed.
    save: str | None = None
    #: Asks for a lowering in place of a run. The answer is a `Lowered`, on stdout.
    lowering: Lowering | None = None
    #: That project's `Root`, where the editor's folders have chosen it.
    root: tuple[str, int] | None = None
    #: Prints values as `showing.Display` does, and saves every buffer, changed or not.
    for_editor: bool = False
    #: The option with which the user chose the entry, for a message to name.
    entry_option: str = ""


class Outcome(NamedTuple):
    """How a run ended."""

    status: Status
    message: str = ""
    #: The culprit, in the text that was run.
    span: Span | None = None
    #: The time from start to end, with lowering and compiling.
    seconds: float = 0.0
    #: The time in the entry function alone, if it returned.
    call_seconds: float | None = None
    #: Whether a result or a buffer was printed only in part.
    is_shortened: bool = False
    missing_package: str | None = None


class Report(TypedDict, total=False):
    """What the child has said about itself. Each field comes in a line of its own."""

    #: Sent when the compiled program starts.
    running: CodeMap
    #: The call stack, sent on a fatal signal.
    frames: list[int]
    outcome: Outcome


class Lowered(NamedTuple):
    """The answer to a `Lowering`."""

    #: The fields of each `steps.View`.
    steps: list[dict[str, Any]]
    #: The equivalent command for an opt tool, and the passes that it leaves out.
    command: str
    omitted: list[str]
    diagnostics: list[Diagnostic]
    missing_package: str | None = None


class RunError(Exception):
    """The program cannot be run."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.span = span


def encode(message: object) -> str:
    return json.dumps(message, default=lambda diagnostic: asdict(replace(diagnostic, cause=None)))


def decode(data: object, kind: type[T]) -> T:
    """Returns the message that parsed JSON stands for."""
    import cattrs

    return cattrs.structure(data, kind)

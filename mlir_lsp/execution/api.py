"""Runs a function in a child process, which also lowers and compiles it. Nothing here loads LLVM."""

import json
import os
import time
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

from mlir_lsp.execution.crash_sites import crash_site
from mlir_lsp.execution.protocol import Lowered, Outcome, Report, Request, decode, encode
from mlir_lsp.external.supervisor import CannotStart, LimitReached, Sink, Supervisor, ending
from mlir_lsp.source.diagnostics import Note
from mlir_lsp.source.faults import Cancelled

_CHILD = "mlir_lsp.execution.child"


class Run(Supervisor):
    """One run, which `wait` starts. The options are the other fields of a `Request`."""

    def __init__(
        self,
        text: str,
        entry: str,
        arguments: Sequence[str] = (),
        timeout: float | None = None,
        checks: bool = True,
        **options: Any,
    ) -> None:
        super().__init__(timeout)
        marker = f"\0{os.urandom(12).hex()}"
        self._request = Request(text, entry, arguments, checks, marker, **options)

    def wait(self, on_output: Sink, on_error: Sink | None = None) -> Outcome:
        """Calls the sinks on this thread. What the program writes to stderr goes to `on_error`, if there is one."""
        started = time.monotonic()
        reader = _ReportReader(self._request.marker, on_error or on_output)
        code = 0
        stopped = None
        try:
            code = self.run_module(_CHILD, encode(self._request), on_output, reader.feed, _load_decoder)
        except CannotStart as error:
            return Outcome("error", f"cannot start a process to run the program: {error}")
        except LimitReached as limit:
            stopped = Outcome("timeout", f"the run {limit}")
        except Cancelled:
            stopped = Outcome("cancelled", "the run was cancelled")
        report = decode(reader.fields, Report)
        outcome = report.get("outcome") or stopped or _sudden_end(code, report)
        return outcome._replace(seconds=time.monotonic() - started)


def _load_decoder() -> None:
    """Imports cattrs, which takes a tenth of a small run's time unless it is done while the child starts."""
    import_module("cattrs")


def _sudden_end(code: int, report: Report) -> Outcome:
    """Returns the outcome of a child that crashed, or whose program called `exit`."""
    if "running" not in report:
        return Outcome("crash", f"the compiler {ending(code)}")
    span = crash_site(report["running"], report["frames"]) if "frames" in report else None
    return Outcome("crash", f"the program {ending(code)}", span) if code else Outcome("ok")


def lowered_by(run: Run, start: int = 0) -> tuple[Outcome, Lowered | None]:
    """Waits for a run that was given a `lowering`. Its text is at offset `start` in its file."""
    pieces: list[str] = []
    outcome = run.wait(pieces.append, lambda _: None)
    if outcome.status != "ok":
        return outcome, None
    lowered = decode(json.loads("".join(pieces)), Lowered)
    diagnostics = []
    for found in lowered.diagnostics:
        notes = tuple(Note(note.span.shifted(start), note.message) for note in found.notes)
        diagnostics.append(replace(found, span=found.span.shifted(start), notes=notes, op_start=None))
    return outcome, lowered._replace(diagnostics=diagnostics)


class _ReportReader:
    """Takes the child's reports out of its stderr, and passes the rest on."""

    def __init__(self, marker: str, pass_on: Sink) -> None:
        #: The fields of all reports so far, as JSON gave them.
        self.fields: dict[str, Any] = {}
        self._marker = marker
        self._pass_on = pass_on
        self._held = ""

    def feed(self, text: str) -> None:
        *lines, self._held = (self._held + text).split("\n")
        for line in lines:
            printed, marker, report = line.partition(self._marker)
            if marker:
                self.fields.update(json.loads(report))
            if printed or not marker:
                self._pass_on(printed if marker else f"{printed}\n")
        if self._held and self._marker[0] not in self._held:
            self._pass_on(self._held)
            self._held = ""

"""Runs a function in a child process, which also lowers and compiles it. Nothing here loads LLVM."""

import codecs
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, NamedTuple

from mlir_lsp.execution.crash_sites import CodeMap, crash_site
from mlir_lsp.execution.protocol import Emit, Lowering, Request, Status
from mlir_lsp.execution.protocol import Outcome as Outcome
from mlir_lsp.execution.signatures import why_not_runnable as why_not_runnable
from mlir_lsp.source.diagnostics import Diagnostic, Note, Severity, Span

Sink = Callable[[str], None]

_CHUNK = 1 << 16
#: How many chunks may wait for a slow reader before the program is made to wait too.
_BACKLOG = 64
_CRASHES = {
    "SIGSEGV": "a segmentation fault (an invalid memory access, or a stack overflow)",
    "SIGBUS": "a bus error (an invalid memory access)",
    "SIGFPE": "an arithmetic exception (an integer division by zero, or one that overflows)",
    "SIGILL": "an illegal instruction (a trap, or undefined behaviour)",
    "SIGTRAP": "a trap",
    "SIGABRT": "an abort (a failed assertion, or a damaged heap)",
    "SIGKILL": "a kill signal (the machine may have run out of memory)",
}


class Run:
    """One run. `wait` starts it, and `cancel` may be called from any thread at any time."""

    def __init__(
        self,
        part_text: str,
        entry: str,
        arguments: Sequence[str] = (),
        timeout: float | None = None,
        checks: bool = True,
        *,
        shared_libs: Sequence[str] = (),
        emit: Emit | None = None,
        print_arguments: bool = False,
        path: str | None = None,
        save: str | None = None,
        lowering: Lowering | None = None,
        root: tuple[str, int] | None = None,
        for_editor: bool = False,
    ) -> None:
        marker = f"\0{os.urandom(12).hex()}"
        self._request = Request(
            part_text,
            entry,
            list(arguments),
            checks,
            list(shared_libs),
            emit,
            print_arguments,
            marker,
            path=path,
            save=save,
            lowering=lowering,
            root=root,
            for_editor=for_editor,
        )
        self._timeout = timeout
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._stopped: Status | None = None
        self._report: dict[str, Any] = {}

    def cancel(self) -> None:
        self._stop("cancelled")

    def wait(self, on_output: Sink, on_error: Sink | None = None) -> Outcome:
        """Calls the sinks on this thread. What the program writes to stderr goes to `on_error`, if there is one."""
        started = time.monotonic()
        with self._lock:
            if self._stopped:
                return self._outcome(0)
            try:
                child = self._child = _spawn()
            except OSError as error:
                return Outcome("error", f"cannot start a process to run the program: {error}")
        timer = threading.Timer(min(self._timeout or 0, threading.TIMEOUT_MAX), self._stop, ["timeout"])
        try:
            if self._timeout is not None:
                timer.start()
            self._converse(child, on_output, on_error or on_output)
            child.wait()
        finally:
            timer.cancel()
            with self._lock:
                _kill(child)
                self._child = None
            child.wait()
            assert child.stdin
            with suppress(OSError):
                child.stdin.close()
        return self._outcome(child.returncode)._replace(seconds=time.monotonic() - started)

    def _stop(self, status: Status) -> None:
        with self._lock:
            self._stopped = self._stopped or status
            if self._child:
                _kill(self._child)

    def _converse(self, child: "subprocess.Popen[bytes]", on_output: Sink, on_error: Sink) -> None:
        assert child.stdin
        reports = _Reports(self._request.marker, self._report, on_error)
        chunks: SimpleQueue[tuple[Sink, str] | None] = SimpleQueue()
        room = threading.Semaphore(_BACKLOG)
        for pipe, sink in ((child.stdout, on_output), (child.stderr, reports.feed)):
            threading.Thread(target=_pump, args=(pipe, sink, chunks, room), daemon=True).start()
        try:
            with suppress(OSError):  # The child is gone already, and its exit status says why.
                child.stdin.write(json.dumps(self._request).encode() + b"\n")
                child.stdin.flush()
            for _ in ("stdout", "stderr"):
                for sink, text in iter(chunks.get, None):
                    sink(text)
                    room.release()
        finally:
            room.release(_BACKLOG)

    def _outcome(self, code: int) -> Outcome:
        report = self._report
        if "status" in report:
            span = Span(*report["span"]) if report["span"] else None
            details = {name: report[name] for name in ("call_seconds", "is_shortened")}
            return Outcome(report["status"], report["message"], span, **details)
        if self._stopped == "timeout":
            return Outcome("timeout", f"the run was stopped at its time limit of {self._timeout:g} s")
        if self._stopped:
            return Outcome("cancelled", "the run was cancelled")
        if not report.get("running"):
            return Outcome("crash", f"the compiler {ending(code)}")
        span = crash_site(CodeMap(*report["running"]), report["frames"]) if "frames" in report else None
        return Outcome("crash", f"the program {ending(code)}", span) if code else Outcome("ok")


class Lowered(NamedTuple):
    #: The fields of each `steps.View`.
    steps: list[dict[str, Any]]
    command: str
    omitted: list[str]
    diagnostics: list[Diagnostic]


def lowered_by(run: Run, start: int = 0) -> tuple[Outcome, Lowered | None]:
    """Waits for a run that was given a `lowering`, of text that is at offset `start` in its file."""
    pieces: list[str] = []
    outcome = run.wait(pieces.append, lambda _: None)
    if outcome.status != "ok":
        return outcome, None
    answer = json.loads("".join(pieces))
    if "wrong" in answer:
        return Outcome("error", answer["wrong"]), None

    def placed(span: list[int]) -> Span:
        return Span(*span).shifted(start)

    diagnostics = [
        Diagnostic(code, Severity(level), message, placed(span), tuple(Note(placed(at), text) for at, text, _ in notes))
        for code, level, message, span, notes in answer["diagnostics"]
    ]
    return outcome, Lowered(answer["steps"], answer["command"], answer["omitted"], diagnostics)


class _Reports:
    """Takes the child's reports out of its stderr."""

    def __init__(self, marker: str, report: dict[str, Any], rest: Sink) -> None:
        self.marker, self.report, self.rest = marker, report, rest
        self.held = ""

    def feed(self, text: str) -> None:
        *lines, self.held = (self.held + text).split("\n")
        for line in lines:
            own, marker, report = line.partition(self.marker)
            if marker:
                self.report.update(json.loads(report))
            if own or not marker:
                self.rest(own if marker else f"{own}\n")
        if self.held and self.marker[0] not in self.held:
            self.rest(self.held)
            self.held = ""


def _spawn() -> "subprocess.Popen[bytes]":
    # -P keeps the user's folder off the import path, and -u unbuffers C's stdout too, so a crash loses nothing.
    command = [sys.executable, "-P", "-u", "-m", "mlir_lsp.execution.child"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, start_new_session=True)


def _kill(child: "subprocess.Popen[bytes]") -> None:
    if child.returncode is not None:
        return
    with suppress(OSError):
        if sys.platform == "win32":
            child.kill()
        else:
            os.killpg(child.pid, signal.SIGKILL)


def _pump(
    pipe: IO[bytes], sink: Sink, chunks: "SimpleQueue[tuple[Sink, str] | None]", room: threading.Semaphore
) -> None:
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    with pipe:
        while room.acquire() and (data := os.read(pipe.fileno(), _CHUNK)):
            chunks.put((sink, decoder.decode(data)))
    if rest := decoder.decode(b"", final=True):
        chunks.put((sink, rest))
    chunks.put(None)


def ending(code: int) -> str:
    if code >= 0:
        return f"exited with status {code}"
    name = next((known.name for known in signal.Signals if known == -code), f"signal {-code}")
    return f"crashed with {_CRASHES.get(name, name)}"

"""Starts the tool: without a shell, in an empty folder, and with limits on its time and its output."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from mlir_lsp.execution.api import ending
from mlir_lsp.source.faults import Cancelled
from mlir_lsp.source.reading import MAX_SIZE

LENIENT = "--allow-unregistered-dialect"
_GUARD = str(Path(__file__).with_name("guard.py"))
_POLL_SECONDS = 0.2
_MOST_MESSAGES = 1 << 20
_MOST_QUOTED = 500


class ToolError(Exception):
    """Says what went wrong, for the user."""


class Output(NamedTuple):
    #: False if the tool rejected its input or its flags.
    ok: bool
    data: bytes
    messages: str

    @property
    def text(self) -> str:
        return self.data.decode(errors="replace").replace("\r\n", "\n")


def excerpt(messages: str) -> str:
    """Without LLVM's stack dump. A failed assertion comes before that."""
    return messages.partition("PLEASE submit a bug report")[0].strip()[:_MOST_QUOTED]


@contextmanager
def _guarded_folder() -> Iterator[tuple[str, IO[bytes]]]:
    """A temporary folder, and where to write the id of the process that works in it. Neither outlives the server."""
    with tempfile.TemporaryDirectory(prefix="mlir-lsp-", ignore_cleanup_errors=True) as folder:
        command = [sys.executable, "-I", "-S", _GUARD, folder]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(
            command, bufsize=0, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
        ) as guard:
            assert guard.stdin
            try:
                yield folder, guard.stdin
            finally:
                shutil.rmtree(folder, ignore_errors=True)
                guard.kill()


class Tool:
    """For one job, which may run it several times. `cancel` may be called from any thread at any time."""

    def __init__(self, path: str, seconds: float) -> None:
        self.path, self.name, self.seconds = path, os.path.basename(path), seconds
        self._lock, self._is_cancelled = threading.Lock(), False
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def typed_name(self) -> str:
        """What starts it in a shell."""
        return self.name if shutil.which(self.name) == self.path else self.path

    def cancel(self) -> None:
        self._is_cancelled = True
        self._kill()

    def run(self, flags: Sequence[str], source: str | bytes = b"") -> Output:
        """Raises ToolError unless it ends by itself and in good order."""
        data = source.encode(errors="replace") if isinstance(source, str) else source
        try:
            # Files, unlike pipes, cannot be held open against us by what the tool starts.
            with _guarded_folder() as (folder, guard):
                given, result, messages = (Path(folder, name) for name in ("in", "out", "messages"))
                given.write_bytes(data)
                with given.open("rb") as stdin, result.open("wb") as stdout, messages.open("wb") as stderr, self._lock:
                    if self._is_cancelled:
                        raise Cancelled
                    child = self._child = subprocess.Popen(
                        [self.path, *flags],
                        stdin=stdin,
                        stdout=stdout,
                        stderr=stderr,
                        cwd=folder,
                        start_new_session=True,
                    )
                with suppress(OSError):
                    guard.write(str(child.pid).encode())
                self._wait(child, [result, messages])
                with messages.open("rb") as stream:
                    said = stream.read(_MOST_MESSAGES).decode(errors="replace")
                if child.returncode not in (0, 1):
                    raise ToolError(f"{self.name} {ending(child.returncode)}\n{excerpt(said)}".strip())
                return Output(child.returncode == 0, result.read_bytes(), said)
        except (OSError, ValueError) as error:
            raise ToolError(f"cannot run {self.path}: {getattr(error, 'strerror', None) or error}") from None

    def _wait(self, child: "subprocess.Popen[bytes]", outputs: Sequence[Path]) -> None:
        deadline = time.monotonic() + self.seconds
        try:
            while child.returncode is None:
                if time.monotonic() > deadline:
                    raise ToolError(f"{self.name} was stopped at its time limit of {self.seconds:g} s")
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_POLL_SECONDS)
                if sum(path.stat().st_size for path in outputs) > MAX_SIZE:
                    raise ToolError(f"{self.name} was stopped after it had written 500 MB")
        finally:
            self._kill()
            child.wait()
        if self._is_cancelled:
            raise Cancelled

    def _kill(self) -> None:
        """With all that it has started, as the tool may be a script around the real one."""
        with self._lock, suppress(OSError):
            child, self._child = self._child, None
            if child and sys.platform == "win32":
                child.kill()
            elif child:
                os.killpg(child.pid, signal.SIGKILL)


def required(tool: Tool, output: Output) -> Output:
    if not output.ok:
        raise ToolError(f"{tool.name} failed: {excerpt(output.messages) or 'it gave no reason'}")
    return output

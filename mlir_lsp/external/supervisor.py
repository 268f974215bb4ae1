"""The supervisor of every child process: a run, a scan of a project, or the user's opt tool.

A child starts without a shell and in a process group of its own. The whole group is killed when the child ends, is
cancelled or reaches a limit, and also if this process dies.
"""

import codecs
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import IO, Any, NamedTuple

from mlir_lsp.source.faults import Cancelled
from mlir_lsp.source.reading import MAX_SIZE

Sink = Callable[[str], object]
_Chunks = SimpleQueue[tuple[Sink, str] | None]

_GUARD = os.path.join(os.path.dirname(__file__), "guard.py")
_POLL_SECONDS = 0.2
_LONGEST_STDERR = 1 << 20
_CHUNK = 1 << 16
#: How many chunks may wait for a slow reader before the child is made to wait too.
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


class CannotStart(OSError):
    """The system refused to start a child."""


class LimitReached(Exception):
    """A child was stopped for its time or its output. The text ends a sentence that starts with the child's name."""


class Finished(NamedTuple):
    code: int
    stdout: bytes
    stderr: bytes


def ending(code: int) -> str:
    """Returns how a child with this exit code ended, as the rest of a sentence that starts with its name."""
    if code >= 0:
        return f"exited with status {code}"
    name = next((known.name for known in signal.Signals if known == -code), f"signal {-code}")
    return f"crashed with {_CRASHES.get(name, name)}"


class Supervisor:
    """Runs the children of one job, one at a time, each for at most `seconds`.

    Running one raises CannotStart, or LimitReached or Cancelled if it is stopped.
    """

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds
        self.child: subprocess.Popen[bytes] | None = None
        self._is_cancelled = False
        self._lock = threading.Lock()

    def cancel(self) -> None:
        """Stops the child and all later ones. Any thread may call this at any time."""
        self._is_cancelled = True
        self._kill()

    def run_program(self, command: Sequence[str], stdin: bytes) -> Finished:
        """Runs someone else's program in an empty temporary folder."""
        from tempfile import TemporaryDirectory, TemporaryFile

        # Files, unlike pipes, cannot be held open against us by what the program starts.
        with (
            TemporaryDirectory(prefix="mlir-lsp-", ignore_cleanup_errors=True) as folder,
            TemporaryFile() as given,
            TemporaryFile() as stdout,
            TemporaryFile() as stderr,
        ):
            given.write(stdin)
            given.seek(0)
            with self._started(command, folder, stdin=given, stdout=stdout, stderr=stderr) as child:
                while child.returncode is None:
                    with suppress(subprocess.TimeoutExpired):
                        child.wait(_POLL_SECONDS)
                    if sum(os.fstat(file.fileno()).st_size for file in (stdout, stderr)) > MAX_SIZE:
                        raise LimitReached("was stopped after it had written 500 MB")
            stdout.seek(0)
            stderr.seek(0)
            return Finished(child.returncode, stdout.read(), stderr.read(_LONGEST_STDERR))

    def run_module(
        self, module: str, stdin: str, on_stdout: Sink, on_stderr: Sink, meanwhile: Callable[[], object] | None = None
    ) -> int:
        """Runs one of our own modules, and returns its exit code.

        The sinks get its output as it comes, on this thread. `meanwhile` is called while the child is starting up.
        """
        # -P keeps the user's folder off the import path, and -u unbuffers C's stdout too, so a crash loses nothing.
        command = [sys.executable, "-P", "-u", "-m", module]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        pipe = subprocess.PIPE
        with self._started(command, env=environment, stdin=pipe, stdout=pipe, stderr=pipe) as child:
            assert child.stdin
            chunks: _Chunks = SimpleQueue()
            room = threading.Semaphore(_BACKLOG)
            for stream, sink in ((child.stdout, on_stdout), (child.stderr, on_stderr)):
                threading.Thread(target=_pump, args=(stream, sink, chunks, room), daemon=True).start()
            try:
                # If the child is gone already, its exit code says why.
                with suppress(OSError), child.stdin:
                    if meanwhile:
                        meanwhile()
                    child.stdin.write(stdin.encode())
                for _ in ("stdout", "stderr"):
                    for sink, text in iter(chunks.get, None):
                        sink(text)
                        room.release()
            finally:
                room.release(_BACKLOG)
            return child.wait()

    @contextmanager
    def _started(
        self, command: Sequence[str], folder: str | None = None, **options: Any
    ) -> Iterator["subprocess.Popen[bytes]"]:
        """Starts a child under the time limit. Neither it nor its folder outlives the block."""
        is_late = threading.Event()

        def stop_at_limit() -> None:
            is_late.set()
            self._kill()

        timer = threading.Timer(min(self.seconds or 0, threading.TIMEOUT_MAX), stop_at_limit)
        with _guarded(folder) as guard:
            with self._lock:
                if self._is_cancelled:
                    raise Cancelled
                child = self.child = _spawn(command, cwd=folder, **options)
            try:
                with suppress(OSError):
                    guard.write(str(child.pid).encode())
                if self.seconds is not None:
                    timer.start()
                yield child
            finally:
                timer.cancel()
                self._kill()
                child.wait()
        if is_late.is_set():
            raise LimitReached(f"was stopped at its time limit of {self.seconds:g} s")
        if self._is_cancelled:
            raise Cancelled

    def _kill(self) -> None:
        """Kills the child and all that it has started, as a tool may be a script around the real one."""
        with self._lock, suppress(OSError):
            child = self.child
            self.child = None
            if child and sys.platform == "win32":
                child.kill()
            elif child:
                os.killpg(child.pid, signal.SIGKILL)


def _spawn(command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(command, start_new_session=True, **options)
    except OSError as error:
        raise CannotStart(*error.args) from error


@contextmanager
def _guarded(folder: str | None) -> Iterator[IO[bytes]]:
    """Runs `guard.py` during the block, and removes the folder after it. Yields where to write the child's id."""
    command = [sys.executable, "-I", "-S", _GUARD, folder or ""]
    quiet = subprocess.DEVNULL
    with _spawn(command, bufsize=0, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet) as guard:
        assert guard.stdin
        try:
            yield guard.stdin
        finally:
            if folder:
                import shutil

                shutil.rmtree(folder, ignore_errors=True)
            guard.kill()


def _pump(pipe: IO[bytes], sink: Sink, chunks: _Chunks, room: threading.Semaphore) -> None:
    """Queues the text of a pipe for its sink, and then None."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    with pipe:
        while room.acquire() and (data := os.read(pipe.fileno(), _CHUNK)):
            chunks.put((sink, decoder.decode(data)))
    if rest := decoder.decode(b"", final=True):
        chunks.put((sink, rest))
    chunks.put(None)

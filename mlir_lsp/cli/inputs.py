"""The files that a command is given: finding them in folders, and saying why one cannot be read or written."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mlir_lsp.cli.render import printable
from mlir_lsp.source.reading import MLIR_SUFFIXES, TextFile, decode_mlir, read_mlir, read_stream

STDIN = "-"


class InputError(Exception):
    """Says which file, and why it cannot be used."""


def display_name(path: str | Path) -> str:
    return "<stdin>" if str(path) == STDIN else str(path)


def read_input(path: str | Path) -> TextFile:
    name = display_name(path)
    try:
        if str(path) != STDIN:
            return read_mlir(path)
        if sys.stdin is None:
            raise InputError(f"{name}: it is closed")
        return decode_mlir(read_stream(sys.stdin.buffer, name), name)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None


@contextmanager
def writing_to(path: str) -> Iterator[None]:
    """Reports a write that fails as an InputError."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{display_name(path)}: cannot write the file: {error.strerror}") from None


def expand(paths: Sequence[str]) -> list[str]:
    """Each path, or for a folder the MLIR files under it. A file that is reached twice is given once."""
    found: dict[str, str] = {}
    for path in paths:
        for file in _files_under(path) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    if not found:
        raise InputError(f"there is no .mlir file in {', '.join(paths)}")
    return list(found.values())


def _files_under(top: str) -> Iterator[str]:
    """Leaves out hidden folders. One that cannot be listed is given as a file, so that reading it says why."""
    failures: list[OSError] = []
    for folder, folders, files in os.walk(top, onerror=failures.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (os.path.join(folder, name) for name in sorted(files) if name.endswith(MLIR_SUFFIXES)):
            if reason := _why_left_out(path, top):
                print(printable(f"{path}: note: left out, as {reason}"), file=sys.stderr)
            else:
                yield path
    yield from (failure.filename for failure in failures)


def _why_left_out(path: str, top: str) -> str | None:
    if os.path.islink(path) and not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(top)):
        return "it is a link that leads out of the folder; name it to have it read"
    if os.path.exists(path) and not os.path.isfile(path):
        return "it is not a regular file"
    return None

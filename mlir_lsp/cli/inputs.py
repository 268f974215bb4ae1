"""Reading the files that the user names."""

import codecs
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlir_lsp.workspace.document import MAX_SIZE

STDIN = "-"
_BYTECODE = b"ML\xefR"
_SNIFFED = 4096


class InputError(Exception):
    """Says which file, and why it cannot be used."""


def display_name(path: str | Path) -> str:
    return "<stdin>" if str(path) == STDIN else str(path)


def encoding_of(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"


def read_source(path: str | Path) -> str:
    return decode_source(read_bytes(path), display_name(path))


def read_bytes(path: str | Path) -> bytes:
    name = display_name(path)
    if str(path) == STDIN and sys.stdin is None:
        raise InputError(f"{name}: it is closed")
    try:
        if str(path) != STDIN and os.path.getsize(path) > MAX_SIZE:
            raise InputError(f"{name}: the file is over 500 MB, too large to read")
        return sys.stdin.buffer.read(MAX_SIZE + 1) if str(path) == STDIN else Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None


def decode_source(data: bytes, name: str) -> str:
    """With its line ends as they are. Like MLIR, we let strings and comments hold bytes that are not UTF-8."""
    try:
        if data.startswith(_BYTECODE):
            raise InputError(f"{name}: this is MLIR bytecode; turn it into text first: mlir-opt {name} -o text.mlir")
        text = data.decode(encoding_of(data), errors="surrogateescape")
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: this is not valid UTF-16: {error.reason}") from None
    if "\0" in text[:_SNIFFED]:
        raise InputError(f"{name}: this is a binary file, not MLIR text")
    return text


def expand(paths: Sequence[str]) -> list[str]:
    """Each path, or for a folder the `.mlir` files under it. A file that is named twice is given once."""
    found: dict[str, str] = {}
    for path in paths:
        for file in _files_under(path) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.abspath(file), file)
    if not found:
        raise InputError(f"there is no .mlir file in {', '.join(paths)}")
    return list(found.values())


def _files_under(top: str) -> Iterator[str]:
    """Leaves out hidden folders. One that cannot be listed is given as a file, so that reading it says why."""
    failures: list[OSError] = []
    for folder, folders, files in os.walk(top, onerror=failures.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (os.path.join(folder, name) for name in sorted(files) if name.endswith(".mlir"))
    yield from (failure.filename for failure in failures)

"""The one reader of users' files, for the command line, the API and the server.

Every refusal is an OSError whose `strerror` names the cause.
"""

import errno
import io
import json
import os
import re
import select
import stat
from typing import IO, NamedTuple

from mlir_lsp.source.buffer import normalise_line_ends

#: In bytes for a file, in characters for a document.
MAX_SIZE = 500 * 1024 * 1024
#: Those that the VS Code extension serves too.
MLIR_SUFFIXES = (".mlir", ".ttir", ".ttgir", ".irdl")
BYTECODE_MAGIC = b"ML\xefR"
StrPath = str | os.PathLike[str]

_CHUNK = 1 << 20
_SEARCHED_FOR_NUL = 4096
#: MLIR takes NUL as white space, so it shows a binary file only at the start or beside other control characters.
_looks_binary = re.compile(r"^\0|[\x01-\x08\x0e-\x1f\x7f]").search
_SECONDS_FOR_A_WRITER = 2
#: Without it, opening a named pipe waits for a writer that may never come.
_NO_WAITING = getattr(os, "O_NONBLOCK", 0)


class TextFile(NamedTuple):
    """A file as it was read. `text` has the file's own line ends, and no byte order mark."""

    data: bytes
    encoding: str
    text: str


def decode(data: bytes, errors: str = "surrogateescape") -> TextFile:
    """UTF-8, UTF-16 or UTF-32. Like MLIR, we let strings and comments hold bytes that are not UTF-8."""
    encoding = json.detect_encoding(data)
    return TextFile(data, encoding, data.decode(encoding, errors))


def decode_mlir(data: bytes, name: StrPath) -> TextFile:
    """Refuses what is not text."""
    if data.startswith(BYTECODE_MAGIC):
        raise _refusal(f"this is MLIR bytecode; turn it into text first: mlir-opt {name} -o text.mlir", name)
    try:
        file = decode(data)
    except UnicodeDecodeError as error:
        raise _refusal(f"this is a binary file, or damaged {error.encoding.upper()}: {error.reason}", name) from None
    head = file.text[:_SEARCHED_FOR_NUL]
    if "\0" in head and _looks_binary(head):
        raise _refusal("this is a binary file, not MLIR text", name)
    return file


def read_mlir(path: StrPath) -> TextFile:
    """A file that the user has named, which may be a pipe or a terminal."""
    with open(path, "rb", buffering=0, opener=_open_at_once) as stream:
        first = _first_bytes(stream, path) if _NO_WAITING else b""
        return decode_mlir(first + read_stream(stream, path), path)


def _first_bytes(stream: io.FileIO, name: StrPath) -> bytes:
    """Refuses a device, and a pipe with no writer. Gives what it had to read to tell; later reads wait as usual."""
    mode = os.fstat(stream.fileno()).st_mode
    # None means that there is nothing to read yet, and b"" that there never will be.
    first: bytes | None = None
    if stat.S_ISCHR(mode) and not stream.isatty() and stream.read(1) != b"":
        raise _refusal("this is a device that may never end, not a file", name)
    if stat.S_ISFIFO(mode) and not select.select([stream], [], [], _SECONDS_FOR_A_WRITER)[0]:
        first = stream.read(1)
        if first == b"":
            raise _refusal("this is a pipe that nothing writes to", name)
    os.set_blocking(stream.fileno(), True)
    return first or b""


def read_text(path: StrPath, limit: int = MAX_SIZE) -> str:
    """A file that we came upon and will not write, such as an include. Its line ends become "\\n"."""
    return normalise_line_ends(decode(read_bytes(path, limit), "replace").text)


def read_head(path: StrPath, size: int) -> str:
    """As `read_text`, but only of the first `size` bytes."""
    with _open_regular(path) as stream:
        return normalise_line_ends(decode(stream.read(size) or b"", "replace").text)


def read_bytes(path: StrPath, limit: int = MAX_SIZE) -> bytes:
    """Only of a regular file."""
    with _open_regular(path) as stream:
        return read_stream(stream, path, limit)


def read_stream(stream: IO[bytes], name: StrPath, limit: int = MAX_SIZE) -> bytes:
    """Stops at the limit, as the stream may have no end."""
    too_large = OSError(errno.EFBIG, f"the file is over {limit >> 20} MB, too large to read", os.fspath(name))
    if isinstance(stream, io.FileIO) and os.fstat(stream.fileno()).st_size > limit:
        raise too_large
    data = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        if data.tell() + len(chunk) > limit:
            raise too_large
        data.write(chunk)
    return data.getvalue()


def require_regular(path: StrPath) -> None:
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise _refusal("this is not a regular file", path)


def _open_regular(path: StrPath) -> io.FileIO:
    require_regular(path)
    return io.FileIO(path, opener=_open_at_once)


def _open_at_once(path: str, flags: int) -> int:
    return os.open(path, flags | _NO_WAITING)


def _refusal(reason: str, name: StrPath) -> OSError:
    return OSError(errno.EINVAL, reason, os.fspath(name))

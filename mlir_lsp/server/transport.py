"""Messages on a pair of byte streams, framed by Content-Length."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from threading import Lock
from typing import BinaryIO

#: More than any document that we check, even with every character escaped.
_LARGEST_MESSAGE = 4 << 30


def claim_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Private copies of stdin and stdout. A stray print, or a child process, then cannot corrupt the stream."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    sys.stdout.flush()
    os.dup2(2, 1)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return incoming, outgoing


def read_messages(stream: BinaryIO) -> Iterator[bytes | None]:
    """Each body, until the stream ends; None for headers that give no length."""
    length, has_headers = None, False
    while line := stream.readline():
        if line.strip():
            has_headers = True
            # After a body of unknown length, the next header follows on the same line.
            _, found, number = line.lower().rpartition(b"content-length:")
            if found and (number := number.strip()).isdigit() and len(number) < 12 and int(number) < _LARGEST_MESSAGE:
                length = int(number)
        elif has_headers:
            yield None if length is None else stream.read(length)
            length, has_headers = None, False


class Writer:
    """Any thread may write. A client that has gone is noticed by the reader, so it is no error here."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._lock = stream, Lock()

    def write(self, data: bytes) -> None:
        with self._lock, suppress(OSError, ValueError):
            self._stream.write(b"Content-Length: %d\r\n\r\n%b" % (len(data), data))
            self._stream.flush()

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self._stream.close()

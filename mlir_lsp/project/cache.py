"""A cache on disk. An entry that is missing, damaged or of another version is worked out again."""

import json
import os
import sys
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from mlir_lsp import __version__

FOLDER_VARIABLE = "MLIR_LSP_CACHE_DIR"
#: Raise it when the layout of what is cached, or what the readers make of a file, changes within a release.
_FORMAT = 4
#: A file that changed this recently may change again and keep its times.
UNSETTLED_NS = 2_000_000_000
_STATUS_LENGTH = 4
_LARGEST_SUMMED = 1 << 24

#: A file's status, then its checksum if the status might not show a change. None if it does not exist.
Stamp = list[int] | None


def stamp(path: str) -> Stamp:
    found = _status(path)
    # On Windows the second time is that of creation, so nothing shows a write whose time was set back.
    if found and (sys.platform == "win32" or not is_settled(found)):
        found += _checksum(path)
    return found


def is_settled(known: Stamp) -> bool:
    return known is not None and max(known[:2]) < time.time_ns() - UNSETTLED_NS


def are_current(stamps: Mapping[str, Stamp]) -> bool:
    return all(_is_current(path, known) for path, known in stamps.items())


def _is_current(path: str, known: Stamp) -> bool:
    found = _status(path)
    if found and known and len(known) > _STATUS_LENGTH:
        found += _checksum(path)
    return found == known


def _status(path: str) -> Stamp:
    """Returns a file's times, inode and size. `cp -p`, rsync and Nix set the modification time, but not ctime."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return [status.st_mtime_ns, status.st_ctime_ns, status.st_ino, status.st_size]


def _checksum(path: str) -> list[int]:
    """Returns a list of the file's checksum, which is empty if it cannot be read."""
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return [zlib.crc32(file.read(_LARGEST_SUMMED))]
    return []


def _folder() -> Path:
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(chosen)
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return Path(base or os.path.expanduser("~/Library/Caches" if sys.platform == "darwin" else "~/.cache"), "mlir-lsp")


def _path(kind: str, key: str) -> Path:
    return _folder() / f"{kind}-{zlib.crc32(os.fsencode(key)):08x}"


def _header(key: str, body: bytes) -> bytes:
    return json.dumps([__version__, _FORMAT, key, zlib.crc32(body)]).encode()


def load(kind: str, key: str) -> Any:
    try:
        header, _, body = _path(kind, key).read_bytes().partition(b"\n")
    except OSError:
        return None
    return json.loads(body) if header == _header(key, body) else None


def store(kind: str, key: str, value: Any) -> None:
    path = _path(kind, key)
    body = json.dumps(value, separators=(",", ":")).encode()
    draft = path.with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_header(key, body) + b"\n" + body)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

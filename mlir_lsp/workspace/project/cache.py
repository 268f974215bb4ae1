"""What is kept on disk between runs. Anything missing, damaged or of another version is simply worked out again."""

import json
import os
import sys
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from mlir_lsp import __version__

FOLDER_VARIABLE = "MLIR_LSP_CACHE_DIR"
#: Raise it when the layout of what is cached, or what the readers make of a file, changes within a release.
_FORMAT = 2

#: A file's time of change and size; None if it does not exist.
Stamp = list[int] | None


def stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return [status.st_mtime_ns, status.st_size]


def are_current(stamps: Mapping[str, Stamp]) -> bool:
    return all(stamp(path) == known for path, known in stamps.items())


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
    path, body = _path(kind, key), json.dumps(value, separators=(",", ":")).encode()
    draft = path.with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_header(key, body) + b"\n" + body)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

"""The one writer of users' files. A write that fails leaves the file as it was, and raises OSError.

Only the contents change: links of both kinds, the owner, the mode and extended attributes stay.
"""

import errno
import os
import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from mlir_lsp.source.reading import StrPath, TextFile, read_bytes, require_regular

_DESCRIPTORS = {"/dev/stdout": "/dev/fd/1", "/dev/stderr": "/dev/fd/2"}
_descriptor = re.compile(r"/(?:dev|proc/self)/fd/(\d{1,9})").fullmatch
_PREFIX = ".mlir-lsp-"


def encode_like(old: TextFile, text: str) -> bytes:
    """In the encoding of `old`, with its byte order mark. Refuses if that would change bytes that were not edited."""

    def encode(text: str) -> bytes:
        # Python writes these two little-endian, whichever way they were read.
        if old.encoding in ("utf-16", "utf-32") and not old.data.startswith("".encode(old.encoding)):
            return f"\ufeff{text}".encode(f"{old.encoding}-be")
        return text.encode(old.encoding, "surrogateescape")

    with suppress(UnicodeEncodeError):
        if encode(old.text) == old.data:
            return encode(text)
    raise OSError(errno.EILSEQ, f"it is not valid {old.encoding.upper()}")


def rewrite(path: StrPath, old: TextFile, text: str) -> None:
    """Puts `text` in the file that `old` was read from, unless that has changed since."""
    require_regular(path)
    _replace(Path(os.path.realpath(path)), encode_like(old, text), old.data)


def write_file(path: StrPath, data: bytes) -> None:
    """Makes or replaces a file. A pipe, a device or an open descriptor is just written to."""
    name = os.fspath(path)
    if descriptor := _descriptor(_DESCRIPTORS.get(name, name)):
        with open(int(descriptor[1]), "wb", closefd=False) as stream:
            stream.write(data)
    elif name.endswith(os.sep) or (os.path.exists(name) and not os.path.isfile(name)):
        with open(name, "wb") as stream:
            stream.write(data)
    else:
        _replace(Path(os.path.realpath(name)), data, None)


def _replace(path: Path, data: bytes, expected: bytes | None) -> None:
    """By renaming a draft, so that nobody sees half a file; but in place if a draft cannot stand for the file."""
    exists = expected is not None or os.path.lexists(path)
    if exists:
        # A rename would get round the file's own permissions.
        path.open("r+b").close()
    is_beside = not exists or os.access(path.parent, os.W_OK)
    with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=path.parent if is_beside else None) as folder:
        draft = Path(folder, path.name)
        draft.touch()
        _fill(draft, data)
        can_rename = not exists or (is_beside and _take_attributes(draft, path))
        if can_rename:
            _require_unchanged(path, expected, data)
            try:
                draft.replace(path)
                return
            except OSError as error:
                # The file is mounted by itself, as into a container.
                if error.errno not in (errno.EBUSY, errno.EXDEV):
                    raise
    _overwrite(path, data, expected, draft.parent.parent)


def _require_unchanged(path: Path, expected: bytes | None, data: bytes) -> None:
    """It may hold the new contents already, if it was also written under another of its names."""
    if expected is not None and read_bytes(path) not in (expected, data):
        raise OSError(errno.EBUSY, "it has changed since it was read")


def _take_attributes(draft: Path, path: Path) -> bool:
    """Tells whether the draft now differs from the file in nothing but its contents and times."""
    status = path.stat()
    # Only on Linux can Python see extended attributes and access lists.
    if status.st_nlink > 1 or not hasattr(os, "listxattr"):
        return False
    try:
        os.chown(draft, status.st_uid, status.st_gid)
        shutil.copystat(path, draft)
        os.utime(draft)
        return _attributes(draft) == _attributes(path)
    except OSError:
        return False


def _attributes(path: Path) -> tuple[object, ...]:
    status = path.stat()
    return status.st_uid, status.st_gid, status.st_mode, {name: os.getxattr(path, name) for name in os.listxattr(path)}


def _overwrite(path: Path, data: bytes, expected: bytes | None, backup_folder: Path) -> None:
    """Keeps a copy of the old contents on disk until the file is whole again."""
    old = path.read_bytes()
    handle, backup = tempfile.mkstemp(prefix=_PREFIX, suffix=".orig", dir=backup_folder)
    os.close(handle)
    is_whole = True
    try:
        _fill(Path(backup), old)
        _require_unchanged(path, expected, data)
        is_whole = False
        try:
            _fill(path, data)
        except BaseException:
            _fill(path, old)
            is_whole = True
            raise
        is_whole = True
    except OSError as error:
        raise error if is_whole else OSError(error.errno, f"{error.strerror}; its old text is in {backup}") from None
    finally:
        if is_whole:
            os.unlink(backup)


def _fill(path: Path, data: bytes) -> None:
    """Cuts the file only afterwards, so that its old room on the disk stays its own."""
    with path.open("r+b") as stream:
        stream.write(data)
        stream.truncate()
        os.fsync(stream.fileno())

"""Decides which project a file belongs to."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mlir_lsp.project.config import FILE_NAME

_CHECKOUTS = (".git", ".hg", ".jj")
_BUILD_FILES = ("CMakeLists.txt", "MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel")
#: How many files and folders are looked at in a sure project, and in a folder that may be anything.
_WHOLE = 500_000
_GLANCE = 3_000


class Root(NamedTuple):
    folder: str
    #: How many files and folders to look at. With 0, only the folder itself is listed.
    reach: int


def find_root(folder: Path, opened: Iterable[Path] = ()) -> Root:
    """Returns the root of the project that a folder is in. `opened` has the editor's folders."""
    folder = Path(os.path.abspath(folder))
    above = [folder, *folder.parents]
    if configured := next((parent for parent in above if _has(parent, [FILE_NAME])), None):
        return Root(str(configured), _GLANCE if _is_shared(configured) else _WHOLE)
    private = [parent for parent in above if not _is_shared(parent)]
    chosen = {Path(os.path.abspath(path)) for path in opened}
    # The outermost of the editor's folders, as a project's submodules are checkouts too.
    candidates = [parent for parent in reversed(private) if parent in chosen]
    checkouts = [parent for parent in private if _has(parent, _CHECKOUTS)]
    if checkouts and not (candidates and candidates[0] in checkouts[0].parents):
        return Root(str(checkouts[0]), _WHOLE)
    if candidates := candidates or [parent for parent in reversed(private) if _has(parent, _BUILD_FILES)]:
        return Root(str(candidates[0]), _WHOLE)
    if folder not in private:
        return Root(str(folder), 0)
    with suppress(OSError):
        folder = Path.cwd() if Path.cwd() in private else folder
    return Root(str(folder), _GLANCE)


def _has(folder: Path, names: Iterable[str]) -> bool:
    return any(os.path.exists(folder / name) for name in names)


def _is_shared(folder: Path) -> bool:
    """Whether it is a home, temporary or top-level folder, which holds many unrelated things."""
    home = Path(os.path.expanduser("~"))
    temporary = filter(None, ("/tmp", "/var/tmp", "/private/tmp", *map(os.environ.get, ("TMPDIR", "TEMP"))))
    return folder == folder.parent or folder in (home, *home.parents, *map(Path, temporary))

"""Finds the files that a `.td` file includes."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlir_lsp.project.config import find_config
from mlir_lsp.project.listing import nearness, read_text
from mlir_lsp.syntax.unknown import MLIR_VERSION
from mlir_lsp.tablegen import prelude

#: Names the include folders of the installed MLIR. An empty value means that none is installed.
INSTALLED_VARIABLE = "MLIR_LSP_MLIR_INCLUDE"
COMPILE_COMMANDS = "tablegen_compile_commands.yml"
_BASE = "mlir/IR/OpBase.td"
_includes_lines = re.compile(r'^\s*includes:\s*"?([^"\n]*)', re.MULTILINE).findall


def installed_folders() -> list[Path]:
    """Returns the installed MLIR's include folders: beside an `mlir-opt` on PATH, or where Debian puts them."""
    if (chosen := os.environ.get(INSTALLED_VARIABLE)) is not None:
        return [Path(os.path.abspath(folder)) for folder in chosen.split(os.pathsep) if folder]
    from shutil import which

    tools = filter(None, (which(f"mlir-opt-{MLIR_VERSION}"), which("mlir-opt")))
    prefixes = [*(Path(tool).resolve().parent.parent for tool in tools), Path(f"/usr/lib/llvm-{MLIR_VERSION}")]
    return [prefix / "include" for prefix in prefixes if os.path.isfile(prefix / "include" / _BASE)][:1]


def stated_folders(root: Path) -> list[Path]:
    """Returns the include folders that `mlir-lsp.toml` names, then those that the project's build names."""
    folders = list(find_config(root).include_dirs)
    for listing in (root / COMPILE_COMMANDS, *sorted(root.glob(f"*/{COMPILE_COMMANDS}"))):
        lines = _includes_lines(read_text(str(listing)))
        folders += [listing.parent / folder for line in dict.fromkeys(lines) for folder in line.split(";") if folder]
    return list(dict.fromkeys(folders))


class Includes:
    def __init__(self, root: Path, stated: Sequence[Path], installed: Sequence[Path], files: Sequence[str]) -> None:
        self._root = root
        self._stated = stated
        self._installed = installed
        #: Paths where a file was sought in vain. If one appears, it may be included in place of what was found.
        self.absent: set[str] = set()
        self._by_name: dict[str, list[str]] = {}
        for path in files:
            self._by_name.setdefault(os.path.basename(path), []).append(path)

    def find(self, name: str, includer: Path) -> Path | None:
        if includer.parent == prelude.FOLDER:
            return prelude.FOLDER / name
        found = self._search(name, includer)
        if found is None and name.startswith("mlir/") and self._search(_BASE, includer) is None:
            return prelude.MAIN
        return found

    def _search(self, name: str, includer: Path) -> Path | None:
        candidates = (os.path.abspath(folder / name) for folder in self._folders(includer))
        found = next(filter(self._is_file, candidates), None)
        if found is None:
            ending = os.sep + os.path.normpath(name)
            alike = (path for path in self._by_name.get(os.path.basename(name), ()) if path.endswith(ending))
            found = max(alike, key=lambda path: nearness(path, str(includer)), default=None)
        return Path(found) if found else None

    def _is_file(self, path: str) -> bool:
        if os.path.isfile(path):
            return True
        # The outermost folder that is missing stands for all that may come to be in it.
        while (parent := os.path.dirname(path)) != path and not os.path.exists(parent):
            path = parent
        if not os.path.exists(path):
            self.absent.add(path)
        return False

    def _folders(self, includer: Path) -> Iterator[Path]:
        around = [folder for folder in includer.parents if folder.is_relative_to(self._root)]
        own = [place for folder in around for place in (folder, folder / "include")]
        yield from self._stated
        # A checkout of MLIR itself must not be mixed with another version's files.
        yield from (folder for folder in own if self._is_file(str(folder / _BASE)))
        yield from self._installed
        yield from own or [includer.parent]

    def is_upstream(self, path: str) -> bool:
        """Whether the file is MLIR's own, whose definitions the bundled catalogue already has."""
        return any(Path(path).is_relative_to(folder) for folder in (*self._installed, prelude.FOLDER))

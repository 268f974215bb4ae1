"""Reads a TableGen file and what it includes into records."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from mlir_lsp.source.reading import read_text
from mlir_lsp.tablegen.instances import Leniency, World
from mlir_lsp.tablegen.preprocessor import Preprocessor, SourceFile
from mlir_lsp.tablegen.records import Place, Records
from mlir_lsp.tablegen.statements import Interpreter

#: Given the name in an `include` and the file that holds it, the file meant; None leaves it to the usual search.
IncludeResolver = Callable[[str, Path], Path | None]


class Reader:
    """Keeps parsed files between reads, until they change on disk.

    An include is sought through `include`, then in `include_dirs`, then beside the file that asks for it.
    A tolerant reader lists errors in `Records.errors` where another raises the first. It leaves out a statement that
    fails, but keeps a record in which only a value is faulty: asking for that value raises TableGenError.
    """

    def __init__(
        self,
        include_dirs: Sequence[Path] = (),
        *,
        include: IncludeResolver | None = None,
        tolerant: bool = False,
        leniency: Leniency | None = None,
    ) -> None:
        self.include_dirs = list(include_dirs)
        self._include = include
        self._tolerant = tolerant
        self._leniency = leniency
        self._files: dict[Path, tuple[tuple[int, int], SourceFile]] = {}

    def read(self, path: Path) -> Records:
        world = World(tolerant=self._tolerant, leniency=self._leniency)
        preprocessor = Preprocessor(self._load, self._find, world.report)
        unit = preprocessor.unit(Path(os.path.abspath(path)), Place(str(path), 1, 1))
        world.records.files = list(preprocessor.files)
        Interpreter(world).run(unit)
        return world.records

    def _find(self, name: str, includer: Path) -> Path | None:
        found = self._include(name, includer) if self._include else None
        if found is None:
            candidates = (os.path.join(folder, name) for folder in (*self.include_dirs, includer.parent))
            found = next((Path(candidate) for candidate in candidates if os.path.isfile(candidate)), None)
        return Path(os.path.abspath(found)) if found else None

    def _load(self, path: Path) -> SourceFile:
        status = path.stat()
        version = status.st_mtime_ns, status.st_size
        if path not in self._files or self._files[path][0] != version:
            self._files[path] = version, SourceFile(str(path), read_text(path))
        return self._files[path][1]

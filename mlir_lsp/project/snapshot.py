"""What a scan of a project found, as plain data that is cached and sent between processes."""

import re
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from mlir_lsp.project import cache
from mlir_lsp.project.listing import Sources, find_sources, read_text
from mlir_lsp.project.roots import Root

Data = dict[str, Any]


class Finding(NamedTuple):
    """A diagnostic in a file that defines dialects. Its line and column count from 1."""

    path: str
    line: int
    column: int
    code: str
    message: str

    @property
    def length(self) -> int:
        """The length of the word or character that the finding points at."""
        line = "".join(read_text(self.path).split("\n")[self.line - 1 : self.line])
        word = re.match(r"\w+", line[self.column - 1 :])
        return word.end() if word else 1


class Unit(TypedDict, total=False):
    """The result of reading one file and all that it includes."""

    stamps: dict[str, cache.Stamp]
    findings: list[Any]
    #: The part of each dialect that it defines. See `Piece`.
    pieces: list["Piece"]
    #: The pieces of the last reading that lost nothing, if this one did.
    last_good: list["Piece"]
    #: Whether the file has an error. The last good pieces then replace these, instead of filling their gaps.
    is_broken: bool
    #: Whether an included file is missing, so that a new file may change the unit.
    is_waiting: bool
    #: As in `tablegen.ods.convert.Conversion`. One file may define the terminator that another lacks.
    op_classes: dict[str, str]
    missing_terminators: dict[str, tuple[str, str]]
    #: The ops that a C++ file names, and the sections that each dialect's class handles by hand.
    cpp_ops: list[str]
    cpp_classes: dict[str, list[str]]


class Piece(TypedDict, total=False):
    name: str
    #: The file that declares the dialect. Two dialects of one name differ in it.
    home: str
    cpp_class: str
    is_open: bool
    #: The definitions: either data for `schema.loading`, or IRDL text.
    data: Data
    irdl: str


class Inputs(NamedTuple):
    sources: Sources
    stated_folders: list[str]
    installed_folders: list[str]


class Snapshot(TypedDict):
    inputs: list[Any]
    stamps: dict[str, cache.Stamp]
    units: dict[str, Unit]
    #: The paths in `stamps` that were sought as includes and did not exist.
    absent: list[str]
    #: Whether it depends on earlier versions of the files. The editor may use such a snapshot, and `check` may not.
    has_history: bool


def find_inputs(root: Root) -> Inputs | None:
    """Returns the files and include folders to scan, or None if nothing could define a dialect."""
    sources = find_sources(root)
    if not sources.tablegen:
        return Inputs(sources, [], []) if sources.irdl else None
    from mlir_lsp.project.includes import installed_folders, stated_folders

    return Inputs(sources, [*map(str, stated_folders(Path(root.folder)))], [*map(str, installed_folders())])


def plain_inputs(inputs: Inputs) -> list[Any]:
    return [list(inputs.sources), *inputs[1:]]


def is_current(snapshot: Snapshot | None, inputs: Inputs) -> bool:
    return snapshot is not None and snapshot["inputs"] == plain_inputs(inputs) and cache.are_current(snapshot["stamps"])


def cached_snapshot(root: Root) -> Snapshot | None:
    found: Snapshot | None = cache.load("dialects", root.folder)
    return found


def findings_of(snapshot: Snapshot | None) -> list[Finding]:
    units = snapshot["units"].values() if snapshot else ()
    return sorted({Finding(*finding) for unit in units for finding in unit.get("findings", ())})

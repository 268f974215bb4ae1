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
        """Of the word or character that it points at."""
        line = "".join(read_text(self.path).split("\n")[self.line - 1 : self.line])
        word = re.match(r"\w+", line[self.column - 1 :])
        return word.end() if word else 1


class Unit(TypedDict, total=False):
    """What one file gave, with all that it includes."""

    stamps: dict[str, cache.Stamp]
    findings: list[Any]
    #: The part of each dialect that it defines. See `Piece`.
    pieces: list["Piece"]
    #: The pieces of the last reading that lost nothing, if this one did.
    last_good: list["Piece"]
    #: It has an error, so the last good pieces take the place of these instead of filling their gaps.
    is_broken: bool
    #: Lacks an included file, so a new file may change it.
    is_waiting: bool
    #: As in `tablegen.ods.convert.Conversion`. One file may define the terminator that another lacks.
    op_classes: dict[str, str]
    missing_terminators: dict[str, tuple[str, str]]
    #: From C++: the ops that it names, and what each dialect's class does by hand.
    cpp_ops: list[str]
    cpp_classes: dict[str, list[str]]


class Piece(TypedDict, total=False):
    name: str
    #: The file that declares the dialect. Two dialects of one name differ in it.
    home: str
    cpp_class: str
    is_open: bool
    #: For `schema.loading`, or else the IRDL text.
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
    #: Those of `stamps` that were sought as includes and did not exist.
    absent: list[str]
    #: It rests on how the files once were, and not only on how they are. That suits an editor, and no verdict.
    has_history: bool


def find_inputs(root: Root) -> Inputs | None:
    """None when nothing could define a dialect."""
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

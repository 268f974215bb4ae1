"""Reads what has changed in a project. Run as a module, it is the server's background process."""

import gc
import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mlir_lsp.project import cache
from mlir_lsp.project.from_cpp import read_cpp
from mlir_lsp.project.from_irdl import read_irdl
from mlir_lsp.project.listing import Sources
from mlir_lsp.project.roots import Root
from mlir_lsp.project.snapshot import Finding, Inputs, Snapshot, Unit, plain_inputs
from mlir_lsp.source.faults import survive_internal_error


def scan(
    root: Root,
    inputs: Inputs,
    previous: Snapshot | None,
    progress: Callable[[float], None] = lambda _done: None,
    keeps_last_good: bool = False,
) -> Snapshot:
    """Returns a new snapshot. Without `keeps_last_good`, `previous` only saves time and changes no result."""
    # Taken first, so that a file that changes while it is read is read again next time.
    stamps = {path: cache.stamp(path) for paths in inputs.sources for path in paths}
    before = previous["units"] if previous else {}
    reusable, absent = _reusable_units(previous, inputs) if previous else ({}, [])
    readers: dict[str, Callable[[str], Unit]] = {}
    ods = None
    if inputs.sources.tablegen:
        from mlir_lsp.project.from_ods import OdsReader

        ods = OdsReader(Path(root.folder), inputs)
        readers |= dict.fromkeys(ods.main_files(before if keeps_last_good else ()), ods.read)
    readers |= dict.fromkeys(inputs.sources.irdl, read_irdl) | dict.fromkeys(inputs.sources.cpp, read_cpp)
    units: dict[str, Unit] = {}
    for path, read in readers.items():
        if path in reusable and (keeps_last_good or not reusable[path].get("last_good")):
            units[path] = reusable[path]
        else:
            unit = units[path] = _guarded(path, read)
            # A reader asks for the last good pieces by giving an empty list of them.
            if keeps_last_good and "last_good" in unit and (old := before.get(path)):
                unit["last_good"] = old.get("last_good", old.get("pieces", []))
            files = (path, *unit.get("stamps", ()))
            unit["stamps"] = {file: stamps[file] if file in stamps else cache.stamp(file) for file in files}
        stamps |= units[path]["stamps"]
        progress(len(units) / len(readers))
    absent = sorted({*absent, *(ods.absent if ods else ())})
    has_history = bool(ods and ods.kept) or any(unit.get("last_good") for unit in units.values())
    stamps |= dict.fromkeys(absent)
    snapshot = Snapshot(inputs=plain_inputs(inputs), stamps=stamps, units=units, absent=absent, has_history=has_history)
    cache.store("dialects", root.folder, snapshot)
    return snapshot


def _reusable_units(previous: Snapshot, inputs: Inputs) -> tuple[dict[str, Unit], list[str]]:
    """Returns the units whose files are unchanged and would be found again, and the paths that must stay absent."""
    (old_files, *_), *old_folders = previous["inputs"]
    if old_folders != list(inputs[1:]) or not cache.are_current(dict.fromkeys(previous["absent"])):
        return {}, []
    # An include that no folder has is sought by its name among all of the project's files.
    names = set(map(os.path.basename, {*old_files} ^ {*inputs.sources.tablegen}))
    reusable = {
        path: unit
        for path, unit in previous["units"].items()
        if not (names and unit.get("is_waiting"))
        and names.isdisjoint(map(os.path.basename, unit["stamps"]))
        and cache.are_current(unit["stamps"])
    }
    return reusable, previous["absent"]


def _guarded(path: str, read: Callable[[str], Unit]) -> Unit:
    try:
        return read(path)
    except Exception as error:
        survive_internal_error(f"reading {path}", error)
        finding = Finding(path, 1, 1, "partial-definition", f"internal error in mlir-lsp: {error!r}")
        return Unit(findings=[finding], last_good=[])


def _main() -> None:
    """Reads its arguments from stdin. Prints a line of JSON with the progress after each file, then the snapshot."""
    root, (sources, *folders), previous = json.load(sys.stdin)
    gc.set_threshold(100_000)
    say = partial(print, flush=True)
    say(json.dumps(scan(Root(*root), Inputs(Sources(*sources), *folders), previous, say, keeps_last_good=True)))


if __name__ == "__main__":
    _main()

"""Reads what has changed in a project. Run as a module, it is the server's background process."""

import gc
import json
import sys
from collections.abc import Callable, Container, Iterator
from functools import partial
from pathlib import Path

from mlir_lsp.source.faults import survive_internal_error
from mlir_lsp.workspace.project import cache
from mlir_lsp.workspace.project.from_cpp import read_cpp
from mlir_lsp.workspace.project.from_irdl import read_irdl
from mlir_lsp.workspace.project.listing import Sources
from mlir_lsp.workspace.project.roots import Root
from mlir_lsp.workspace.project.snapshot import Finding, Inputs, Snapshot, Unit, plain_inputs


def scan(
    root: Root, inputs: Inputs, previous: Snapshot | None, progress: Callable[[float], None] = lambda _done: None
) -> Snapshot:
    # Taken first, so that a file that changes while it is read is read again next time.
    stamps = {path: cache.stamp(path) for paths in inputs.sources for path in paths}
    before, plain = previous["units"] if previous else {}, plain_inputs(inputs)
    same_folders = previous is not None and previous["inputs"][1:] == plain[1:]
    same_files = previous is not None and previous["inputs"][0] == plain[0]
    readers = dict(_readers(root, inputs, before))
    units: dict[str, Unit] = {}
    for path, read in readers.items():
        old = before.get(path)
        if old and same_folders and (same_files or not old.get("is_waiting")) and cache.are_current(old["stamps"]):
            units[path] = old
        else:
            unit = units[path] = _with_last_good(_guarded(path, read), old)
            files = (path, *unit.get("stamps", ()))
            unit["stamps"] = {file: stamps[file] if file in stamps else cache.stamp(file) for file in files}
        stamps |= units[path]["stamps"]
        progress(len(units) / len(readers))
    snapshot = Snapshot(inputs=plain, stamps=stamps, units=units)
    cache.store("dialects", root.folder, snapshot)
    return snapshot


def _readers(root: Root, inputs: Inputs, earlier: Container[str]) -> Iterator[tuple[str, Callable[[str], Unit]]]:
    sources = inputs.sources
    if sources.tablegen:
        from mlir_lsp.workspace.project.from_ods import OdsReader

        reader = OdsReader(Path(root.folder), inputs)
        yield from ((path, reader.read) for path in reader.main_files(earlier))
    yield from ((path, read_irdl) for path in sources.irdl)
    yield from ((path, read_cpp) for path in sources.cpp)


def _guarded(path: str, read: Callable[[str], Unit]) -> Unit:
    try:
        return read(path)
    except Exception as error:
        survive_internal_error(f"reading {path}", error)
        finding = Finding(path, 1, 1, "partial-definition", f"internal error in mlir-lsp: {error!r}")
        return Unit(findings=[finding], last_good=[])


def _with_last_good(unit: Unit, old: Unit | None) -> Unit:
    """A reader asks for the last good pieces by giving an empty list of them."""
    if "last_good" in unit and old:
        unit["last_good"] = old.get("last_good", old.get("pieces", []))
    return unit


def _main() -> None:
    """Takes one line of JSON. Gives a line for each step's progress, and then the snapshot."""
    root, (sources, *folders), previous = json.loads(sys.stdin.readline())
    gc.set_threshold(100_000)
    say = partial(print, flush=True)
    say(json.dumps(scan(Root(*root), Inputs(Sources(*sources), *folders), previous, say)))


if __name__ == "__main__":
    _main()

"""Keeps each project's own dialects up to date, scanning in another process, and publishes what is wrong in them."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread

from lsprotocol import types
from pygls.uris import to_fs_path

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.external.supervisor import Supervisor
from mlir_lsp.project import cache
from mlir_lsp.project.overlay import Overlay
from mlir_lsp.project.roots import Root, find_root
from mlir_lsp.project.snapshot import (
    Finding,
    Inputs,
    Snapshot,
    cached_snapshot,
    find_inputs,
    findings_of,
    is_current,
)
from mlir_lsp.schema.registry import Registry
from mlir_lsp.server.client import Client, Progress
from mlir_lsp.server.positions import diagnostic_json, range_on
from mlir_lsp.server.protocol import Json, log
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.faults import Cancelled

_WATCHED = ("**/*.td", "**/*.irdl", "**/*.irdl.mlir", "**/.gitignore", "**/tablegen_compile_commands.yml")
#: A file's first check waits this long for the cached definitions, but never for a scan.
_PATIENCE_SECONDS = 1.0
#: Files are polled because not every editor watches them, and none watches those outside its folders.
_POLL_SECONDS = 1.0


#: A URI with no host, and with a folder in its path.
_local_path = re.compile(r"[\w+.-]+:(?://)?(/[^/?#]+/[^?#]*)").match


def path_of(uri: str) -> str | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return path if path and "\0" not in path else None


def folder_of(uri: str) -> Path | None:
    """Returns a document's folder. It may be a view of a file, such as an old version or its bytecode as text."""
    if uri.startswith("file:"):
        return Path(path).parent if (path := path_of(uri)) else None
    found = _local_path(uri)
    path = path_of(f"file://{found[1]}") if found else None
    return Path(path).parent if path and os.path.isdir(os.path.dirname(path)) else None


def workspace_folders(client: Client) -> list[str]:
    return [path for uri in client.protocol.folder_uris if (path := path_of(uri))]


class OwnDialects:
    def __init__(self, client: Client, on_change: Callable[[], None], open_uris: Callable[[], Iterable[str]]) -> None:
        self._client = client
        self._on_change = on_change
        self._open_uris = open_uris
        self._projects: dict[Root, _Project] = {}
        self._published: dict[str, list[Finding]] = {}
        self._lock = Lock()

    def start(self) -> None:
        self._client.watch_files("dialects", _WATCHED)
        for folder in self.opened_folders():
            self._project(folder)

    def follow_folders(self) -> None:
        """Reads the projects of new folders, and drops those that neither a folder nor an open document is in."""
        folders = {*self.opened_folders(), *filter(None, map(folder_of, self._open_uris()))}
        wanted = {self._project(folder).root for folder in folders}
        with self._lock:
            for root in self._projects.keys() - wanted:
                self._projects.pop(root).end()
        self._changed()

    def opened_folders(self) -> list[Path]:
        return [*map(Path, workspace_folders(self._client))]

    def _project(self, folder: Path) -> "_Project":
        root = find_root(folder, self.opened_folders())
        with self._lock:
            if root not in self._projects:
                self._projects[root] = _Project(root, self._client, self._changed)
            project = self._projects[root]
        project.refresh()
        return project

    def source_for(self, uri: str) -> "Source":
        folder = folder_of(uri)
        return Source(path_of(uri), folder, self._project(folder) if folder else None)

    def refresh(self) -> None:
        for project in list(self._projects.values()):
            project.refresh()

    def end(self) -> None:
        for project in list(self._projects.values()):
            project.end()

    def _changed(self) -> None:
        with self._lock:
            # An open IRDL file has diagnostics of its own.
            opened = set(map(path_of, self._open_uris()))
            found: dict[str, list[Finding]] = {}
            for finding in sorted({f for project in self._projects.values() for f in findings_of(project.snapshot)}):
                found.setdefault(finding.path, []).append(finding)
            for path in (found.keys() | self._published.keys()) - opened:
                if found.get(path) != self._published.get(path):
                    self._client.publish(Path(path).as_uri(), [*map(_diagnostic, found.get(path, ()))])
            self._published = found
        self._on_change()


def _diagnostic(finding: Finding) -> Json:
    range_ = range_on(finding.line - 1, finding.column - 1, finding.column - 1 + finding.length)
    return diagnostic_json(range_, CODES[finding.code].severity, finding.code, finding.message)


class Source:
    """A document's path and project, from which it gets its definitions."""

    def __init__(self, path: str | None, folder: Path | None, project: "_Project | None") -> None:
        self.path = path
        self.folder = str(folder or "")
        self._project = project
        self.root = project.root if project else None

    def registry(self) -> Registry:
        overlay = self._project.overlay() if self._project else None
        return overlay.registry(self.folder) if overlay else bundled_registry()


class _Project:
    def __init__(self, root: Root, client: Client, on_change: Callable[[], None]) -> None:
        self.root = root
        self._client = client
        self._on_change = on_change
        self.snapshot: Snapshot | None = None
        self._overlay: Overlay | None = None
        self._wanted = Event()
        self._is_ready = Event()
        self._lock = Lock()
        self._is_running = self._has_ended = False
        self._scanner = Supervisor()

    def overlay(self) -> Overlay | None:
        self._is_ready.wait(_PATIENCE_SECONDS)
        self._is_ready.set()
        return self._overlay

    def refresh(self) -> None:
        with self._lock:
            self._wanted.set()
            if not self._is_running:
                self._is_running = True
                Thread(target=self._work, name="dialects", daemon=True).start()

    def end(self) -> None:
        self._has_ended = True
        self._scanner.cancel()

    def _work(self) -> None:
        """Updates the project whenever its files change, for as long as it has files to watch."""
        stamps: dict[str, cache.Stamp] = {}
        while not self._has_ended:
            with self._lock:
                if not stamps and not self._wanted.is_set():
                    self._is_running = False
                    return
            if self._wanted.wait(_POLL_SECONDS) or not cache.are_current(stamps):
                self._wanted.clear()
                try:
                    stamps = self._update()
                except Exception:
                    log.exception("internal error in reading the dialects of %s", self.root.folder)
                    stamps = {}
                self._is_ready.set()

    def _update(self) -> dict[str, cache.Stamp]:
        """Brings the snapshot up to date, and returns the stamps of the files to watch."""
        inputs = find_inputs(self.root)
        if inputs is None:
            self._adopt(None)
            return {}
        if self.snapshot is None:
            self._adopt(cached_snapshot(self.root))
        self._is_ready.set()
        if not is_current(self.snapshot, inputs):
            scanned = self._scan(inputs)
            if scanned is None:
                return {}
            self._adopt(scanned)
        return self.snapshot["stamps"] if self.snapshot else {}

    def _adopt(self, snapshot: Snapshot | None) -> None:
        if snapshot is not self.snapshot:
            self.snapshot = snapshot
            self._overlay = Overlay(snapshot) if snapshot else None
            self._on_change()

    def _scan(self, inputs: Inputs) -> Snapshot | None:
        """Returns a new snapshot, made in a child process, or None if that did not finish."""
        self._scanner = Supervisor()
        request = json.dumps([self.root, inputs, self.snapshot])
        found: Snapshot | None = None
        unfinished_line: list[str] = []

        def read(text: str) -> None:
            nonlocal found
            *line_ends, rest = text.split("\n")
            for line_end in line_ends:
                message = json.loads("".join(unfinished_line) + line_end)
                unfinished_line.clear()
                if isinstance(message, float):
                    progress.report(message)
                else:
                    found = message
            unfinished_line.append(rest)

        title = "Reading the project's dialects"
        with Progress(self._client, title, self._scanner.cancel) as progress, suppress(Cancelled, ValueError):
            self._scanner.run_module("mlir_lsp.project.scan", request, read, sys.stderr.write)
        if found is None and not self._has_ended:
            self._client.show(types.MessageType.Warning, f"The scan for dialects in {self.root.folder} did not finish.")
        return found

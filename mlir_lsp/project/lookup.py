"""Looks up a file's dialects, waiting for a scan if need be. Unlike the editor, never uses last good definitions."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.project.roots import Root, find_root
from mlir_lsp.project.snapshot import Finding, Snapshot, cached_snapshot, find_inputs, findings_of, is_current
from mlir_lsp.schema.registry import Registry

if TYPE_CHECKING:
    from mlir_lsp.project.overlay import Overlay


def registry_for(path: str, root: Root | None = None) -> Registry:
    """Returns a file's registry, which is cached until `forget_projects`. `-` belongs to the current folder."""
    folder = _folder_of(path)
    overlay = _overlay(root or _root(folder))
    return overlay.registry(folder) if overlay else bundled_registry()


def forget_projects() -> None:
    """Clears what is known of projects, for a process that outlives changes to their files."""
    for remembered in (_root, _snapshot, _overlay):
        remembered.cache_clear()


def findings_for(path: str) -> list[Finding]:
    """Returns what is wrong in the files that define the dialects of this file's project."""
    return findings_of(_snapshot(_root(_folder_of(path))))


def is_read(path: str) -> bool:
    """Whether its project's scan reads the file, by itself or through an include."""
    snapshot = _snapshot(_root(_folder_of(path)))
    units = snapshot["units"].values() if snapshot else ()
    return os.path.realpath(path) in {os.path.realpath(file) for unit in units for file in unit["stamps"]}


def _folder_of(path: str) -> str:
    return os.path.dirname(os.path.abspath(path))


@cache
def _root(folder: str) -> Root:
    return find_root(Path(folder))


@cache
def _snapshot(root: Root) -> Snapshot | None:
    inputs = find_inputs(root)
    if inputs is None:
        return None
    known = cached_snapshot(root)
    if known and not known["has_history"] and is_current(known, inputs):
        return known
    from mlir_lsp.project.scan import scan

    return scan(root, inputs, known)


@cache
def _overlay(root: Root) -> "Overlay | None":
    snapshot = _snapshot(root)
    if snapshot is None:
        return None
    from mlir_lsp.project.overlay import Overlay

    return Overlay(snapshot)

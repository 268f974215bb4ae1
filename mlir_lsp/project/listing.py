"""Finds the files that may define dialects, leaving out hidden folders and what `.gitignore` files name."""

import os
import re
from collections import deque
from contextlib import suppress
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from mlir_lsp.project import cache
from mlir_lsp.project.gitignore import Gitignore
from mlir_lsp.project.roots import Root
from mlir_lsp.source import reading

_IRDL_ENDINGS = (".irdl", ".irdl.mlir")
_CPP_ENDINGS = tuple(
    f"{word}.{suffix}" for word in ("Dialect", "Ops", "Types", "Attrs", "Attributes") for suffix in ("cpp", "cc", "h")
)
_ENDINGS = (".td", *reading.MLIR_SUFFIXES, *_CPP_ENDINGS)
#: This many `.mlir` files, nearest the root first, are opened to see whether they begin with IRDL.
_MOST_OPENED = 1_000
_HEAD_BYTES = 4_096
_LARGEST_GITIGNORE = 1 << 20
_begins_with_irdl = re.compile(r'(?:\s|//.*\n|(?:builtin\.)?module\b[^{\n]*\{)*"?irdl\.dialect\b').match
#: A tree with fewer folders is walked as quickly as its cached listing is read.
_WORTH_CACHING = 200


#: Each `.gitignore` that applies, outermost first, with the length of its folder's path.
_Rules = tuple[tuple[int, Gitignore], ...]


class Sources(NamedTuple):
    tablegen: list[str]
    irdl: list[str]
    cpp: list[str]


def find_sources(root: Root) -> Sources:
    files = _files(root)
    tablegen = [path for path in files if path.endswith(".td")]
    plain = [path for path in files if path.endswith(".mlir") and not path.endswith(_IRDL_ENDINGS)]
    irdl = [path for path in files if path.endswith(_IRDL_ENDINGS)]
    if root.reach:
        irdl += filter(_holds_irdl, plain[:_MOST_OPENED])
    return Sources(tablegen, irdl, [path for path in files if tablegen and path.endswith(_CPP_ENDINGS)])


def mlir_files(root: Root) -> list[str]:
    """Returns the project's MLIR files, nearest the root first."""
    return [path for path in _files(root) if path.endswith(reading.MLIR_SUFFIXES)]


def _holds_irdl(path: str) -> bool:
    try:
        head = reading.read_head(path, _HEAD_BYTES)
    except OSError:
        return False
    # A lit test's dialects apply only to that test.
    return "irdl.dialect" in head and bool(_begins_with_irdl(head)) and "RUN:" not in head


def _files(root: Root) -> list[str]:
    known = cache.load("files", str(root))
    if known and cache.are_current(known["stamps"]):
        return list(known["files"])
    stamps: dict[str, cache.Stamp] = {}
    files = _walk(root, stamps)
    if len(stamps) > _WORTH_CACHING and all(map(cache.is_settled, stamps.values())):
        cache.store("files", str(root), {"stamps": stamps, "files": files})
    return files


def _walk(root: Root, stamps: dict[str, cache.Stamp]) -> list[str]:
    """Lists the files breadth first, so that a walk that is cut short has seen the nearest ones."""
    files: list[str] = []
    pending: deque[tuple[str, _Rules]] = deque([(root.folder, ())])
    seen = 0
    while pending and seen <= root.reach:
        folder, rules = pending.popleft()
        stamps[folder] = cache.stamp(folder)
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError:
            continue
        seen += len(entries)
        if ".gitignore" in entries:
            path = entries[".gitignore"].path
            stamps[path] = cache.stamp(path)
            rules = (*rules, (len(os.path.join(folder, "")), _read_rules(path)))
        for name in sorted(entries):
            entry = entries[name]
            if name[0] == ".":
                continue
            if entry.is_dir(follow_symlinks=False):
                if name != "node_modules" and not _is_ignored(entry.path, rules, is_folder=True):
                    pending.append((entry.path, rules))
            elif name.endswith(_ENDINGS) and os.path.isfile(entry) and not _is_ignored(entry.path, rules):
                files.append(entry.path)
    return files


def _read_rules(path: str) -> Gitignore:
    try:
        return Gitignore(reading.read_text(path, _LARGEST_GITIGNORE))
    except OSError as error:
        import logging  # Slow to import, and almost never needed.

        logging.getLogger("mlir_lsp").warning("mlir-lsp: warning: %s is not applied: %s", path, error.strerror)
        return Gitignore("")


def _is_ignored(path: str, rules: _Rules, is_folder: bool = False) -> bool:
    for start, gitignore in reversed(rules):
        if (verdict := gitignore.verdict(path[start:].split(os.sep), is_folder)) is not None:
            return verdict
    return False


def read_text(path: str) -> str:
    """Returns a file's text, or "" if it cannot be read."""
    with suppress(OSError):
        return reading.read_text(path)
    return ""


def nearness(path: str, other: str) -> int:
    """Returns how many leading folders the paths share."""
    return sum(takewhile(bool, map(eq, path.split(os.sep)[:-1], other.split(os.sep)[:-1])))

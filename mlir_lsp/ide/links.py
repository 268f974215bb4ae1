"""Links from `loc("file":line:column)` to the files that exist."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mlir_lsp.document.document import Document
from mlir_lsp.ide.tokens import unquoted
from mlir_lsp.source.diagnostics import FilePlace, Span
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.syntax.braces import STRING

#: A longer line holds data.
_LONGEST_LINE = 100_000
_scan = re.compile(rf"({STRING})(?:[ \t]*:[ \t]*([0-9]{{1,10}})\b(?:[ \t]*:[ \t]*([0-9]{{1,10}})\b)?)?|//.*").finditer
_file_names = re.compile(rf'(?=({STRING})[ \t]*:)"').findall


class Link(NamedTuple):
    span: Span
    path: Path
    place: FilePlace


def find_file(name: str, folders: Sequence[str]) -> Path | None:
    # On Windows, merely looking at such a path would call another machine.
    if re.match(r"[\\/][\\/?]", name):
        return None
    candidates = [name] if os.path.isabs(name) else [os.path.join(folder, name) for folder in folders]
    return next((Path(os.path.abspath(path)) for path in candidates if os.path.isfile(path)), None)


def _places_in(text: str, start: int) -> Iterator[tuple[Span, FilePlace]]:
    """`text` is whole lines. Only in a location does a number follow a string and a colon."""
    for found in _scan(text) if len(text) <= _LONGEST_LINE else ():
        if found[2]:
            yield Span(*found.span()).shifted(start), FilePlace(unquoted(found[1]), int(found[2]), int(found[3] or 0))


def links(document: Document, folders: Sequence[str], checkpoint: Checkpoint | None = None) -> Iterator[Link]:
    """A relative name is sought in each folder in turn."""
    buffer, path_of = document.buffer, cache(lambda name: find_file(name, folders))
    for start, chunk in zip(buffer.starts, buffer.chunks, strict=False):
        if checkpoint:
            checkpoint(start / max(1, len(buffer)))
        # A dump names a few files many times, and mostly they are on another machine.
        if "loc(" in chunk.text and any(path_of(unquoted(name)) for name in set(_file_names(chunk.text))):
            for span, place in _places_in(chunk.text, start):
                if path := path_of(place.name):
                    yield Link(span, path, place)


def link_at(document: Document, offset: int, folders: Sequence[str]) -> Link | None:
    start = document.buffer.line_start(offset)
    for span, place in _places_in(document.buffer.slice(start, document.buffer.line_end(offset)), start):
        if span.start <= offset <= span.end and (path := find_file(place.name, folders)):
            return Link(span, path, place)
    return None

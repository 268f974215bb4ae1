"""Hover and definition for the names that a dialect defines: its ops, types and attributes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mlir_lsp.document.document import Document
from mlir_lsp.ide.markdown import code, described, escaped
from mlir_lsp.ir.definitions import ParametricDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.project.includes import installed_folders
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.verify.places import Places

#: How much of a line is read on either side of the cursor.
_CONTEXT = 200
#: `!toy.pair`, or `#toy<kind`.
_literal_names = re.compile(r"([!#])([A-Za-z_][\w$]*)[.<]([A-Za-z_][\w$.]*)").finditer


class Named(NamedTuple):
    span: Span
    sigil: str
    definition: ParametricDef


def literal_at(document: Document, offset: int) -> Named | None:
    buffer, registry = document.buffer, document.registry
    start = max(buffer.line_start(offset), offset - _CONTEXT)
    for found in _literal_names(buffer.slice(start, offset + _CONTEXT)):
        span, (sigil, dialect, mnemonic) = Span(*found.span()).shifted(start), found.groups()
        if span.start <= offset <= span.end:
            definition = (registry.type if sigil == "!" else registry.attribute)(f"{dialect}.{mnemonic}")
            return Named(span, sigil, definition) if definition else None
    return None


def about_literal(named: Named) -> Iterator[str]:
    definition = named.definition
    yield f"**{code(named.sigil + definition.name)}**" + f": {escaped(definition.summary)}" * bool(definition.summary)
    yield "\n".join(
        f"- parameter {code(parameter.name)}{' (optional)' * parameter.optional}: "
        + (", ".join(map(code, parameter.enum.cases)) if parameter.enum else code(parameter.cpp))
        for parameter in definition.parameters
    )
    if definition.description:
        yield f"---\n\n{described(definition.description)}"


def origin_at(document: Document, offset: int) -> tuple[Path, int] | None:
    """The file that defines the name at the offset, and its line from 0. Bundled ones need an installed MLIR."""
    named = literal_at(document, offset) or op_named_at(document, offset)
    definition = named.definition if named else None
    if definition is None or definition.origin is None:
        return None
    path, line = Path(definition.origin[0]), definition.origin[1]
    candidates = [path] if path.is_absolute() else [folder / path for folder in installed_folders()]
    return next(((candidate, line - 1) for candidate in candidates if os.path.isfile(candidate)), None)


def op_named_at(document: Document, offset: int) -> Operation | None:
    """Returns the op whose name is at the offset."""
    if (part := document.part_at(offset)) is None:
        return None
    places = Places(part)
    op = places.node_at(offset)
    if not isinstance(op, Operation) or not op.name:
        return None
    span = places.name(op)
    return op if span.start <= offset <= span.end else None

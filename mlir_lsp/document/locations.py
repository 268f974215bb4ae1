"""The place in another file that an op's `loc(...)` names."""

import re
from contextlib import suppress

from mlir_lsp.ir.attributes import LocationAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.source.diagnostics import FilePlace, Note, Span
from mlir_lsp.syntax.cursor import ParseError, Unreadable
from mlir_lsp.syntax.directives import alias_value
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.verify.places import Places

_LONGEST_NAME = 300
_LONGEST_LOCATION = 10_000
#: A location may have others inside it, in its metadata.
_MOST_TRIED = 8
_location_starts = re.compile(r"\bloc\s*\(").finditer


def origin_notes(op: Operation, places: Places) -> tuple[Note, ...]:
    """Returns a note on where the op comes from, if its location names a file."""
    place = first_place(written_location(op, places), places)
    if place is None:
        return ()
    name = "".join(character if character.isprintable() else "?" for character in place.name[-_LONGEST_NAME:])
    return (Note(places.name(op), f"this op comes from {name}:{place.line}:{place.column}", place),)


def written_location(op: Operation, places: Places) -> LocationAttr | None:
    """The op's location. For an op that could not be parsed, this is the `loc(...)` that ends its text."""
    if op.source.is_parsed:
        return op.location
    start, end = places.span(op)
    if not op.length or places.text(Span(end - 1, end)) != ")":
        return None
    text = places.text(Span(max(start, end - _LONGEST_LOCATION), end))
    for found in reversed([*_location_starts(text)][-_MOST_TRIED:]):
        parser = LiteralParser(text, places.part.registry, places.part.aliases.above(op.start), found.start())
        with suppress(ParseError, Unreadable):
            location = parser.location()
            if not parser.peek():
                return location
    return None


def first_place(location: object, places: Places) -> FilePlace | None:
    """Returns the first file, line and column in a location. A callee comes before its caller."""
    pending = [location]
    seen = set()
    while pending:
        location = pending.pop()
        if not isinstance(location, LocationAttr) or location in seen:
            continue
        seen.add(location)
        if location.kind == "file":
            return FilePlace(*location.parts[:3])
        if location.kind == "alias":
            definition = places.part.aliases.definitions.get(location.parts[0])
            pending += [alias_value(definition)] if definition else []
        else:
            pending += reversed(location.parts[1] if location.kind == "fused" else location.parts)
    return None

"""The place in another file that an op's `loc(...)` names."""

from mlir_lsp.ir.attributes import LocationAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.source.diagnostics import FilePlace, Note
from mlir_lsp.syntax.directives import alias_value
from mlir_lsp.workspace.places import Places

_LONGEST_NAME = 300


def origin_notes(op: Operation, places: Places) -> tuple[Note, ...]:
    place = _first_place(op.source.location, places)
    if place is None:
        return ()
    name = "".join(character if character.isprintable() else "?" for character in place.name[-_LONGEST_NAME:])
    return (Note(places.name(op), f"this op comes from {name}:{place.line}:{place.column}", place),)


def _first_place(location: object, places: Places) -> FilePlace | None:
    """A callee comes before its caller."""
    pending, seen = [location], set()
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

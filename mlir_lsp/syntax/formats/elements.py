"""What the parser and the printer both need to know about a format's elements."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypeVar

from mlir_lsp.ir.attributes import Attribute
from mlir_lsp.ir.definitions import AttrField, FormatElement, OpDef, RegionDef, SuccessorDef, ValueDef
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.cursor import Cursor, ParseError, Unreadable
from mlir_lsp.syntax.literals.parser import parse_attribute

T = TypeVar("T")
Kind = Literal["operand", "result", "attribute", "region", "successor"]
Part = ValueDef | AttrField | RegionDef | SuccessorDef

SPACING = ("", " ", "\n")


def find_part(definition: OpDef, name: str) -> tuple[Kind, Part]:
    if name in definition.attributes:
        return "attribute", definition.attributes[name]
    kinds: dict[Kind, Sequence[Part]] = {
        "operand": definition.operands,
        "result": definition.results,
        "region": definition.regions,
        "successor": definition.successors,
    }
    for kind, parts in kinds.items():
        for part in parts:
            if part.name == name:
                return kind, part
    raise Unreadable


def is_list(part: Part) -> bool:
    if isinstance(part, ValueDef):
        return part.arity.startswith("variadic")
    return not isinstance(part, AttrField) and part.variadic


def unqualified(element: FormatElement) -> tuple[FormatElement, bool]:
    """Strips `qualified(...)`, outside or inside `type(...)`. Returns the rest, and whether there was one."""
    if element[0] == "qualified":
        return unqualified(element[1])[0], True
    if element[0] == "type" and element[1][0] == "qualified":
        return ["type", element[1][1]], True
    return element, False


def subject(element: FormatElement) -> str:
    """Returns the name in `$x`, `type($x)` or `ref(...)`, or a directive's own name, such as "operands"."""
    return str(element[1] if element[0] == "var" else subject(element[1]) if len(element) > 1 else element[0])


def nested(elements: Sequence[FormatElement]) -> Iterator[FormatElement]:
    """Yields every element at any depth, except those inside `ref(...)`."""
    for element in elements:
        element = unqualified(element)[0]
        yield element
        if element[0] == "optional":
            yield from nested([*element[1], *element[2]])
        elif element[0] == "oilist":
            yield from nested([part for clause in element[1] for part in clause])
        elif element[0] == "custom":
            yield from nested(element[2])
        elif element[0] == "functional-type":
            yield from (["type", side] for side in element[1:])


def is_unit(definition: OpDef, element: FormatElement) -> bool:
    field = definition.attributes.get(element[1]) if element[0] == "var" else None
    return field is not None and "UnitAttr" in (field.constraint.kind, field.constraint.storage)


def dialect_storage(storage: str | None) -> str | None:
    return storage if storage and "." in storage else None


def handwritten(p: Cursor, sigil: str, read: Callable[[], T], fits: Callable[[T], bool | None]) -> T:
    """Reads a type or attribute whose C++ class may have a short syntax. Without its sigil, a misfit is Unreadable."""
    if p.at(sigil):
        return read()
    try:
        found = read()
    except ParseError as error:
        p.gave_up_at = max(p.gave_up_at, error.end)
        raise Unreadable from None
    if not fits(found):
        raise Unreadable
    return found


def implied_value(definition: OpDef, name: str, registry: Registry) -> Attribute | None:
    """Returns the default that a parser fills in for an absent attribute, which a printer need not show."""
    field = definition.attributes.get(name)
    return None if field is None or field.keeps_default else default_of(definition, name, registry)


def default_of(definition: OpDef, name: str, registry: Registry) -> Attribute | None:
    defaults = definition.compiled.setdefault("defaults", {})
    if name not in defaults:
        field = definition.attributes.get(name)
        try:
            defaults[name] = parse_attribute(field.default, registry) if field and field.default else None
        except ParseError:
            defaults[name] = None
    found: Attribute | None = defaults[name]
    return found

"""Reads and builds enum attributes, such as `#vector.kind<add>`, by the spellings of their cases."""

from collections.abc import Iterable, Mapping
from functools import cache

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.attributes import Attribute, DialectAttr, IntegerAttr
from mlir_lsp.ir.definitions import EnumDef, OpDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import IntegerType
from mlir_lsp.syntax.cursor import Cursor


@cache
def enum_cases(name: str) -> Mapping[str, DialectAttr]:
    """Every value of the attribute "dialect.mnemonic"."""
    definition = bundled_registry().attribute(name)
    assert definition is not None
    (parameter,) = definition.parameters
    assert parameter.enum is not None
    return {case: DialectAttr(name, ((parameter.name, value),)) for case, value in parameter.enum.cases.items()}


def enum_case(attribute: Attribute | None, name: str) -> str | None:
    """None unless the attribute is a "dialect.mnemonic" that we could read."""
    return next((case for case, value in enum_cases(name).items() if value is attribute), None)


def read_case(p: Cursor, name: str) -> DialectAttr:
    """A "dialect.mnemonic" that is written as a bare keyword."""
    start, word = p.pos, p.keyword()
    cases = enum_cases(name)
    return cases.get(word) or p.fail(f"invalid clause value: '{word}' is not one of {', '.join(cases)}", start)


def enum_word(op: Operation, name: str) -> str | None:
    """The case that an op's attribute holds. None when it is absent or could not be read."""
    held = op.attributes.get(name)
    return enum_case(held, held.name) if isinstance(held, DialectAttr) else None


def _enum(definition: OpDef, attribute: str) -> EnumDef:
    found = definition.attributes[attribute].constraint.enum
    assert found is not None
    return found


def _number(op: Operation, attribute: str) -> int | None:
    held = op.attributes.get(attribute) if attribute in op.definition.attributes else None
    if isinstance(held, DialectAttr):
        return int(held.parameters[0][1]) if held.parameters else 0
    return held.value if isinstance(held, IntegerAttr) else None


def case_of(op: Operation, attribute: str, default: str = "") -> str:
    """The case that a valid op's enum attribute holds, without the underscore that sets it apart from a C++ keyword."""
    number = _number(op, attribute)
    if number is None:
        return default
    return next(name for name, case in _enum(op.definition, attribute).cases.items() if case == number).lstrip("_")


def flags_of(op: Operation, attribute: str) -> list[str]:
    """The cases of a bit enum that are set, groups included."""
    number = _number(op, attribute)
    cases = _enum(op.definition, attribute).cases if number else {}
    return [name for name, bits in cases.items() if number and bits and number & bits == bits]


def enum_attribute(definition: OpDef, attribute: str, spellings: Iterable[str]) -> Attribute:
    """The value for an op's enum attribute that holds these cases."""
    enum = _enum(definition, attribute)
    storage = definition.attributes[attribute].constraint.storage
    number = 0
    for spelling in spellings:
        number |= enum.cases[spelling if spelling in enum.cases else f"_{spelling}"]
    if storage == "IntegerAttr":
        return IntegerAttr(number, IntegerType(enum.width))
    return DialectAttr(storage or "", (("value", number),))

"""Reads and builds enum attributes, such as `#vector.kind<add>`, by the spellings of their cases."""

from collections.abc import Iterable, Mapping
from functools import cache

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.attributes import Attribute, DialectAttr, IntegerAttr
from mlir_lsp.ir.definitions import EnumDef, OpDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import IntegerType
from mlir_lsp.syntax.formats.elements import default_of


def dialect_enum(dialect: str, name: str) -> EnumDef:
    """Returns a bundled dialect's enum by its C++ name."""
    found = bundled_registry().dialect(dialect)
    assert found is not None
    return found.enums[name]


@cache
def enum_parameter(name: str) -> tuple[str, EnumDef]:
    """Returns the name and the enum of the one parameter of the attribute "dialect.mnemonic"."""
    definition = bundled_registry().attribute(name)
    assert definition is not None
    (parameter,) = definition.parameters
    return parameter.name, parameter.enum or dialect_enum(name.partition(".")[0], parameter.cpp)


@cache
def enum_cases(name: str) -> Mapping[str, DialectAttr]:
    """Returns every value of the attribute "dialect.mnemonic"."""
    parameter, enum = enum_parameter(name)
    return {case: DialectAttr(name, ((parameter, value),)) for case, value in enum.cases.items()}


def enum_case(attribute: Attribute | None, name: str) -> str | None:
    """Returns the case of a "dialect.mnemonic" attribute. None for any other, or one that we could not read."""
    return next((case for case, value in enum_cases(name).items() if value is attribute), None)


def enum_of(definition: OpDef, attribute: str) -> EnumDef:
    """Returns the enum that an op's attribute holds, whether as an integer or in a dialect's attribute."""
    constraint = definition.attributes[attribute].constraint
    return constraint.enum or enum_parameter(constraint.storage or "")[1]


def enum_number(op: Operation, attribute: str) -> int | None:
    """Returns the number in an op's enum attribute, or in its default. None if it is absent or could not be read."""
    if attribute not in op.definition.attributes:
        return None
    held = op.attributes.get(attribute) or default_of(op.definition, attribute, bundled_registry())
    if isinstance(held, DialectAttr):
        return int(held.parameters[0][1]) if held.parameters else 0
    return held.value if isinstance(held, IntegerAttr) else None


def case_of(op: Operation, attribute: str, default: str = "") -> str:
    """Returns the case that an op's enum attribute holds, or `default` if it holds none."""
    number = enum_number(op, attribute)
    cases = {} if number is None else enum_of(op.definition, attribute).cases
    return next((name for name, case in cases.items() if case == number), default)


def flags_of(op: Operation, attribute: str) -> list[str]:
    """Returns the cases of a bit enum that are set, groups included."""
    number = enum_number(op, attribute)
    cases = enum_of(op.definition, attribute).cases if number else {}
    return [name for name, bits in cases.items() if number and bits and number & bits == bits]


def enum_attribute(definition: OpDef, attribute: str, spellings: Iterable[str]) -> Attribute:
    """Returns the value for an op's enum attribute that holds these cases. `and` also stands for `_and`."""
    enum = enum_of(definition, attribute)
    storage = definition.attributes[attribute].constraint.storage or ""
    number = 0
    for spelling in spellings:
        number |= enum.cases[spelling if spelling in enum.cases else f"_{spelling}"]
    if storage == "IntegerAttr":
        return IntegerAttr(number, IntegerType(enum.width))
    return DialectAttr(storage, ((enum_parameter(storage)[0], number),))

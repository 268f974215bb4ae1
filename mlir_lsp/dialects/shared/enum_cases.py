"""Reads and writes an op's enum attributes by the spelling of their cases."""

from collections.abc import Iterable

from mlir_lsp.dialects.llvm.keywords import LINKAGE, enum
from mlir_lsp.ir.attributes import Attribute, DialectAttr, IntegerAttr
from mlir_lsp.ir.definitions import EnumDef, OpDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import IntegerType


def _enum(definition: OpDef, attribute: str) -> EnumDef:
    found = enum(LINKAGE.enum) if attribute == LINKAGE.name else definition.attributes[attribute].constraint.enum
    assert found is not None
    return found


def _number(op: Operation, attribute: str) -> int | None:
    held = op.attributes.get(attribute) if attribute in op.definition.attributes else None
    if isinstance(held, DialectAttr):
        return int(held.parameters[0][1]) if held.parameters else 0
    return held.value if isinstance(held, IntegerAttr) else None


def case_of(op: Operation, attribute: str, default: str = "") -> str:
    """Without the underscore that sets a case apart from a C++ keyword."""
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
    known, storage = _enum(definition, attribute), definition.attributes[attribute].constraint.storage
    number = 0
    for spelling in spellings:
        number |= known.cases[spelling if spelling in known.cases else f"_{spelling}"]
    if storage == "IntegerAttr":
        return IntegerAttr(number, IntegerType(known.width))
    return DialectAttr(storage or "", ((LINKAGE.name if attribute == LINKAGE.name else "value", number),))

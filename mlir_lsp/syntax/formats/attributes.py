"""Reads and writes one `$attribute` of an op's assembly format."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from mlir_lsp.ir.attributes import Attribute, DenseArrayAttr, FloatAttr, IntegerAttr, StringAttr
from mlir_lsp.ir.definitions import AttrField, OpDef
from mlir_lsp.ir.types import IntegerType, Type
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax import hooks
from mlir_lsp.syntax.formats.elements import dialect_storage, handwritten
from mlir_lsp.syntax.literals.classes import DENSE_ARRAYS, is_handwritten
from mlir_lsp.syntax.literals.parser import parse_type
from mlir_lsp.syntax.op_parser import OpParser

if TYPE_CHECKING:
    from mlir_lsp.syntax.printer import Printer

Read = Callable[[OpParser], Attribute | None]
_FIRST_TOKENS: dict[str | None, str] = {"ArrayAttr": "[", "StringAttr": '"', "SymbolRefAttr": "@"}


def attribute_reader(definition: OpDef, field: AttrField, registry: Registry, qualified: bool, optional: bool) -> Read:
    constraint = field.constraint
    if hook := hooks.parses_directive.for_dialect(definition.dialect, f"${field.name}"):
        return hook
    if constraint.kind == "SymbolNameAttr":
        return lambda p: None if optional and not p.at("@") else StringAttr(p.symbol_name())
    if storage := dialect_storage(constraint.storage):
        if qualified:
            return lambda p: None if optional and not p.at("#") else p.attribute()
        return lambda p: None if optional and not _may_start(p, field) else p.stripped_attribute(storage)
    if enum := constraint.enum:
        held = IntegerType(enum.width)

        def read_enum(p: OpParser) -> Attribute | None:
            if constraint.keyword:
                value = p.enclosed("<>", lambda: p.enum(enum)) if p.accept_keyword(constraint.keyword) else None
            else:
                value = p.optional_enum(enum) if optional else p.enum(enum)
            return None if value is None else IntegerAttr(value, held)

        return read_enum
    if not qualified and (element := DENSE_ARRAYS.get(constraint.storage)):
        return lambda p: None if optional and not p.at("[") else _dense_array(p, element)
    type_ = parse_type(constraint.value_type, registry) if constraint.value_type else None
    if not (optional or qualified or definition.uses_hooks) and is_handwritten(constraint.storage):
        return lambda p: handwritten(
            p, "#", lambda: p.attribute(type_), lambda found: constraint.test(found) is not False
        )
    if not optional:
        return lambda p: p.attribute(type_)
    first = _FIRST_TOKENS.get(constraint.storage, "")
    return lambda p: p.optional_attribute(type_) if p.at(first) else None


def _may_start(p: OpParser, field: AttrField) -> bool:
    enum = field.constraint.enum
    return p.peek() in ("#", "<") or (enum is not None and p.peek_keyword() in enum.cases)


def _dense_array(p: OpParser, element: Type) -> Attribute:
    def item() -> int:
        start = p.pos
        found = p.attribute(element)
        if not isinstance(found, IntegerAttr | FloatAttr):
            p.fail("expected a number", start)
        return found.value if isinstance(found, IntegerAttr) else found.bits

    return p.attribute() if p.at("#") else DenseArrayAttr(element, tuple(p.delimited("[]", item)))


def spell_attribute(p: "Printer", field: AttrField, value: Attribute, qualified: bool) -> str:
    constraint = field.constraint
    if constraint.kind == "SymbolNameAttr" and isinstance(value, StringAttr):
        return p.symbol(value.value)
    if dialect_storage(constraint.storage):
        return p.attribute(value) if qualified else p.stripped_attribute(value)
    if constraint.enum and isinstance(value, IntegerAttr):
        spelt = p.enum(constraint.enum, value.value)
        if constraint.keyword:
            return f"{constraint.keyword}<{spelt}>" if value.value else ""
        if constraint.kind == "Property":
            return spelt
        return p.string(spelt) if constraint.enum.separator.strip() in spelt and spelt[0] != '"' else spelt
    if not qualified and constraint.storage in DENSE_ARRAYS and isinstance(value, DenseArrayAttr):
        return p.stripped_attribute(value)
    return p.attribute(value, elide_type=constraint.value_type not in (None, "none"))

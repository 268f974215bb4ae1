"""SPIR-V's enums, which its C++ syntax writes as keywords or as strings."""

from functools import cache
from typing import Any

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.attributes import DialectAttr
from mlir_lsp.ir.definitions import EnumDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.syntax.cursor import Cursor


@cache
def enum(kind: str) -> EnumDef:
    definition = bundled_registry().attribute(f"spirv.{kind}")
    assert definition is not None and definition.parameters[0].enum is not None
    return definition.parameters[0].enum


def read_word(p: Cursor, kind: str, quoted: bool = False) -> str:
    start, word = p.pos, p.string() if quoted else p.keyword()
    cases = enum(kind).cases
    if not all(piece in cases for piece in _pieces(kind, word)):
        p.fail(f"invalid {kind} attribute specification: '{word}' is unknown", start, code="invalid-attribute")
    return word


def _pieces(kind: str, word: str) -> list[str]:
    return [piece.strip() for piece in word.split("|")] if enum(kind).is_bits else [word]


def attribute(kind: str, word: str) -> DialectAttr:
    value = sum({enum(kind).cases[piece] for piece in _pieces(kind, word)})
    return DialectAttr(f"spirv.{kind}", (("value", value),))


def read_attribute(p: Cursor, kind: str, quoted: bool = False) -> DialectAttr:
    return attribute(kind, read_word(p, kind, quoted))


def spelled(held: Any) -> list[str]:
    """The case of an enum attribute, or each bit that is set."""
    if not isinstance(held, DialectAttr):
        return []
    definition, value = enum(held.name.removeprefix("spirv.")), held.get("value")
    if definition.is_bits:
        return [case for case, bit in definition.cases.items() if bit & value]
    return [case for case, number in definition.cases.items() if number == value][:1]


def words(op: Operation, name: str) -> list[str]:
    return spelled(op.attributes.get(name))


def word(op: Operation, name: str) -> str:
    return "|".join(words(op, name)) or "None"

"""SPIR-V's enums, which its C++ syntax writes as keywords or as strings."""

from mlir_lsp.dialects.shared.enums import enum_parameter
from mlir_lsp.ir.attributes import DialectAttr
from mlir_lsp.syntax.cursor import Cursor


def read_word(p: Cursor, kind: str, quoted: bool = False) -> str:
    """Parses a case of `#spirv.KIND`, or several bits with `|` between, and returns it as written."""
    start = p.pos
    word = p.string() if quoted else p.keyword()
    if None in _numbers(kind, word):
        p.fail(f"invalid {kind} attribute specification: '{word}' is unknown", start, code="invalid-attribute")
    return word


def read_attribute(p: Cursor, kind: str, quoted: bool = False) -> DialectAttr:
    numbers = _numbers(kind, read_word(p, kind, quoted))
    return DialectAttr(f"spirv.{kind}", (("value", sum(filter(None, numbers))),))


def _numbers(kind: str, word: str) -> set[int | None]:
    _, enum = enum_parameter(f"spirv.{kind}")
    return {enum.cases.get(case) for case in (map(str.strip, word.split("|")) if enum.is_bits else [word])}

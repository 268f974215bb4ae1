"""Reads builtin attributes. Those that hold many elements are in `elements`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from mlir_lsp.ir.attributes import (
    FALSE,
    TRUE,
    UNIT,
    UNKNOWN_ATTR,
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    DictionaryAttr,
    DistinctAttr,
    FloatAttr,
    IntegerAttr,
    OpaqueAttr,
    StridedLayoutAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    type_of,
)
from mlir_lsp.ir.problems import Why
from mlir_lsp.ir.types import (
    F64,
    I64,
    INDEX,
    UNKNOWN,
    FloatType,
    IntegerType,
    NoneType,
    RankedType,
    Type,
    bit_width,
    may_be_equal,
)
from mlir_lsp.syntax.cursor import BARE_NAME, TRIVIA, token
from mlir_lsp.syntax.literals import affine, dialects, elements, locations, numbers, types

if TYPE_CHECKING:
    from mlir_lsp.syntax.literals.parser import LiteralParser

    Reader = Callable[[LiteralParser, Type | None], Attribute]

_CODE = "invalid-attribute"
_CONSTANTS = {"true": TRUE, "false": FALSE, "unit": UNIT}
_nested_reference = token(f":{TRIVIA}:")
_key = token(BARE_NAME)


def starts(p: LiteralParser) -> bool:
    word = p.peek_keyword()
    return p.peek() in _BY_FIRST_CHARACTER or word in _BY_KEYWORD or word in _CONSTANTS or types.starts(p)


def read(p: LiteralParser, type_: Type | None = None) -> Attribute:
    reader = _BY_FIRST_CHARACTER.get(p.text[p.pos : p.pos + 1])
    if reader is None:
        word = p.peek_keyword() or ""
        if word in _CONSTANTS:
            p.seek(p.pos + len(word))
            return _CONSTANTS[word]
        reader = _BY_KEYWORD.get(word, _type)
    return reader(p, type_)


def dictionary(p: LiteralParser) -> dict[str, Attribute]:
    entries: dict[str, Attribute] = {}
    p.expect("{", "in attribute dictionary")
    if p.accept("}"):
        return entries
    while True:
        start = p.pos
        bare = p.match(_key)
        name = bare[1] if bare else p.optional_string()
        if name is None:
            p.expected("an attribute name")
        if not name:
            p.fail("expected valid attribute name, found an empty one", start, code=_CODE)
        if name in entries:
            p.fail(f"duplicate key '{numbers.shortened(name)}' in dictionary attribute", start, code=_CODE)
        if "." in name:
            # Loads the dialect, which may have rules for the attributes that bear its prefix.
            p.registry.dialect(name.partition(".")[0])
        entries[name] = p.attribute() if p.accept("=") else UNIT
        if p.accept("}"):
            return entries
        if not p.accept(","):
            p.expected("',' or '}' in attribute dictionary", ",")


def _type(p: LiteralParser, _: Type | None) -> Attribute:
    numbers.refuse_value(p, "attribute value", "write a literal here, or give the value to an op as an operand")
    return TypeAttr(p.optional_type() or p.expected("an attribute value", Why.EXPECTED_ATTRIBUTE))


def plain(text: str, type_: Type, is_dense: bool) -> Attribute | None:
    """A fast path for `1 : i32` and `dense<1> : tensor<4xi32>`. Returns None if the number does not suit the type."""
    try:
        if not is_dense:
            return _typed_number(text, type_)
        if isinstance(type_, RankedType) and type_.is_static and bit_width(type_.element):
            return DenseElementsAttr(type_, (elements.stored_value(text, type_.element),))
    except numbers.BadNumber:
        return None
    return None


def _number(p: LiteralParser, type_: Type | None) -> Attribute:
    start = p.pos
    text = numbers.optional_number(p)
    if text is None:
        p.accept("-")
        p.expected("a constant integer or floating point value")
    end = p.end
    if type_ is None:
        type_ = p.type() if p.accept(":") else F64 if "." in text else I64
    try:
        return _typed_number(text, type_)
    except numbers.BadNumber as problem:
        if ("." in text or "x" in text) and dialects.has_trait(p.registry, type_, "FloatType"):
            return OpaqueAttr("builtin", text, type_)
        p.fail(str(problem), start, end, _CODE, problem.reason)


def _typed_number(text: str, type_: Type) -> Attribute:
    if isinstance(type_, FloatType):
        return FloatAttr(numbers.float_bits(text, type_), type_)
    if type_ is UNKNOWN:
        return UNKNOWN_ATTR
    if "." in text or not (type_ is INDEX or isinstance(type_, IntegerType)):
        kind = "floating point value" if "." in text else "integer literal"
        raise numbers.BadNumber(f"{kind} not valid for specified type '{type_}'", Why.NUMBER_FOR_OTHER_TYPE)
    if text[0] == "-" and isinstance(type_, IntegerType) and type_.signedness == "u":
        raise numbers.BadNumber(f"negative integer literal not valid for unsigned integer type '{type_}'")
    return IntegerAttr(numbers.integer_value(text, type_), type_)


def _string(p: LiteralParser, type_: Type | None) -> Attribute:
    value = p.string()
    if type_ is None and p.accept(":"):
        type_ = p.type()
    return StringAttr(value, None if isinstance(type_, NoneType) else type_)


def _symbol_reference(p: LiteralParser, _: Type | None) -> Attribute:
    path = [p.symbol_name()]
    while p.match(_nested_reference):
        path.append(p.symbol_name())
    return SymbolRefAttr(tuple(path))


def _array(p: LiteralParser) -> Attribute:
    return ArrayAttr(tuple(p.delimited("[]", p.attribute)))


def _extended(p: LiteralParser, type_: Type | None) -> Attribute:
    start = p.pos
    found: Attribute = dialects.read(p, "#", type_)
    if type_ is not None and (actual := type_of(found)) and not may_be_equal(actual, type_):
        p.fail(f"attribute type different than expected: expected '{type_}', but got '{actual}'", start, code=_CODE)
    return found


def _affine(p: LiteralParser, _: Type | None) -> Attribute:
    word = p.keyword()
    p.expect("<", f"after '{word}'")
    found = affine.read_map(p) if word == "affine_map" else affine.read_set(p)
    p.expect(">", f"to close '{word}'")
    return found


def _strided(p: LiteralParser, _: Type | None) -> Attribute:
    def size() -> int | None:
        if p.accept("?"):
            return None
        numbers.refuse_value(p, "a 64-bit signed integer or '?'", "write '?' for what is known only at run time")
        sign = -1 if p.accept("-") else 1
        return sign * numbers.natural(p, "a 64-bit signed integer or '?'")

    p.keyword()
    p.expect("<", "after 'strided'")
    strides = tuple(p.delimited("[]", size))
    offset: int | None = 0
    if p.accept(","):
        p.expect_keyword("offset", "after comma")
        p.expect(":", "after 'offset'")
        offset = size()
    p.expect(">", "to close 'strided'")
    return StridedLayoutAttr(strides, offset)


def _distinct(p: LiteralParser, type_: Type | None) -> Attribute:
    start = p.pos
    p.keyword()
    p.expect("[", "after 'distinct'")
    identifier = numbers.natural(p, "a distinct ID", 2**64 - 1)
    p.expect("]", "to close distinct ID")
    p.expect("<", "after distinct ID")
    referenced = UNIT if p.at(">") else p.attribute(type_)
    p.expect(">", "to close distinct attribute")
    p.side_effects += 1
    earlier = p.distinct.setdefault(identifier, referenced)
    if not may_be_equal(earlier, referenced):
        message = f"referenced attribute does not match previous definition of distinct[{identifier}]: {earlier}"
        p.fail(message, start, code=_CODE)
    return DistinctAttr(identifier, referenced)


_BY_FIRST_CHARACTER: dict[str, Reader] = {
    **dict.fromkeys("-0123456789", _number),
    '"': _string,
    "@": _symbol_reference,
    "#": _extended,
    "[": lambda p, _: p.nested(_array),
    "{": lambda p, _: DictionaryAttr.of(p.nested(type(p).dictionary)),
}
_BY_KEYWORD: dict[str, Reader] = {
    "affine_map": _affine,
    "affine_set": _affine,
    "array": lambda p, _: p.nested(elements.array),
    "dense": lambda p, type_: p.nested(elements.dense_elements, type_),
    "dense_resource": lambda p, type_: p.nested(elements.resource, type_),
    "sparse": lambda p, type_: p.nested(elements.sparse, type_),
    "distinct": lambda p, type_: p.nested(_distinct, type_),
    "loc": lambda p, _: locations.read(p, allow_forward=False),
    "strided": _strided,
}

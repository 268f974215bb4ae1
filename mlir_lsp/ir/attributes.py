"""Attributes, other than affine maps and sets."""

from collections.abc import Mapping
from typing import Any

from mlir_lsp.ir.base import Attribute as Attribute
from mlir_lsp.ir.base import Opaque, Parametric, Unknown
from mlir_lsp.ir.types import I1, I64, UNKNOWN, FloatType, IntegerType, NoneType, RankedType, Type


class UnknownAttr(Attribute, Unknown):
    """The attribute that stands for a broken alias. Nothing is reported about it."""


class UnitAttr(Attribute):
    pass


class IntegerAttr(Attribute):
    #: The value, which is signed unless the type is unsigned or i1.
    value: int
    type: Type = I64


class FloatAttr(Attribute):
    #: The encoding in `type`, which keeps NaN payloads and -0.0 apart.
    bits: int
    type: FloatType


class StringAttr(Attribute):
    #: Bytes that are not UTF-8 are kept as surrogate escapes.
    value: str
    type: Type | None = None


class TypeAttr(Attribute):
    value: Type


class ArrayAttr(Attribute):
    items: tuple[Attribute, ...]


class DictionaryAttr(Attribute):
    #: Names and values, sorted by name.
    entries: tuple[tuple[str, Attribute], ...]

    @staticmethod
    def of(entries: Mapping[str, Attribute]) -> "DictionaryAttr":
        return DictionaryAttr(tuple(sorted(entries.items())))

    def get(self, key: str) -> Attribute | None:
        return next((value for name, value in self.entries if name == key), None)


class SymbolRefAttr(Attribute):
    #: `@a::@b` is ("a", "b").
    path: tuple[str, ...]


class DenseArrayAttr(Attribute):
    """A dense array, such as `array<i64: 1, 2>`. Floats are held as their bits."""

    element: Type
    values: tuple[int, ...]


class DenseElementsAttr(Attribute):
    """A `dense<...>` attribute. Read its elements through `ir.dense`."""

    type: RankedType
    #: The elements, or just one for a splat. Floats are bits and complex numbers pairs. A str is undecoded hex.
    data: tuple[Any, ...] | str


class SparseElementsAttr(Attribute):
    type: RankedType
    indices: DenseElementsAttr
    values: DenseElementsAttr


class DenseResourceAttr(Attribute):
    type: RankedType
    key: str


class StridedLayoutAttr(Attribute):
    strides: tuple[int | None, ...]
    offset: int | None = 0


class DistinctAttr(Attribute):
    identifier: int
    referenced: Attribute


class LocationAttr(Attribute):
    """A `loc(...)`. `kind` is unknown, file, name, callsite, fused, or alias for an alias defined further down.

    In that order, `parts` is (); (file, line, column, end line, end column); (name, child); (callee, caller); (metadata
    or None, locations); and ("#alias",).
    """

    kind: str
    parts: tuple[Any, ...] = ()

    @staticmethod
    def at(file: str, line: int, column: int) -> "LocationAttr":
        return LocationAttr("file", (file, line, column, line, column))


UNKNOWN_LOCATION = LocationAttr("unknown")


class DialectAttr(Attribute, Parametric):
    """An attribute whose syntax we know, such as `#arith.fastmath<fast>`. An enum's `value` is its integer."""

    name: str
    parameters: tuple[tuple[str, Any], ...] = ()

    def get(self, parameter: str, default: Any = None) -> Any:
        return next((value for name, value in self.parameters if name == parameter), default)


class OpaqueAttr(Attribute, Opaque):
    """An attribute whose syntax we cannot read. `body` is what follows `#dialect.`, or stands in `#dialect<...>`.

    With the dialect "builtin", it is a whole literal whose type belongs to a dialect: `dense<1>` of a `!my.matrix`.
    """

    dialect: str
    body: str
    type: Type | None = None


UNKNOWN_ATTR = UnknownAttr()
UNIT = UnitAttr()
TRUE = IntegerAttr(1, I1)
FALSE = IntegerAttr(0, I1)

#: How a `?` is stored in arrays of static sizes and offsets.
DYNAMIC = -(2**63)


def wrap_integer(value: int, type_: Type) -> int:
    """Truncates `value` to the width of an integer or index type, with the sign that `IntegerAttr.value` has."""
    width, signedness = (type_.width, type_.signedness) if isinstance(type_, IntegerType) else (64, "s")
    is_unsigned = signedness == "u" or type_ is I1
    if value.bit_length() < width and (value >= 0 or not is_unsigned):
        return value
    value %= 1 << width
    return value if is_unsigned or value.bit_length() < width or not width else value - (1 << width)


def type_of(attribute: Attribute) -> Type | None:
    """Returns a typed attribute's type, None for an untyped one, and UNKNOWN if we cannot tell which it is."""
    if isinstance(attribute, IntegerAttr | FloatAttr | DenseElementsAttr | SparseElementsAttr | DenseResourceAttr):
        return attribute.type
    if isinstance(attribute, StringAttr):
        return attribute.type or NoneType()
    if isinstance(attribute, OpaqueAttr):
        return attribute.type or UNKNOWN
    if isinstance(attribute, DialectAttr):
        held = attribute.get("type")
        return held if isinstance(held, Type) else UNKNOWN
    return UNKNOWN if attribute is UNKNOWN_ATTR else None

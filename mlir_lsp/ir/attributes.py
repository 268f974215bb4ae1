"""Attributes, other than affine maps and sets."""

from typing import Any

from mlir_lsp.ir.base import Attribute as Attribute
from mlir_lsp.ir.types import I1, I64, FloatType, RankedType, Type


class UnknownAttr(Attribute):
    """Stands for a broken alias. Nothing is reported about it."""


class UnitAttr(Attribute):
    pass


class IntegerAttr(Attribute):
    #: Signed, except that unsigned types and i1 are never negative.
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
    #: Sorted by name.
    entries: tuple[tuple[str, Attribute], ...]

    def get(self, key: str) -> Attribute | None:
        return next((value for name, value in self.entries if name == key), None)


class SymbolRefAttr(Attribute):
    #: `@a::@b` is ("a", "b").
    path: tuple[str, ...]


class DenseArrayAttr(Attribute):
    """`array<i64: 1, 2>`. Floats are held as their bits."""

    element: Type
    values: tuple[int, ...]


class DenseElementsAttr(Attribute):
    """`dense<...>`. Read its elements through `ir.dense`."""

    type: RankedType
    #: One element for a splat. Floats as bits, complex numbers as pairs; a str is the undecoded hex form.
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
    """`loc(...)`. `kind` is unknown, file, name, callsite, fused, or alias for one defined further down."""

    kind: str
    parts: tuple[Any, ...] = ()


class DialectAttr(Attribute):
    """An attribute whose syntax we know, such as `#arith.fastmath<fast>`. An enum's `value` is its integer."""

    name: str
    parameters: tuple[tuple[str, Any], ...] = ()

    def get(self, parameter: str, default: Any = None) -> Any:
        return next((value for name, value in self.parameters if name == parameter), default)


class OpaqueAttr(Attribute):
    """An attribute whose syntax we cannot read. `body` is what follows `#dialect.`, or stands in `#dialect<...>`."""

    dialect: str
    body: str
    type: Type | None = None


UNKNOWN_ATTR = UnknownAttr()
UNIT = UnitAttr()
TRUE, FALSE = IntegerAttr(1, I1), IntegerAttr(0, I1)

#: How a `?` is stored in arrays of static sizes and offsets.
DYNAMIC = -(2**63)

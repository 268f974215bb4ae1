"""The value of a constant, whichever dialect's op defines it."""

from typing import Protocol

from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import Attribute, DenseElementsAttr, IntegerAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import INDEX, IntegerType, bit_width, element_or_self

#: An index that is either computed or known now, like MLIR's OpFoldResult.
Index = Value | int


class Definers(Protocol):
    """Finds a value's op in an open document, where ops may be malformed and each look must be recorded."""

    def definer(self, value: Value) -> Operation | None: ...


def is_constant(op: Operation) -> bool:
    return op.has_trait("ConstantLike")


def constant_of(value: Value, definers: Definers | None = None) -> Attribute | None:
    """The attribute that the value's op holds, if that op is a constant."""
    op = definers.definer(value) if definers else value.defining_op
    if op is None or not is_constant(op):
        return None
    # TOSA names the attribute "values".
    return op.attributes.get("value") or op.attributes.get("values")


def constant_integer(value: Value, definers: Definers | None = None) -> int | None:
    """The number that a scalar integer or index constant holds."""
    held = constant_of(value, definers)
    return held.value if isinstance(held, IntegerAttr) else None


def folded_index(index: Index) -> Index:
    """The index as a number, if it is a constant."""
    number = constant_integer(index) if isinstance(index, Value) else None
    return index if number is None else number


def splat_integer(value: Value, signed: bool = True) -> int | None:
    """The number in a scalar constant, or in every element of a shaped one, read as signed or as unsigned."""
    held = constant_of(value)
    element = element_or_self(value.type)
    if not (element is INDEX or isinstance(element, IntegerType)) or not (width := bit_width(element)):
        return None
    if isinstance(held, DenseElementsAttr) and held.type.count and dense.is_splat(held):
        number = int(dense.splat_value(held))
    elif isinstance(held, IntegerAttr):
        number = held.value
    else:
        return None
    number %= 1 << width
    return number - (1 << width) if signed and number >> width - 1 else number

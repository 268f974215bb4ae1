"""Whether a constant's value fits its type."""

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.llvm.compatibility import is_spirv_extension, is_unread, parts
from mlir_lsp.dialects.llvm.symbol_syntax import string_type
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import (
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    DenseResourceAttr,
    FloatAttr,
    IntegerAttr,
    SparseElementsAttr,
    StringAttr,
)
from mlir_lsp.ir.base import Opaque, Unknown
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import DialectType, FloatType, IndexType, IntegerType, Type, VectorType, dialect_name
from mlir_lsp.verify.rules import Finding, rule

_Elements = DenseElementsAttr | SparseElementsAttr | DenseResourceAttr


def may_be_zero(value: Attribute) -> bool:
    if isinstance(value, IntegerAttr):
        return not value.value
    if isinstance(value, FloatAttr):
        return value.bits in (0, 1 << value.type.width - 1)
    if isinstance(value, DenseElementsAttr):
        return not dense.stored_elements(value) or not (
            dense.splat_value(value) if dense.is_splat(value) else any(dense.elements(value))
        )
    if isinstance(value, ArrayAttr):
        return all(map(may_be_zero, set(value.items)))
    return isinstance(value, _Elements | Opaque | Unknown)


@rule("llvm.mlir.zero")
def _has_a_zero(op: Operation) -> Finding:
    if types.is_kind(op.result.type, "target") and not is_spirv_extension(op.result.type):
        return "target extension type does not support zero-initializer"
    return None


@rule("llvm.mlir.constant")
def _constant(op: Operation) -> Finding:
    value, type_ = op.attributes["value"], op.result.type
    if isinstance(value, Opaque | Unknown) or any(map(is_unread, parts(type_))):
        return None
    if isinstance(value, StringAttr):
        wanted = string_type(value)
        return None if type_ is wanted else f"expected array type '{wanted}' for the string constant, not '{type_}'"
    if types.is_struct(type_):
        return _struct(value, types.members(type_))
    if types.is_kind(type_, "target"):
        return "does not support target extension type"
    if isinstance(value, IntegerAttr):
        return None if isinstance(type_, IntegerType) else f"expected integer type for '{value}', not '{type_}'"
    if isinstance(value, FloatAttr):
        return _float(value.type, type_)
    if isinstance(value, _Elements):
        return _elements(value, type_)
    if not isinstance(value, ArrayAttr):
        return "only supports integer, float, string or elements attributes"
    return _structs(value, type_, 0) if types.is_array(type_) else "expected array or struct type for array attribute"


def _float(written: FloatType, type_: Type) -> str | None:
    if isinstance(type_, FloatType) and type_ is not written:
        return f"attribute and type have different float semantics: '{written}' and '{type_}'"
    if isinstance(type_, IntegerType) and type_.width != written.width:
        return f"expected integer type of width {written.width} for the bits of an '{written}', not '{type_}'"
    return None


def _struct(value: Attribute, members: tuple[Type, ...]) -> str | None:
    if not isinstance(value, ArrayAttr):
        return "expected array attribute for struct type"
    if len(value.items) != len(members):
        return f"expected array attribute of size {len(members)}, but it has {len(value.items)}"
    for index, (item, member) in enumerate(zip(value.items, members, strict=True)):
        if not isinstance(member, IntegerType | IndexType | FloatType):
            return f"expected struct element types to be floating point type or integer type, not '{member}'"
        if not isinstance(item, IntegerAttr | FloatAttr):
            return f"expected element of array attribute to be floating point or integer, not '{item}'"
        if item.type is not member:
            return f"struct element at index {index} is of wrong type: '{item.type}' in place of '{member}'"
    return None


def _elements(value: _Elements, type_: Type) -> str | None:
    count, element = 1, type_
    while types.is_array(element):
        count, element = count * types.count(element), types.element(element)
    if isinstance(element, VectorType):
        if element.scalable:
            is_splat = isinstance(value, DenseElementsAttr) and dense.is_splat(value)
            return None if is_splat else "scalable vector type requires a splat attribute"
        count, element = count * (element.count or 0), element.element
    if element is type_:
        return f"expected vector or array type, not '{type_}'"
    if count != value.type.count:
        return f"type and attribute have a different number of elements: {count} vs. {value.type.count}"
    written = value.type.element
    if isinstance(written, IntegerType) and not isinstance(element, IntegerType):
        return f"expected integer element type for integer elements attribute, not '{element}'"
    return _float(written, element) if isinstance(written, FloatType) else None


def _structs(value: ArrayAttr, array: DialectType, dimension: int) -> str | None:
    """An array of structs, or an array of such arrays."""
    element = types.element(array)
    if len(value.items) != types.count(array):
        sizes = f"{len(value.items)} vs. {types.count(array)}"
        return f"array attribute size does not match array type size in dimension {dimension}: {sizes}"
    if not types.is_array(element) and not types.is_struct(element):
        return "for array with an array attribute must have a struct element type"
    for item in dict.fromkeys(value.items):
        if dialect_name(item) in ("llvm.zero", "llvm.undef"):
            continue
        if not isinstance(item, ArrayAttr):
            return f"nested attribute in dimension {dimension} must be a zero, or undef, or array attribute: '{item}'"
        if types.is_array(element) and (found := _structs(item, element, dimension + 1)):
            return found
        if types.is_struct(element) and len(item.items) != len(members := types.members(element)):
            return f"nested array attribute size must match struct size: {len(item.items)} vs. {len(members)}"
    return None

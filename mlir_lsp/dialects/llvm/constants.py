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
from mlir_lsp.verify.rules import Findings, require, rule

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
def _has_a_zero(op: Operation) -> Findings:
    if types.is_kind(op.result.type, "target") and not is_spirv_extension(op.result.type):
        yield "target extension type does not support zero-initializer"


@rule("llvm.mlir.constant")
def _constant(op: Operation) -> Findings:
    value, type_ = op.attributes["value"], op.result.type
    if isinstance(value, Opaque | Unknown) or any(map(is_unread, parts(type_))):
        return
    if isinstance(value, StringAttr):
        if type_ is not (wanted := string_type(value)):
            yield f"expected array type '{wanted}' for the string constant, not '{type_}'"
    elif types.is_struct(type_):
        yield from _struct(value, types.members(type_))
    elif types.is_kind(type_, "target"):
        yield "does not support target extension type"
    elif isinstance(value, IntegerAttr):
        if not isinstance(type_, IntegerType):
            yield f"expected integer type for '{value}', not '{type_}'"
    elif isinstance(value, FloatAttr):
        yield from _float(value.type, type_)
    elif isinstance(value, _Elements):
        yield from _elements(value, type_)
    elif isinstance(value, ArrayAttr) and types.is_array(type_):
        yield from _structs(value, type_, 0)
    elif isinstance(value, ArrayAttr):
        yield "expected array or struct type for array attribute"
    else:
        yield "only supports integer, float, string or elements attributes"


def _float(written: FloatType, type_: Type) -> Findings:
    if isinstance(type_, FloatType) and type_ is not written:
        yield f"attribute and type have different float semantics: '{written}' and '{type_}'"
    if isinstance(type_, IntegerType) and type_.width != written.width:
        yield f"expected integer type of width {written.width} for the bits of an '{written}', not '{type_}'"


def _struct(value: Attribute, members: tuple[Type, ...]) -> Findings:
    if not isinstance(value, ArrayAttr):
        yield "expected array attribute for struct type"
        return
    if len(value.items) != len(members):
        yield f"expected array attribute of size {len(members)}, but it has {len(value.items)}"
    for index, (item, member) in enumerate(zip(value.items, members, strict=True)):
        if not isinstance(member, IntegerType | IndexType | FloatType):
            yield f"expected struct element types to be floating point type or integer type, not '{member}'"
        if not isinstance(item, IntegerAttr | FloatAttr):
            yield f"expected element of array attribute to be floating point or integer, not '{item}'"
        elif item.type is not member:
            yield f"struct element at index {index} is of wrong type: '{item.type}' in place of '{member}'"


def _elements(value: _Elements, type_: Type) -> Findings:
    count, element = 1, type_
    while types.is_array(element):
        count, element = count * types.count(element), types.element(element)
    if isinstance(element, VectorType):
        if element.scalable:
            is_splat = isinstance(value, DenseElementsAttr) and dense.is_splat(value)
            yield require(is_splat, "scalable vector type requires a splat attribute")
            return
        count, element = count * (element.count or 0), element.element
    if element is type_:
        yield f"expected vector or array type, not '{type_}'"
    if count != value.type.count:
        yield f"type and attribute have a different number of elements: {count} vs. {value.type.count}"
    written = value.type.element
    if isinstance(written, IntegerType) and not isinstance(element, IntegerType):
        yield f"expected integer element type for integer elements attribute, not '{element}'"
    if isinstance(written, FloatType):
        yield from _float(written, element)


def _structs(value: ArrayAttr, array: DialectType, dimension: int) -> Findings:
    """An array of structs, or an array of such arrays."""
    element = types.element(array)
    if len(value.items) != types.count(array):
        sizes = f"{len(value.items)} vs. {types.count(array)}"
        yield f"array attribute size does not match array type size in dimension {dimension}: {sizes}"
    if not types.is_array(element) and not types.is_struct(element):
        yield "for array with an array attribute must have a struct element type"
    for item in dict.fromkeys(value.items):
        if dialect_name(item) in ("llvm.zero", "llvm.undef"):
            continue
        if not isinstance(item, ArrayAttr):
            yield f"nested attribute in dimension {dimension} must be a zero, or undef, or array attribute: '{item}'"
        elif types.is_array(element):
            yield from _structs(item, element, dimension + 1)
        elif types.is_struct(element) and len(item.items) != len(members := types.members(element)):
            yield f"nested array attribute size must match struct size: {len(item.items)} vs. {len(members)}"

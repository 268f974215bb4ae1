"""Rules for constants, composites, casts and arithmetic."""

import math

from mlir_lsp.dialects.shared.accessors import is_a, items, named, part
from mlir_lsp.dialects.shared.expectations import equal, has_readable_types
from mlir_lsp.dialects.spirv import types
from mlir_lsp.dialects.spirv.syntax import WIDENING, indexed_member
from mlir_lsp.ir.attributes import (
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    FloatAttr,
    IntegerAttr,
    SparseElementsAttr,
    type_of,
)
from mlir_lsp.ir.base import Opaque, Unknown
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import UNKNOWN, FloatType, IntegerType, Type, VectorType, bit_width, element_or_self
from mlir_lsp.verify.rules import Findings, require, rule


def _width(type_: Type) -> int:
    return bit_width(types.component(type_)) or 0


def _total_width(type_: Type) -> int:
    return _width(type_) * types.lanes(type_)


@rule("spirv.Constant", when=has_readable_types)
def _constant(op: Operation) -> Findings:
    yield from _value_fits(op.attributes["value"], op.result.type)


def _value_fits(value: Attribute, type_: Type) -> Findings:
    if isinstance(value, IntegerAttr | FloatAttr):
        yield equal("value", value.type, type_)
    elif isinstance(value, ArrayAttr):
        yield require(is_a(type_, "spirv.array"), "must have spirv.array result type for array value")
        for item in value.items:
            yield from _value_fits(item, types.member(type_))
    elif not isinstance(value, DenseElementsAttr | SparseElementsAttr):
        yield require(isinstance(value, Opaque | Unknown), f"cannot have attribute: {value}")
    elif value.type is not type_:
        if not is_a(type_, "spirv.array"):
            yield f"result type '{type_}' must be the value's, '{value.type}', or a spirv.array"
        counts = []
        while is_a(type_, "spirv.array"):
            counts.append(type_.get("count"))
            type_ = types.member(type_)
        yield require(isinstance(type_, IntegerType | FloatType), "only support nested array result type")
        yield equal("element", value.type.element, type_)
        count = math.prod(counts)
        yield require(count == value.type.count, f"result has {count} elements, but the value has {value.type.count}")


@rule("spirv.EXT.ConstantCompositeReplicate", when=has_readable_types)
def _replicate(op: Operation) -> Findings:
    found, wanted = type_of(op.attributes["value"]), [op.result.type]
    while types.is_composite(wanted[-1]) and types.member_count(wanted[-1]) != 0:
        wanted.append(types.member(wanted[-1]))
    if found not in (None, UNKNOWN) and len(wanted) > 1:
        yield require(found in wanted[1:], f"expected value attribute type '{wanted[1]}', but got: '{found}'")


@rule("spirv.CompositeExtract", "spirv.CompositeInsert", when=has_readable_types)
def _composite_access(op: Operation) -> Findings:
    found = indexed_member(op.operands[-1].type, op.attributes["indices"])
    if isinstance(found, str):
        yield found
    elif op.name == "spirv.CompositeExtract":
        yield equal("result", op.result.type, found)
    else:
        yield equal("object", op.operands[0].type, found)
        yield equal("result", op.result.type, op.operands[1].type)


@rule("spirv.CompositeConstruct", when=has_readable_types)
def _construct(op: Operation) -> Findings:
    result, given = op.result.type, op.operand_types
    count = 1 if is_a(result, "spirv.coopmatrix") else types.member_count(result)
    if count == len(given):
        yield from (equal("operand", type_, types.member(result, index)) for index, type_ in enumerate(given))
    elif count is not None:
        total = sum(map(types.lanes, given)) if isinstance(result, VectorType) else len(given)
        yield require(total == count, f"has incorrect number of operands: expected {count}, but provided {total}")
        yield from (equal("operand element", element_or_self(type_), types.member(result)) for type_ in given)


@rule("spirv.VectorShuffle", when=has_readable_types)
def _shuffle(op: Operation) -> Findings:
    selectors, total = items(op, "components"), sum(map(types.lanes, op.operand_types))
    if len(selectors) != types.lanes(op.result.type):
        yield "needs one component selector for each element of its result"
    for selector in selectors:
        yield require(-1 <= selector.value < total, f"component selector {selector.value} out of range [0, {total})")


@rule("spirv.Bitcast", when=has_readable_types)
def _bitcast(op: Operation) -> Findings:
    source, result = op.operands[0].type, op.result.type
    yield require(source is not result, "result type must be different from operand type")
    if is_a(source, "spirv.ptr") != is_a(result, "spirv.ptr"):
        yield "cannot cast between a pointer and a non-pointer type"
    before, after = _total_width(source), _total_width(result)
    yield require(before == after, f"mismatch in result type bitwidth {after} and operand type bitwidth {before}")


@rule("spirv.FConvert", "spirv.SConvert", "spirv.UConvert", when=has_readable_types)
def _conversion(op: Operation) -> Findings:
    source, result = op.operands[0].type, op.result.type
    if _width(source) == _width(result):
        yield f"expected different bit widths, but provided '{source}' and '{result}'"


@rule(*named("spirv", WIDENING), when=has_readable_types)
def _widening(op: Operation) -> Findings:
    members = part(op.result.type, "members")
    yield require(len(members) == 2, "expected result struct type containing two members")
    if len({*members, *op.operand_types}) != 1:
        yield "expected all operand types and struct member types are the same"


@rule(
    *named("spirv", "ShiftLeftLogical ShiftRightArithmetic ShiftRightLogical VectorTimesScalar MatrixTimesScalar"),
    when=has_readable_types,
)
def _keeps_first_type(op: Operation) -> Findings:
    yield equal("result", op.result.type, op.operands[0].type)
    if op.name.endswith("Scalar"):
        yield equal("scalar", op.operands[1].type, types.component(op.result.type))


@rule("spirv.Select", when=has_readable_types)
def _select(op: Operation) -> Findings:
    if isinstance(op.operands[0].type, VectorType):
        fits = types.lanes(op.operands[0].type) == types.lanes(op.result.type)
        yield require(fits, "result should have the same number of elements as the condition when that is a vector")


@rule("spirv.GL.Ldexp", when=has_readable_types)
def _ldexp(op: Operation) -> Findings:
    yield require(len(set(map(types.lanes, op.operand_types))) == 1, "operands must have the same number of elements")


@rule("spirv.GL.FrexpStruct", when=has_readable_types)
def _frexp(op: Operation) -> Findings:
    members, source = part(op.result.type, "members"), op.operands[0].type
    yield require(len(members) == 2, "result type must be a struct type with two members")
    yield equal("member zero", members[0], source)
    exponent = element_or_self(members[1])
    yield require(isinstance(exponent, IntegerType) and exponent.width == 32, "member one must hold 32 bit integers")
    if types.lanes(members[1]) != types.lanes(source):
        yield "member one must have as many components as the operand"


@rule(*named("spirv", "SDot SUDot UDot SDotAccSat SUDotAccSat UDotAccSat"), when=has_readable_types)
def _integer_dot(op: Operation) -> Findings:
    factor = op.operands[0].type
    if isinstance(factor, IntegerType):
        yield require("format" in op.attributes, "requires Packed Vector Format attribute for integer vector operands")
        if factor.width != 32:
            yield "with a Packed Vector Format requires integer vector operands to be 32-bits wide"
    elif "format" in op.attributes:
        yield f"with invalid format attribute for vector operands of type '{factor}'"
    needed, width = _total_width(factor), _width(op.result.type)
    if width < needed:
        yield f"result type has insufficient bit-width ({width} bits) for its operands ({needed} bits)"

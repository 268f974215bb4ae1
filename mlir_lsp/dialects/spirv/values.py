"""Rules for constants, composites, casts and arithmetic."""

import math

from mlir_lsp.dialects.shared.demands import Demands, demands, equal, is_a, items, part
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


def _width(type_: Type) -> int:
    return bit_width(types.component(type_)) or 0


def _total_width(type_: Type) -> int:
    return _width(type_) * types.lanes(type_)


@demands("spirv", "Constant")
def _constant(op: Operation) -> Demands:
    return _value_fits(op.attributes["value"], op.result.type)


def _value_fits(value: Attribute, type_: Type) -> Demands:
    if isinstance(value, IntegerAttr | FloatAttr):
        yield equal("value", value.type, type_)
    elif isinstance(value, ArrayAttr):
        yield is_a(type_, "spirv.array"), "must have spirv.array result type for array value"
        for item in value.items:
            yield from _value_fits(item, types.member(type_))
    elif not isinstance(value, DenseElementsAttr | SparseElementsAttr):
        yield isinstance(value, Opaque | Unknown), f"cannot have attribute: {value}"
    elif value.type is not type_:
        yield is_a(type_, "spirv.array"), f"result type '{type_}' must be the value's, '{value.type}', or a spirv.array"
        counts = []
        while is_a(type_, "spirv.array"):
            counts.append(type_.get("count"))
            type_ = types.member(type_)
        yield isinstance(type_, IntegerType | FloatType), "only support nested array result type"
        yield equal("element", value.type.element, type_)
        count = math.prod(counts)
        yield count == value.type.count, f"result has {count} elements, but the value has {value.type.count}"


@demands("spirv", "EXT.ConstantCompositeReplicate")
def _replicate(op: Operation) -> Demands:
    found, wanted = type_of(op.attributes["value"]), [op.result.type]
    while types.is_composite(wanted[-1]) and types.member_count(wanted[-1]) != 0:
        wanted.append(types.member(wanted[-1]))
    if found not in (None, UNKNOWN) and len(wanted) > 1:
        yield found in wanted[1:], f"expected value attribute type '{wanted[1]}', but got: '{found}'"


@demands("spirv", "CompositeExtract CompositeInsert")
def _composite_access(op: Operation) -> Demands:
    found = indexed_member(op.operands[-1].type, op.attributes["indices"])
    if isinstance(found, str):
        yield False, found
    elif op.name == "spirv.CompositeExtract":
        yield equal("result", op.result.type, found)
    else:
        yield equal("object", op.operands[0].type, found)
        yield equal("result", op.result.type, op.operands[1].type)


@demands("spirv", "CompositeConstruct")
def _construct(op: Operation) -> Demands:
    result, given = op.result.type, op.operand_types
    count = 1 if is_a(result, "spirv.coopmatrix") else types.member_count(result)
    if count == len(given):
        yield from (equal("operand", type_, types.member(result, index)) for index, type_ in enumerate(given))
    elif count is not None:
        total = sum(map(types.lanes, given)) if isinstance(result, VectorType) else len(given)
        yield total == count, f"has incorrect number of operands: expected {count}, but provided {total}"
        yield from (equal("operand element", element_or_self(type_), types.member(result)) for type_ in given)


@demands("spirv", "VectorShuffle")
def _shuffle(op: Operation) -> Demands:
    selectors, total = items(op, "components"), sum(map(types.lanes, op.operand_types))
    yield len(selectors) == types.lanes(op.result.type), "needs one component selector for each element of its result"
    for selector in selectors:
        yield -1 <= selector.value < total, f"component selector {selector.value} out of range [0, {total})"


@demands("spirv", "Bitcast")
def _bitcast(op: Operation) -> Demands:
    source, result = op.operands[0].type, op.result.type
    yield source is not result, "result type must be different from operand type"
    yield is_a(source, "spirv.ptr") == is_a(result, "spirv.ptr"), "cannot cast between a pointer and a non-pointer type"
    before, after = _total_width(source), _total_width(result)
    yield before == after, f"mismatch in result type bitwidth {after} and operand type bitwidth {before}"


@demands("spirv", "FConvert SConvert UConvert")
def _conversion(op: Operation) -> Demands:
    source, result = op.operands[0].type, op.result.type
    yield _width(source) != _width(result), f"expected different bit widths, but provided '{source}' and '{result}'"


@demands("spirv", WIDENING)
def _widening(op: Operation) -> Demands:
    members = part(op.result.type, "members")
    yield len(members) == 2, "expected result struct type containing two members"
    yield len({*members, *op.operand_types}) == 1, "expected all operand types and struct member types are the same"


@demands("spirv", "ShiftLeftLogical ShiftRightArithmetic ShiftRightLogical VectorTimesScalar MatrixTimesScalar")
def _keeps_first_type(op: Operation) -> Demands:
    yield equal("result", op.result.type, op.operands[0].type)
    if op.name.endswith("Scalar"):
        yield equal("scalar", op.operands[1].type, types.component(op.result.type))


@demands("spirv", "Select")
def _select(op: Operation) -> Demands:
    if isinstance(op.operands[0].type, VectorType):
        fits = types.lanes(op.operands[0].type) == types.lanes(op.result.type)
        yield fits, "result should have the same number of elements as the condition when that is a vector"


@demands("spirv", "GL.Ldexp")
def _ldexp(op: Operation) -> Demands:
    yield len(set(map(types.lanes, op.operand_types))) == 1, "operands must have the same number of elements"


@demands("spirv", "GL.FrexpStruct")
def _frexp(op: Operation) -> Demands:
    members, source = part(op.result.type, "members"), op.operands[0].type
    yield len(members) == 2, "result type must be a struct type with two members"
    yield equal("member zero", members[0], source)
    exponent = element_or_self(members[1])
    yield isinstance(exponent, IntegerType) and exponent.width == 32, "member one must hold 32 bit integers"
    yield types.lanes(members[1]) == types.lanes(source), "member one must have as many components as the operand"


@demands("spirv", "SDot SUDot UDot SDotAccSat SUDotAccSat UDotAccSat")
def _integer_dot(op: Operation) -> Demands:
    factor = op.operands[0].type
    if isinstance(factor, IntegerType):
        yield "format" in op.attributes, "requires Packed Vector Format attribute for integer vector operands"
        yield factor.width == 32, "with a Packed Vector Format requires integer vector operands to be 32-bits wide"
    else:
        yield "format" not in op.attributes, f"with invalid format attribute for vector operands of type '{factor}'"
    needed, width = _total_width(factor), _width(op.result.type)
    yield width >= needed, f"result type has insufficient bit-width ({width} bits) for its operands ({needed} bits)"

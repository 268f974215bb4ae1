"""Conversions between floats: with any rounding mode, and to and from the floats of 8 bits or less."""

import math
from collections.abc import Sequence

from mlir_lsp.conversions.to_llvm.lowering import Lowering, lowers_rows
from mlir_lsp.conversions.to_llvm.types import is_small_float
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.ir.floats import FORMATS
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import F32, F64, I32, I64, FloatType, IntegerType, Type, element_or_self
from mlir_lsp.rewrite.patterns import NoMatch

_NEAREST = "to_nearest_even"
_SCALE = FloatType("f8E8M0FNU")
_WIDE = FORMATS["f64"]


def _float_of(value: Value) -> FloatType:
    element = element_or_self(value.type)
    assert isinstance(element, FloatType)
    return element


@lowers_rows("arith.extf", "arith.truncf", small_floats=True)
def _convert(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    mode = case_of(op, "roundingmode", _NEAREST)
    return _converted(b, operands[0], _float_of(op.operands[0]), _float_of(op.result), mode)


@lowers_rows("arith.scaling_extf", "arith.scaling_truncf", small_floats=True)
def _scaled(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    source, scale_type, target = map(_float_of, (*op.operands, op.result))
    widens = op.name == "arith.scaling_extf"
    mode = case_of(op, "roundingmode", _NEAREST)
    wide = target if widens else source
    if is_small_float(wide):
        raise NoMatch(f"LLVM cannot compute with '{wide}'")
    scale = _converted(b, _converted(b, operands[1], scale_type, _SCALE), _SCALE, wide)
    scaled = b.compute("fmul" if widens else "fdiv", _converted(b, operands[0], source, wide), scale)
    return _converted(b, scaled, wide, target, mode)


def _converted(b: Lowering, value: Value, source: FloatType, target: FloatType, mode: str = _NEAREST) -> Value:
    if source is target:
        return value
    if is_small_float(source):
        value = _decode(b, value, source)
        source = F64
    if target is _SCALE:
        exponent = b.compute("lshr", b.cast("bitcast", b.resize(value, F32), I32), FORMATS["f32"].mantissa)
        return b.resize(exponent, IntegerType(target.width))
    if is_small_float(target):
        if mode != _NEAREST or source.width > F64.width:
            raise NoMatch(f"'{target}' is made only by rounding to nearest, from floats of up to 64 bits")
        return _encode(b, b.resize(value, F64), target)
    is_plain = mode == _NEAREST or target.width > source.width
    return b.resize(value, target) if is_plain else _round(b, value, target, mode)


def _round(b: Lowering, wide: Value, target: FloatType, mode: str) -> Value:
    """Rounds to nearest, and steps to the next float where that went the wrong way."""
    if target.name == "f80":
        raise NoMatch("'f80' is made only by rounding to nearest")

    def size(value: Value) -> Value:
        return b.compute("intr.fabs", b.resize(value, _float_of(wide)))

    near = b.resize(wide, target)
    bits = b.cast("bitcast", near, IntegerType(target.width))
    exact = size(wide)
    rounded = size(near)
    outer = b.cast("bitcast", b.compute("add", bits, 1), target)
    if mode == "to_nearest_away":
        is_tie = b.test("oeq", b.compute("fsub", size(outer), exact), b.compute("fsub", exact, rounded))
        return b.choose(is_tie, outer, near)
    inner = b.cast("bitcast", b.compute("sub", bits, 1), target)
    towards_zero = b.choose(b.test("ogt", rounded, exact), inner, near)
    if mode == "toward_zero":
        return towards_zero
    away = b.choose(b.test("olt", rounded, exact), outer, near)
    return b.choose(b.test("ogt" if mode == "upward" else "olt", wide, 0), away, towards_zero)


def _power_of_two(b: Lowering, exponent: Value) -> Value:
    return b.cast("bitcast", b.compute("shl", b.compute("add", exponent, _WIDE.bias), _WIDE.mantissa), F64)


def _decode(b: Lowering, small: Value, type_: FloatType) -> Value:
    """Converts the bits of a small float to an f64."""
    form = FORMATS[type_.name]
    bits = b.resize(small, I64, signed=False)
    magnitude = b.compute("and", bits, form.sign - 1)
    if form.mantissa:
        # With the fields lined up, only the bias differs, for subnormal numbers too.
        aligned = b.cast("bitcast", b.compute("shl", magnitude, _WIDE.mantissa - form.mantissa), F64)
        value = b.compute("fmul", aligned, 2.0 ** (_WIDE.bias - form.bias))
    else:
        value = _power_of_two(b, b.compute("sub", magnitude, form.bias))
    value = b.choose(b.test("ugt", magnitude, form.largest), math.nan, value)
    if form.special == "ieee":
        value = b.choose(b.test("eq", magnitude, form.infinity), math.inf, value)
    value = b.choose(b.test("uge", bits, form.sign), b.compute("fneg", value), value)
    return b.choose(b.test("eq", bits, form.sign), math.nan, value) if form.special == "minus-zero" else value


def _encode(b: Lowering, wide: Value, type_: FloatType) -> Value:
    """Converts an f64 to the bits of a small float, as `ir.floats` does for constants."""
    form = FORMATS[type_.name]
    size = b.compute("intr.minnum", b.compute("intr.fabs", wide), 2.0**form.sign)
    unbiased = b.compute("sub", b.compute("lshr", b.cast("bitcast", size, I64), _WIDE.mantissa), _WIDE.bias)
    exponent = b.compute("intr.smax", unbiased, 1 - form.bias)
    scaled = b.compute("fmul", size, _power_of_two(b, b.compute("sub", form.mantissa, exponent)))
    significand = b.cast("fptosi", b.compute("intr.roundeven", scaled), I64)
    field = b.compute("shl", b.compute("add", exponent, form.bias - 1), form.mantissa)
    magnitude = b.compute("add", field, significand)
    is_negative = b.test("slt", b.cast("bitcast", wide, I64), 0)
    overflows = b.test("ugt", magnitude, form.largest)
    if form.special == "minus-zero":
        is_negative = b.compute("and", is_negative, b.test("ne", magnitude, 0))
    beyond = {"ieee": form.infinity, "minus-zero": form.sign}.get(form.special, form.sign - 1)
    magnitude = b.choose(overflows, beyond, magnitude)
    if form.special == "ieee":
        magnitude = b.choose(b.test("uno", wide, wide), form.infinity | 1 << form.mantissa - 1, magnitude)
    return b.resize(b.choose(is_negative, b.compute("or", magnitude, form.sign), magnitude), IntegerType(type_.width))

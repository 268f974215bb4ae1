"""The math dialect: an intrinsic where LLVM has one, and a call to libm where it has none."""

from collections.abc import Sequence

from mlir_lsp.conversions.to_llvm.lowering import Lowering, lowers_rows
from mlir_lsp.ir.attributes import FALSE, IntegerAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import F32, F64, I1, I32, FloatType, Type, bit_width, element_or_self
from mlir_lsp.rewrite.patterns import NoMatch

_SAME_NAME = """
    acos asin atan atan2 ceil copysign cos cosh ctpop exp exp2 floor fma log log10 log2 round roundeven sin sinh sqrt
    tan tanh trunc
"""
_INTRINSICS = {**{f"math.{name}": name for name in _SAME_NAME.split()}, "math.absf": "fabs", "math.powf": "pow"}
#: Each intrinsic, with the flag that would make one input poison.
_FLAGGED = {
    "math.absi": ("abs", "is_int_min_poison"),
    "math.ctlz": ("ctlz", "is_zero_poison"),
    "math.cttz": ("cttz", "is_zero_poison"),
}
#: The masks of llvm.is.fpclass.
_CLASSES = {"math.isnan": 0x3, "math.isinf": 0x204, "math.isnormal": 0x108, "math.isfinite": 0x1F8}
_IN_LIBM = ("acosh", "asinh", "atanh", "cbrt", "erf", "erfc", "expm1", "log1p")


def _intrinsic(b: Lowering, op: Operation, name: str, *operands: Value) -> Value:
    return b.compute(f"intr.{name}", *operands, **b.flags(op, f"intr.{name}"))


@lowers_rows(*_INTRINSICS)
def _direct(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    return _intrinsic(b, op, _INTRINSICS[op.name], *operands)


@lowers_rows(*_FLAGGED)
def _flagged(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    name, flag = _FLAGGED[op.name]
    return b.compute(f"intr.{name}", *operands, **{flag: FALSE})


@lowers_rows(*_CLASSES)
def _classify(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    return b.llvm("intr.is.fpclass", operands, types[0], bit=IntegerAttr(_CLASSES[op.name], I32))


@lowers_rows("math.rsqrt")
def _reciprocal_root(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    return b.compute("fdiv", 1, _intrinsic(b, op, "sqrt", *operands), **b.flags(op, "fdiv"))


@lowers_rows("math.sincos")
def _sine_and_cosine(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> list[Value]:
    return [_intrinsic(b, op, name, *operands) for name in ("sin", "cos")]


@lowers_rows("math.clampf")
def _clamp(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    value, lowest, highest = operands
    return _intrinsic(b, op, "maximum", _intrinsic(b, op, "minimum", value, highest), lowest)


def call_libm(b: Lowering, name: str, *operands: Value) -> Value:
    """Calls libm on scalars, or on each lane of 1-D vectors. `name` is that of the function on doubles."""
    element = element_or_self(operands[0].type)
    if (bit_width(element) or 0) > F64.width:
        raise NoMatch(f"libm has no portable {name} for '{element}'")
    wide = F64 if element is F64 else F32

    def call(*scalars: Value) -> Value:
        arguments = [b.resize(scalar, wide) for scalar in scalars]
        return b.resize(b.call_external(name if wide is F64 else f"{name}f", arguments, wide)[0], element)

    return b.lanewise(call, operands, operands[0].type)


@lowers_rows(*(f"math.{name}" for name in _IN_LIBM))
def _library(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    return call_libm(b, op.name.removeprefix("math."), *operands)


@lowers_rows("math.ipowi", "math.fpowi")
def _integer_power(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    def call(base: Value, power: Value) -> Value:
        name = f"power_{base.type}_{power.type}"
        return b.call_helper(name, [base, power], base.type, lambda *taken: _by_squaring(b, *taken))[0]

    return b.lanewise(call, operands, types[0])


def _by_squaring(b: Lowering, base: Value, power: Value) -> Value:
    is_float = isinstance(base.type, FloatType)
    times = "fmul" if is_float else "mul"

    def step(values: Sequence[Value]) -> list[Value]:
        product, square, rest = values
        product = b.choose(b.resize(rest, I1), b.compute(times, product, square), product)
        return [product, b.compute(times, square, square), b.compute("lshr", rest, 1)]

    size = b.compute("intr.abs", b.resize(power, I32) if power.type is I1 else power, is_int_min_poison=FALSE)
    product = b.loop([b.number(1, base.type), base, size], lambda values: b.test("ne", values[2], 0), step)[0]
    if is_float:
        inverse = b.compute("fdiv", 1, product)
    else:
        inverse = b.choose(b.test("eq", b.compute("intr.abs", base, is_int_min_poison=FALSE), 1), product, 0)
    return b.choose(b.test("slt", power, 0), inverse, product)

"""The complex functions, in terms of real ones. Intermediate values overflow only where the result does."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from mlir_lsp.ir.floats import float_attr
from mlir_lsp.ir.operation import Value
from mlir_lsp.ir.types import I1, FloatType
from mlir_lsp.rewrite.builder import Builder


def _operator(op_name: str) -> Callable[["Real", "Real | float"], "Real"]:
    return lambda left, right: left.apply(op_name, right)


class Real:
    """A float, or a condition on floats, whose operators build ops."""

    def __init__(self, b: Builder, value: Value) -> None:
        self.b = b
        self.value = value

    def like(self, other: "Real | float") -> "Real":
        if isinstance(other, Real):
            return other
        assert isinstance(self.value.type, FloatType)
        return Real(self.b, self.b.constant(float_attr(other, self.value.type)))

    def apply(self, op_name: str, *others: "Real | float") -> "Real":
        operands = [self.value, *(self.like(other).value for other in others)]
        return Real(self.b, self.b.value(op_name, operands, self.value.type))

    def math(self, name: str, *others: "Real | float") -> "Real":
        return self.apply(f"math.{name}", *others)

    def test(self, predicate: str, other: "Real | float") -> "Real":
        attributes = {"predicate": self.b.enum_case("arith.cmpf", "predicate", predicate)}
        return Real(self.b, self.b.value("arith.cmpf", [self.value, self.like(other).value], I1, attributes))

    def unless(self, condition: "Real", other: "Real | float") -> "Real":
        return Real(self.b, self.b.select(condition.value, self.like(other).value, self.value))

    def is_infinite(self) -> "Real":
        return abs(self).test("oeq", inf)

    def __neg__(self) -> "Real":
        return self.apply("arith.negf")

    def __abs__(self) -> "Real":
        return self.math("absf")

    __add__ = _operator("arith.addf")
    __sub__ = _operator("arith.subf")
    __mul__ = _operator("arith.mulf")
    __truediv__ = _operator("arith.divf")
    __and__ = _operator("arith.andi")
    __or__ = _operator("arith.ori")


class Complex(NamedTuple):
    re: Real
    im: Real

    def unless(self, condition: Real, re: Real | float, im: Real | float) -> "Complex":
        return Complex(self.re.unless(condition, re), self.im.unless(condition, im))

    def is_zero(self) -> Real:
        return self.re.test("oeq", 0) & self.im.test("oeq", 0)

    def is_infinite(self) -> Real:
        return self.re.is_infinite() | self.im.is_infinite()

    def is_finite(self) -> Real:
        return abs(self.re).test("olt", inf) & abs(self.im).test("olt", inf)


def add(z: Complex, w: Complex) -> Complex:
    return Complex(z.re + w.re, z.im + w.im)


def multiply(z: Complex, w: Complex) -> Complex:
    return Complex(z.re * w.re - z.im * w.im, z.im * w.re + z.re * w.im)


def conjugate(z: Complex) -> Complex:
    return Complex(z.re, -z.im)


def _times_i(z: Complex) -> Complex:
    return Complex(-z.im, z.re)


def _over_i(z: Complex) -> Complex:
    return Complex(z.im, -z.re)


def _direction(z: Complex) -> Complex:
    """Returns the direction of an infinite number: 1 for each infinite part and 0 for any other, with its sign."""
    return Complex(*(part.like(0).unless(part.is_infinite(), 1).math("copysign", part) for part in z))


def divide(z: Complex, w: Complex) -> Complex:
    """Divides by Smith's method, with C's results for zeros and infinities."""
    is_steep = abs(w.re).test("olt", abs(w.im))
    top = z.unless(is_steep, *_over_i(z))
    bottom = w.unless(is_steep, *_over_i(w))
    ratio = bottom.im / bottom.re
    scale = bottom.re + bottom.im * ratio
    plain = Complex((top.re + top.im * ratio) / scale, (top.im - top.re * ratio) / scale)
    endless = w.re.like(inf).math("copysign", w.re)
    special = plain.unless(w.is_zero(), endless * z.re, endless * z.im)
    special = special.unless(z.is_infinite() & w.is_finite(), *(x * inf for x in multiply(_direction(z), conjugate(w))))
    special = special.unless(z.is_finite() & w.is_infinite(), *(x * 0 for x in multiply(z, conjugate(_direction(w)))))
    return plain.unless(plain.re.test("uno", plain.re) & plain.im.test("uno", plain.im), *special)


def magnitude(z: Complex) -> Real:
    re = abs(z.re)
    im = abs(z.im)
    larger = re.apply("arith.maximumf", im)
    ratio = re.apply("arith.minimumf", im) / larger
    return (larger * (ratio * ratio + 1).math("sqrt")).unless(larger.test("oeq", 0), 0).unless(z.is_infinite(), inf)


def angle(z: Complex) -> Real:
    return z.im.math("atan2", z.re)


def sign(z: Complex) -> Complex:
    size = magnitude(z)
    return Complex(z.re / size, z.im / size).unless(z.is_zero(), *z)


def _scaled(factor: Real, size: Real) -> Real:
    """Multiplies so that a factor of zero stays zero, even if the size is infinite."""
    return (factor * size).unless(factor.test("oeq", 0) & size.is_infinite(), factor)


def exp(z: Complex) -> Complex:
    whole = z.re.math("exp")
    half = (z.re * 0.5).math("exp")
    turn = Complex(z.im.math("cos"), z.im.math("sin"))
    result = Complex(*((part * whole).unless(whole.is_infinite(), _scaled(_scaled(part, half), half)) for part in turn))
    return result.unless(z.re.test("oeq", -inf), 0, 0)


def expm1(z: Complex) -> Complex:
    half_sine = (z.im * 0.5).math("sin")
    return Complex(z.re.math("expm1") * z.im.math("cos") - half_sine * half_sine * 2, exp(z).im)


def log(z: Complex) -> Complex:
    return Complex(magnitude(z).math("log"), angle(z))


def log1p(z: Complex) -> Complex:
    far = log(Complex(z.re + 1, z.im))
    near = (z.re * (z.re + 2) + z.im * z.im).math("log1p") * 0.5
    return Complex(far.re.unless((abs(z.re) + abs(z.im)).test("olt", 0.5), near), far.im)


def sqrt(z: Complex) -> Complex:
    larger = (abs(z.re) * 0.5 + magnitude(Complex(z.re * 0.5, z.im * 0.5))).math("sqrt")
    smaller = (abs(z.im) / (larger * 2)).unless(larger.test("oeq", 0), 0)
    root = Complex(larger, smaller).unless(z.re.test("olt", 0), smaller, larger)
    return Complex(root.re, root.im.math("copysign", z.im)).unless(z.im.is_infinite(), inf, z.im)


def rsqrt(z: Complex) -> Complex:
    size = magnitude(z)
    root = conjugate(sqrt(z))
    return Complex((root.re / size).unless(z.is_zero(), inf), root.im / size).unless(z.is_infinite(), 0, 0)


def sin(z: Complex) -> Complex:
    return Complex(_scaled(z.re.math("sin"), z.im.math("cosh")), z.re.math("cos") * z.im.math("sinh"))


def cos(z: Complex) -> Complex:
    return Complex(z.re.math("cos") * z.im.math("cosh"), -_scaled(z.re.math("sin"), z.im.math("sinh")))


def tanh(z: Complex) -> Complex:
    """Computes (sinh 2x + i sin 2y) / (cosh 2x + cos 2y), with both sides divided by what would overflow."""
    exponent = abs(z.re) * -2
    cosine = z.im.math("cos")
    decay = exponent.math("exp")
    rest = -exponent.math("expm1")
    weight = decay * cosine * 4
    scale = rest * rest + weight * cosine
    result = Complex(rest * (decay + 1) / scale, weight * z.im.math("sin") / scale).unless(z.re.is_infinite(), 1, 0)
    return Complex(result.re.math("copysign", z.re), result.im)


def power(z: Complex, w: Complex) -> Complex:
    result = exp(multiply(w, log(z))).unless(z.is_zero() & w.re.test("ogt", 0), 0, 0)
    return result.unless(w.is_zero(), 1, 0)


def atan2(y: Complex, x: Complex) -> Complex:
    return _over_i(log(divide(add(x, _times_i(y)), sqrt(add(multiply(x, x), multiply(y, y))))))


#: The function for each op of the complex dialect.
FUNCTIONS: dict[str, Callable[..., Complex | Real]] = {
    "abs": magnitude,
    "add": add,
    "angle": angle,
    "atan2": atan2,
    "conj": conjugate,
    "cos": cos,
    "div": divide,
    "eq": lambda z, w: z.re.test("oeq", w.re) & z.im.test("oeq", w.im),
    "exp": exp,
    "expm1": expm1,
    "log": log,
    "log1p": log1p,
    "mul": multiply,
    "neg": lambda z: Complex(-z.re, -z.im),
    "neq": lambda z, w: z.re.test("une", w.re) | z.im.test("une", w.im),
    "pow": power,
    "powi": power,
    "rsqrt": rsqrt,
    "sign": sign,
    "sin": sin,
    "sqrt": sqrt,
    "sub": lambda z, w: Complex(z.re - w.re, z.im - w.im),
    "tan": lambda z: _over_i(tanh(_times_i(z))),
    "tanh": tanh,
}

"""Converts between Python floats and the bits of every builtin float type. Rounding is to nearest, ties to even."""

import math
import struct
from collections.abc import Sequence
from typing import Literal, NamedTuple

from mlir_lsp.ir.attributes import FloatAttr
from mlir_lsp.ir.types import FloatType


class Format(NamedTuple):
    """The encoding of a float type. `exponent` and `mantissa` are widths in bits."""

    exponent: int
    mantissa: int
    bias: int
    #: "ieee" has infinities and NaNs; the others have no infinity, and a NaN at all ones, at -0, or nowhere.
    special: Literal["ieee", "ones", "minus-zero", "none"] = "ieee"

    @property
    def sign(self) -> int:
        return 1 << (self.exponent + self.mantissa)

    @property
    def infinity(self) -> int:
        return self.sign - (1 << self.mantissa)

    @property
    def largest(self) -> int:
        """The bits of the largest finite number."""
        return self.infinity - 1 if self.special == "ieee" else self.sign - (2 if self.special == "ones" else 1)


FORMATS = {
    "f4E2M1FN": Format(2, 1, 1, "none"),
    "f6E2M3FN": Format(2, 3, 1, "none"),
    "f6E3M2FN": Format(3, 2, 3, "none"),
    "f8E5M2": Format(5, 2, 15),
    "f8E4M3": Format(4, 3, 7),
    "f8E3M4": Format(3, 4, 3),
    "f8E4M3FN": Format(4, 3, 7, "ones"),
    "f8E5M2FNUZ": Format(5, 2, 16, "minus-zero"),
    "f8E4M3FNUZ": Format(4, 3, 8, "minus-zero"),
    "f8E4M3B11FNUZ": Format(4, 3, 11, "minus-zero"),
    # Powers of two only: no sign, no zero.
    "f8E8M0FNU": Format(8, 0, 127, "ones"),
    "bf16": Format(8, 7, 127),
    "f16": Format(5, 10, 15),
    "tf32": Format(8, 10, 127),
    "f32": Format(8, 23, 127),
    "f64": Format(11, 52, 1023),
    # Also stores the leading bit of the significand, which is not counted here.
    "f80": Format(15, 63, 16383),
    "f128": Format(15, 112, 16383),
}

#: The `struct` codes of the value and of its bits.
_NATIVE = {"f16": "eH", "f32": "fI", "f64": "dQ"}


def to_bits(value: float, type_: FloatType) -> int:
    codes = _NATIVE.get(type_.name)
    if codes:
        try:
            return int.from_bytes(struct.pack("<" + codes[0], value), "little")
        except OverflowError:
            pass
    bits = _encode(value, FORMATS[type_.name])
    if type_.name == "f80":
        head, fraction = divmod(bits, 1 << 63)
        return head << 64 | bool(head & 0x7FFF) << 63 | fraction
    return bits


def from_bits(bits: int, type_: FloatType) -> float:
    """Returns the value of a float's bits. It is exact, except that f80 and f128 are rounded."""
    codes = _NATIVE.get(type_.name)
    if codes:
        return float(struct.unpack(codes[0], struct.pack(codes[1], bits))[0])
    if type_.name == "f80":
        bits = bits >> 64 << 63 | bits % (1 << 63)
    return _decode(bits, FORMATS[type_.name])


def all_to_bits(values: Sequence[float], type_: FloatType) -> tuple[int, ...]:
    codes = _NATIVE.get(type_.name)
    if codes:
        try:
            return struct.unpack(f"<{len(values)}{codes[1]}", struct.pack(f"<{len(values)}{codes[0]}", *values))
        except OverflowError:
            pass
    return tuple(to_bits(value, type_) for value in values)


def float_attr(value: float, type_: FloatType) -> FloatAttr:
    return FloatAttr(to_bits(value, type_), type_)


def float_value(attribute: FloatAttr) -> float:
    return from_bits(attribute.bits, attribute.type)


def _encode(value: float, form: Format) -> int:
    sign = form.sign if math.copysign(1, value) < 0 and form.mantissa else 0
    magnitude = _rounded(abs(value), form) if math.isfinite(value) else form.sign
    if form.special == "minus-zero":
        return form.sign if magnitude > form.largest else magnitude and sign | magnitude
    if magnitude <= form.largest:
        return sign | magnitude
    if form.special == "ieee":
        return sign | form.infinity | math.isnan(value) << (form.mantissa - 1)
    return sign | (form.sign - 1)


def _rounded(value: float, form: Format) -> int:
    if not value:
        return 0
    has_subnormals = form.mantissa > 0
    exponent = max(math.frexp(value)[1] - 1, has_subnormals - form.bias)
    significand = round(math.ldexp(value, form.mantissa - exponent))
    # The significand's leading bit adds one to the exponent field, and so does a carry out of it.
    return max(0, ((exponent + form.bias - 1) << form.mantissa) + significand)


def _decode(bits: int, form: Format) -> float:
    sign = -1.0 if bits & form.sign else 1.0
    magnitude = bits % form.sign
    if magnitude > form.largest or (form.special == "minus-zero" and bits == form.sign):
        return math.copysign(math.inf if form.special == "ieee" and magnitude == form.infinity else math.nan, sign)
    exponent, significand = divmod(magnitude, 1 << form.mantissa)
    if exponent or not form.mantissa:
        significand += 1 << form.mantissa
    else:
        exponent = 1
    try:
        return sign * math.ldexp(significand, exponent - form.bias - form.mantissa)
    except OverflowError:
        return sign * math.inf

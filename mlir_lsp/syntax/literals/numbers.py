"""Converts between the text of numbers and their values in a given type."""

import math

from mlir_lsp.ir.attributes import wrap_integer
from mlir_lsp.ir.floats import FORMATS, from_bits, to_bits
from mlir_lsp.ir.problems import Why
from mlir_lsp.ir.types import FloatType, IntegerType, Type
from mlir_lsp.syntax.cursor import TRIVIA, Cursor, token

NUMBER = r"(?:0x[0-9a-fA-F]+|[0-9]+(?:\.[0-9]*(?:[eE][-+]?[0-9]+|)|))"
MAX_INT64 = 2**63 - 1

_number = token(rf"(?:(-){TRIVIA})?({NUMBER})")
_natural = token(r"0x[0-9a-fA-F]+|[0-9]+(?![0-9.])")
#: Python refuses to convert much more than this between decimal and binary at once.
_MAX_DIGITS = 4000


class BadNumber(Exception):
    """Raised for a number that does not suit its type. The caller adds the place in the text."""

    def __init__(self, message: str, reason: Why | None = None) -> None:
        super().__init__(message)
        self.reason = reason


def optional_number(cursor: Cursor) -> str | None:
    """Reads an integer or a float, and returns its text with its sign."""
    found = cursor.match(_number)
    return found and (found[3] if found[2] is None else "-" + found[3])


def natural(cursor: Cursor, what: str, limit: int = MAX_INT64, code: str = "invalid-attribute") -> int:
    """Reads an integer without a sign."""
    found = cursor.match(_natural) or cursor.expected(what)
    value = _magnitude(found[1], 64)
    if value is None or value > limit:
        cursor.fail(f"{shortened(found[1])} is too large for {what}: the limit is {limit}", found.start(), code=code)
    return value


def refuse_value(cursor: Cursor, what: str, advice: str, holder: str = "an attribute") -> None:
    """Fails if an SSA value stands here."""
    if cursor.at("%"):
        value = shortened(cursor.text[cursor.pos : cursor.token_end(cursor.pos)])
        message = f"{holder} is a compile-time constant, but {value} is a run-time value"
        cursor.fail(f"expected {what}: {message}; {advice}", code="value-in-attribute")


def shortened(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."


def _magnitude(digits: str, width: int) -> int | None:
    """Converts digits to an integer. Returns None if there are plainly too many for `width` bits."""
    if digits.startswith("0x"):
        return int(digits, 16)
    if len(digits) <= _MAX_DIGITS:
        return int(digits)
    digits = digits.lstrip("0") or "0"
    return _long_decimal(digits) if len(digits) <= width // 3 + 1 else None


def _long_decimal(digits: str) -> int:
    if len(digits) <= _MAX_DIGITS:
        return int(digits)
    half = len(digits) // 2
    scale: int = 10**half
    return _long_decimal(digits[:-half]) * scale + _long_decimal(digits[-half:])


def integer_value(text: str, type_: Type) -> int:
    """Converts an integer's text. A signless type takes both the signed and the unsigned spelling of its bits."""
    width, signedness = (type_.width, type_.signedness) if isinstance(type_, IntegerType) else (64, "s")
    is_negative = text[0] == "-"
    magnitude = _magnitude(text[is_negative:], width)
    if is_negative and magnitude == 0:
        raise BadNumber(f"integer constant out of range for '{type_}': zero takes no minus sign")
    if magnitude is not None:
        needed = (magnitude - is_negative).bit_length() + (is_negative or (signedness == "s" and magnitude > 0))
        if needed <= width:
            return wrap_integer(-magnitude if is_negative else magnitude, type_)
    raise BadNumber(f"integer constant out of range: {shortened(text)} does not fit in '{type_}'")


def float_bits(text: str, type_: FloatType) -> int:
    """Converts a float's text. A decimal goes through a double, as in MLIR, and hex gives the bits themselves."""
    if "." in text:
        return to_bits(float(text), type_)
    if "x" not in text:
        raise BadNumber(
            f"unexpected decimal integer literal for '{type_}': write {shortened(text)}.0", Why.INTEGER_FOR_FLOAT
        )
    if text[0] == "-":
        raise BadNumber("a hexadecimal float literal should not have a leading minus: its top bit is the sign")
    bits = int(text, 16)
    if bits.bit_length() > type_.width:
        raise BadNumber(f"hexadecimal float constant out of range: '{type_}' has {type_.width} bits")
    return bits


def integer_text(value: int) -> str:
    return str(value) if value.bit_length() < 3 * _MAX_DIGITS else hex(value)


def float_text(bits: int, type_: FloatType) -> str:
    """Spells a float with six digits if they are enough, else with as many as the type can need, else in hex."""
    value = from_bits(bits, type_)
    if math.isfinite(value):
        sign = "-" if math.copysign(1, value) < 0 else ""
        digits, power = _leading_digits(abs(value), 6)
        text = f"{sign}{digits[0]}.{digits[1:]:0<6}e{power:+03}"
        if to_bits(float(text), type_) == bits:
            return text
        text = sign + _in_full(abs(value), 2 + (FORMATS[type_.name].mantissa + 1) * 59 // 196)
        if "." in text and to_bits(float(text), type_) == bits:
            return text
    return f"0x{bits:X}"


def _leading_digits(value: float, precision: int) -> tuple[str, int]:
    """Returns the digits and the power of ten of the first. It cuts and then rounds, to spell floats as LLVM does."""
    numerator, denominator = value.as_integer_ratio()
    places = denominator.bit_length() - 1
    whole = numerator * 5**places
    # 59/196 is just under log10(2).
    cut = max(0, whole.bit_length() - (precision * 196 + 58) // 59) * 59 // 196
    whole //= 10**cut
    extra = 10 ** max(0, len(str(whole)) - precision)
    digits = str((whole + extra // 2) // extra * extra)
    return digits.rstrip("0") or "0", len(digits) - 1 + cut - places


def _in_full(value: float, precision: int) -> str:
    digits, power = _leading_digits(value, precision)
    if power < -3 or power >= min(len(digits) + 3, precision):
        return f"{digits[0]}.{digits[1:] or 0}E{power:+}"
    if power < 0:
        return f"0.{'0' * (-power - 1)}{digits}"
    return f"{digits[: power + 1]:0<{power + 1}}.{digits[power + 1 :]}".rstrip(".")

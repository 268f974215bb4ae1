"""`!quant.any`, `!quant.uniform` and `!quant.calibrated`.

A uniform type is per tensor, per axis (with an `axis`) or sub-channel (with `blocks`). Its scales have a `shape`.
"""

import re
from collections.abc import Sequence

from mlir_lsp.dialects.shared.parameters import Parameters, parses_parameters
from mlir_lsp.ir.attributes import FloatAttr, wrap_integer
from mlir_lsp.ir.floats import FORMATS, float_attr, float_value, from_bits
from mlir_lsp.ir.types import F64, DialectType, FloatType, IntegerType, OpaqueType, Type
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.syntax.literals.printer import LiteralPrinter

_WIDEST_STORAGE = 32
_unsigned = re.compile(r"u([0-9]{1,9})").fullmatch

#: A scale and a zero point.
_Step = tuple[FloatAttr, int]


def storage_type(type_: Type) -> IntegerType | None:
    """`i8` or `ui8`. None unless the type is quantized and has one."""
    found: IntegerType | None = type_.get("storage") if is_quantized(type_) and isinstance(type_, DialectType) else None
    return found


def is_quantized(type_: Type) -> bool:
    return isinstance(type_, DialectType) and type_.name.startswith("quant.")


def is_per_tensor(type_: Type) -> bool:
    return isinstance(type_, DialectType) and type_.name == "quant.uniform" and type_.get("shape") is None


def _full_range(storage: IntegerType) -> tuple[int, int]:
    count = 1 << storage.width
    return (0, count - 1) if storage.signedness else (-count // 2, count // 2 - 1)


def _storage(p: LiteralParser) -> Parameters:
    """`i8` or `u8<0:127>`"""
    start, written = p.pos, p.optional_type()
    if written is None and (unsigned := _unsigned(p.keyword())):
        written = IntegerType(int(unsigned[1]), "u")
    if not isinstance(written, IntegerType):
        p.fail("illegal storage type prefix: expected an integer type such as i8 or u8", start, code="invalid-type")
    if not 0 < written.width <= _WIDEST_STORAGE:
        p.fail(f"illegal storage type size: {written.width}; it must be 1 to 32 bits", start, code="invalid-type")
    storage = IntegerType(written.width, "u" if written.signedness == "u" else "")
    least, most = low, high = _full_range(storage)
    if p.accept("<"):
        low = p.integer()
        p.expect(":")
        high = p.integer()
        p.expect(">")
    if low < least or high > most:
        bound = f"minimum: {low}" if low < least else f"maximum: {high}"
        p.fail(f"illegal storage type {bound}; the type holds {least} to {most}", start, code="invalid-type")
    if low >= high:
        p.fail(f"illegal storage min and storage max: ({low}:{high}); min must be less", start, code="invalid-type")
    return {"storage": storage, "range": (low, high)}


def _expressed(p: LiteralParser) -> FloatType:
    start, type_ = p.pos, p.type()
    if isinstance(type_, OpaqueType):
        raise Unreadable
    if not isinstance(type_, FloatType):
        p.fail(f"expressed type must be floating point, not '{type_}'", start, code="invalid-type")
    return type_


def _float(p: LiteralParser) -> FloatAttr:
    if p.peek() not in tuple("-0123456789"):
        p.expected("floating point literal")
    value = p.attribute(F64)
    assert isinstance(value, FloatAttr)
    return value


def _step(p: LiteralParser, expressed: FloatType) -> _Step:
    start, scale = p.pos, _float(p)
    if expressed.width <= F64.width:
        least = from_bits(0, expressed) or from_bits(1, expressed)
        most = from_bits(FORMATS[expressed.name].largest, expressed)
        if (value := float_value(scale)) < least or value > most:
            p.fail(f"scale {value:g} out of expressed type range [{least:g}, {most:g}]", start, code="invalid-type")
    return scale, p.integer() if p.accept(":") else 0


def _nested_steps(p: LiteralParser, expressed: FloatType, steps: list[_Step]) -> tuple[int, ...]:
    """Adds to `steps`, and gives the shape of the braces."""

    def item() -> tuple[int, ...]:
        if p.at("{"):
            return p.nested(_nested_steps, expressed, steps)
        steps.append(_step(p, expressed))
        return ()

    start = p.pos
    p.expect("{")
    shapes = p.separated(item)
    p.expect("}")
    if len(set(shapes)) > 1:
        p.fail("tensor literal is invalid; ranks are not consistent between elements", start, code="invalid-type")
    return len(shapes), *shapes[0]


def _axis(p: LiteralParser) -> int:
    start, axis = p.pos, p.integer()
    if axis < 0:
        p.fail(f"illegal quantized dimension: {axis}", start, code="invalid-type")
    return axis


def _block(p: LiteralParser) -> tuple[int, int]:
    axis = _axis(p)
    p.expect(":")
    start, size = p.pos, p.integer()
    if size <= 0:
        p.fail(f"illegal block size: {size}", start, code="invalid-type")
    return axis, size


@parses_parameters("!quant.uniform")
def _uniform(p: LiteralParser) -> Parameters:
    found = _storage(p)
    p.expect(":", "and the expressed type")
    found["expressed"] = expressed = _expressed(p)
    if not p.accept(":"):
        p.expect(",", "and a scale")
        return found | {"steps": (_step(p, expressed),)}
    found |= {"blocks": tuple(p.delimited("{}", lambda: _block(p)))} if p.at("{") else {"axis": _axis(p)}
    p.expect(",", "and the scales")
    steps: list[_Step] = []
    shape = _nested_steps(p, expressed, steps)
    if "axis" in found:
        return found | {"steps": tuple(steps), "shape": (len(steps),)}
    # A sub-channel type holds its scales in the expressed type, and its zero points in the storage type.
    narrowed = (
        (float_attr(float_value(float_attr(float_value(scale), expressed)), F64), wrap_integer(zero, found["storage"]))
        for scale, zero in steps
    )
    return found | {"steps": tuple(narrowed), "shape": shape}


@parses_parameters("!quant.any")
def _any(p: LiteralParser) -> Parameters:
    return _storage(p) | ({"expressed": _expressed(p)} if p.accept(":") else {})


@parses_parameters("!quant.calibrated")
def _calibrated(p: LiteralParser) -> Parameters:
    expressed, start = _expressed(p), p.pos
    p.expect("<", "and the calibrated values")
    low = _float(p)
    p.expect(":")
    high = _float(p)
    p.expect(">")
    if float_value(high) <= float_value(low):
        p.fail(f"illegal min and max: ({float_value(low):g}:{float_value(high):g})", start, code="invalid-type")
    return {"expressed": expressed, "range": (low, high)}


# The dialect has no other types.
hooks.parser("!quant")(lambda p, head: None)


def _braced(items: Sequence[str], shape: Sequence[int]) -> str:
    for size in reversed(shape):
        items = ["{" + ", ".join(items[start : start + size]) + "}" for start in range(0, len(items), size)]
    return items[0]


@hooks.printer("!quant.calibrated")
def _print_calibrated(p: LiteralPrinter, type_: DialectType) -> str:
    low, high = (p.attribute(bound, elide_type=True) for bound in type_.get("range"))
    return f"<{p.type(type_.get('expressed'))}<{low}:{high}>>"


@hooks.printer("!quant.any", "!quant.uniform")
def _print(p: LiteralPrinter, type_: DialectType) -> str:
    storage, (low, high) = type_.get("storage"), type_.get("range")
    text = f"{storage.signedness or 'i'}{storage.width}"
    if (low, high) != _full_range(storage):
        text += f"<{low}:{high}>"
    if expressed := type_.get("expressed"):
        text += f":{p.type(expressed)}"
    if (axis := type_.get("axis")) is not None:
        text += f":{axis}"
    if (blocks := type_.get("blocks")) is not None:
        text += ":{" + ", ".join(f"{dimension}:{size}" for dimension, size in blocks) + "}"
    if steps := type_.get("steps"):
        texts = [p.attribute(scale, elide_type=True) + (f":{zero}" if zero else "") for scale, zero in steps]
        text += f", {_braced(texts, type_.get('shape', ()))}"
    return f"<{text}>"

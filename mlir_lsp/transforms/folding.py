"""What an op's result is, where that is known without running it. To fold another op, add a line to a table.

A fold gives just what the compiled op would. Where that is undefined, or is a NaN, the op is left for run time.
"""

import math
import operator
from collections.abc import Callable, Sequence

from mlir_lsp.dialects.shared.enum_cases import case_of
from mlir_lsp.ir import dense
from mlir_lsp.ir.affine import AffineMap, Dim, Symbol
from mlir_lsp.ir.attributes import Attribute, DenseElementsAttr, FloatAttr, IntegerAttr, wrap_integer
from mlir_lsp.ir.floats import float_attr, float_value
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import INDEX, FloatType, IntegerType, RankedType, Type, bit_width, element_or_self

Folded = Value | Attribute | None

#: Computing in f64 and then rounding to one of these gives the correctly rounded sum, product or quotient.
_EXACT_FLOATS = ("f16", "bf16", "f32", "f64")


def _truncated(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_SIGNED: dict[str, Callable[[int, int], int]] = {
    "arith.addi": operator.add,
    "arith.subi": operator.sub,
    "arith.muli": operator.mul,
    "arith.andi": operator.and_,
    "arith.ori": operator.or_,
    "arith.xori": operator.xor,
    "arith.maxsi": max,
    "arith.minsi": min,
    "arith.shrsi": operator.rshift,
    "arith.divsi": _truncated,
    "arith.remsi": lambda left, right: left - right * _truncated(left, right),
    "arith.floordivsi": operator.floordiv,
    "arith.ceildivsi": lambda left, right: -(-left // right),
}
_UNSIGNED: dict[str, Callable[[int, int], int]] = {
    "arith.maxui": max,
    "arith.minui": min,
    "arith.shli": operator.lshift,
    "arith.shrui": operator.rshift,
    "arith.divui": operator.floordiv,
    "arith.remui": operator.mod,
    "arith.ceildivui": lambda left, right: -(-left // right),
}
_SHIFTS = ("arith.shli", "arith.shrsi", "arith.shrui")
_QUOTIENTS = ("arith.divsi", "arith.divui", "arith.floordivsi", "arith.ceildivsi", "arith.ceildivui")
_DIVISIONS = (*_QUOTIENTS, "arith.remsi", "arith.remui")
#: The right operand with which an op gives its left one, and the one that it gives itself.
_NEUTRAL = {
    **dict.fromkeys(("arith.addi", "arith.subi", "arith.ori", "arith.xori", *_SHIFTS), 0),
    **dict.fromkeys(("arith.muli", *_QUOTIENTS), 1),
    "arith.andi": -1,
}
_ABSORBING = {"arith.muli": 0, "arith.andi": 0, "arith.ori": -1}
_IDEMPOTENT = ("arith.andi", "arith.ori", "arith.maxsi", "arith.minsi", "arith.maxui", "arith.minui")
_FLOAT: dict[str, Callable[..., float]] = {
    "arith.addf": operator.add,
    "arith.subf": operator.sub,
    "arith.mulf": operator.mul,
    "arith.divf": lambda left, right: left / right if right else math.nan,
    "arith.negf": operator.neg,
    "arith.extf": float,
    "math.absf": abs,
}
#: Whether each reads its operand as signed.
_INTEGER_CASTS = {
    **dict.fromkeys(("arith.extsi", "arith.trunci", "arith.index_cast", "arith.sitofp"), True),
    **dict.fromkeys(("arith.extui", "arith.index_castui", "arith.uitofp"), False),
}


def constant_of(value: Value) -> Attribute | None:
    op = value.defining_op
    return op.attributes["value"] if op and op.name == "arith.constant" else None


def integer_of(value: Value, signed: bool = True) -> int | None:
    """Of a constant, or of every element of one."""
    held, element = constant_of(value), element_or_self(value.type)
    if not (element is INDEX or isinstance(element, IntegerType)) or not (width := bit_width(element)):
        return None
    if isinstance(held, DenseElementsAttr) and held.type.count and dense.is_splat(held):
        number = int(dense.splat_value(held))
    elif isinstance(held, IntegerAttr):
        number = held.value
    else:
        return None
    number %= 1 << width
    return number - (1 << width) if signed and number >> width - 1 else number


def _float_of(value: Value) -> float | None:
    held = constant_of(value)
    number = float_value(held) if isinstance(held, FloatAttr) and held.type.name in _EXACT_FLOATS else math.nan
    return None if math.isnan(number) else number


def _integer(number: int, type_: Type) -> Attribute | None:
    wrapped = wrap_integer(number, element_or_self(type_))
    if isinstance(type_, RankedType):
        is_plain = type_.count is not None and getattr(type_, "encoding", None) is None
        return dense.splat(type_, wrapped) if is_plain else None
    return IntegerAttr(wrapped, type_) if element_or_self(type_) is type_ else None


def _float(number: float, type_: Type) -> Attribute | None:
    if isinstance(type_, FloatType) and type_.name in _EXACT_FLOATS and not math.isnan(number):
        return float_attr(number, type_)
    return None


def _integer_arithmetic(op: Operation) -> Folded:
    name, type_ = op.name, op.result.type
    left, right = (integer_of(value, name in _SIGNED) for value in op.operands)
    if left is None or right is None:
        return _identity(op)
    width = bit_width(element_or_self(type_)) or 0
    if name in _SHIFTS and not 0 <= right < width:
        return None
    if name in _DIVISIONS and (right == 0 or (right == -1 and left == -(1 << width - 1))):
        return None
    return _integer((_SIGNED.get(name) or _UNSIGNED[name])(left, right), type_)


def _identity(op: Operation) -> Folded:
    if op.operands[0] is op.operands[1]:
        if op.name in ("arith.subi", "arith.xori"):
            return _integer(0, op.result.type)
        return op.operands[0] if op.name in _IDEMPOTENT else None
    for other, known in (op.operands, op.operands[::-1])[: 1 + op.has_trait("IsCommutative")]:
        if (number := integer_of(known)) is not None:
            if number == _NEUTRAL.get(op.name):
                return other
            if number == _ABSORBING.get(op.name):
                return known
    return None


def _float_arithmetic(op: Operation) -> Folded:
    numbers = [_float_of(value) for value in op.operands]
    return None if None in numbers else _float(_FLOAT[op.name](*numbers), op.result.type)


def _integer_cast(op: Operation) -> Folded:
    number, type_ = integer_of(op.operands[0], _INTEGER_CASTS[op.name]), op.result.type
    if number is None or not isinstance(element_or_self(type_), FloatType):
        return None if number is None else _integer(number, type_)
    # A larger one would be rounded twice.
    return _float(float(number), type_) if abs(number) <= 1 << 53 else None


def _comparison(op: Operation) -> Folded:
    predicate = case_of(op, "predicate").lower()
    relation = getattr(operator, predicate[-2:], None)
    if op.name == "arith.cmpf":
        known: Sequence[float | None] = [_float_of(value) for value in op.operands]
        relation = relation if len(predicate) == 3 else None
    elif op.operands[0] is op.operands[1]:
        known = (0, 0)
    else:
        known = [integer_of(value, not predicate.startswith("u")) for value in op.operands]
    return None if relation is None or None in known else _integer(int(relation(*known)), op.result.type)


def _select(op: Operation) -> Folded:
    condition, if_true, if_false = op.operands
    known = 1 if if_true is if_false else integer_of(condition)
    return None if known is None else if_true if known else if_false


def _affine(op: Operation) -> Folded:
    map_ = op.attribute("map", AffineMap)
    if len(map_.results) == 1 and op.name == "affine.apply":
        for index, operand in enumerate(op.operands):
            if map_.results[0] is (Dim(index) if index < map_.dims else Symbol(index - map_.dims)):
                return operand
    known = [number for value in op.operands if (number := integer_of(value)) is not None]
    if len(known) < len(op.operands) or not map_.results:
        return None
    dims, symbols = known[: map_.dims], known[map_.dims :]
    # Compiled code wraps at each step, and needs positive divisors.
    for part in (part for result in map_.results for part in result.walk()):
        divisor = getattr(part, "right", None) if getattr(part, "kind", "").endswith(("div", "mod")) else None
        if (divisor and divisor.evaluate(dims, symbols) <= 0) or abs(part.evaluate(dims, symbols)) >> 63:
            return None
    return _integer((max if op.name == "affine.max" else min)(map_.evaluate(dims, symbols)), INDEX)


def _dimension(op: Operation) -> Folded:
    type_, index = op.operands[0].type, integer_of(op.operands[1])
    if not isinstance(type_, RankedType) or index is None or not 0 <= index < type_.rank:
        return None
    return None if (size := type_.shape[index]) is None else _integer(size, INDEX)


def _needless_cast(op: Operation) -> Folded:
    return op.operands[0] if op.operand_types == op.result_types else None


FOLDS: dict[str, Callable[[Operation], Folded]] = {
    **dict.fromkeys((*_SIGNED, *_UNSIGNED), _integer_arithmetic),
    **dict.fromkeys(_FLOAT, _float_arithmetic),
    **dict.fromkeys(_INTEGER_CASTS, _integer_cast),
    **dict.fromkeys(("arith.cmpi", "arith.cmpf"), _comparison),
    **dict.fromkeys(("affine.apply", "affine.min", "affine.max"), _affine),
    **dict.fromkeys(("memref.dim", "tensor.dim"), _dimension),
    **dict.fromkeys(("memref.cast", "tensor.cast", "arith.bitcast", "vector.shape_cast"), _needless_cast),
    "arith.select": _select,
}

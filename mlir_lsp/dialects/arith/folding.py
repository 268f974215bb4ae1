"""Folds arith's ops, and the float ops of math that are exact."""

import math
import operator
from collections.abc import Callable, Sequence

from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.interfaces.constants import constant_of, splat_integer
from mlir_lsp.interfaces.folding import Folded, folds, integer_constant
from mlir_lsp.ir.attributes import Attribute, FloatAttr
from mlir_lsp.ir.floats import float_attr, float_value
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import FloatType, Type, bit_width, element_or_self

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


def _float_of(value: Value) -> float | None:
    held = constant_of(value)
    number = float_value(held) if isinstance(held, FloatAttr) and held.type.name in _EXACT_FLOATS else math.nan
    return None if math.isnan(number) else number


def _float(number: float, type_: Type) -> Attribute | None:
    if isinstance(type_, FloatType) and type_.name in _EXACT_FLOATS and not math.isnan(number):
        return float_attr(number, type_)
    return None


@folds(*_SIGNED, *_UNSIGNED)
def _integer_arithmetic(op: Operation) -> Folded:
    name = op.name
    type_ = op.result.type
    left, right = (splat_integer(value, name in _SIGNED) for value in op.operands)
    if left is None or right is None:
        return _identity(op)
    width = bit_width(element_or_self(type_)) or 0
    if name in _SHIFTS and not 0 <= right < width:
        return None
    if name in _DIVISIONS and (right == 0 or (right == -1 and left == -(1 << width - 1))):
        return None
    return integer_constant((_SIGNED.get(name) or _UNSIGNED[name])(left, right), type_)


def _identity(op: Operation) -> Folded:
    if op.operands[0] is op.operands[1]:
        if op.name in ("arith.subi", "arith.xori"):
            return integer_constant(0, op.result.type)
        return op.operands[0] if op.name in _IDEMPOTENT else None
    for other, known in (op.operands, op.operands[::-1])[: 1 + op.has_trait("IsCommutative")]:
        if (number := splat_integer(known)) is not None:
            if number == _NEUTRAL.get(op.name):
                return other
            if number == _ABSORBING.get(op.name):
                return known
    return None


@folds(*_FLOAT)
def _float_arithmetic(op: Operation) -> Folded:
    numbers = [_float_of(value) for value in op.operands]
    return None if None in numbers else _float(_FLOAT[op.name](*numbers), op.result.type)


@folds(*_INTEGER_CASTS)
def _integer_cast(op: Operation) -> Folded:
    number = splat_integer(op.operands[0], _INTEGER_CASTS[op.name])
    type_ = op.result.type
    if number is None or not isinstance(element_or_self(type_), FloatType):
        return None if number is None else integer_constant(number, type_)
    # A larger one would be rounded twice.
    return _float(float(number), type_) if abs(number) <= 1 << 53 else None


@folds("arith.cmpi", "arith.cmpf")
def _comparison(op: Operation) -> Folded:
    predicate = case_of(op, "predicate").lower()
    relation = getattr(operator, predicate[-2:], None)
    if op.name == "arith.cmpf":
        known: Sequence[float | None] = [_float_of(value) for value in op.operands]
        relation = relation if len(predicate) == 3 else None
    elif op.operands[0] is op.operands[1]:
        known = (0, 0)
    else:
        known = [splat_integer(value, not predicate.startswith("u")) for value in op.operands]
    return None if relation is None or None in known else integer_constant(int(relation(*known)), op.result.type)


@folds("arith.select")
def _select(op: Operation) -> Folded:
    condition, if_true, if_false = op.operands
    known = 1 if if_true is if_false else splat_integer(condition)
    return None if known is None else if_true if known else if_false

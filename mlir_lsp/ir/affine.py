"""Affine expressions, maps and integer sets.

The operators simplify just as far as MLIR's do, so both tools take the same expressions to be equal.
A sum of thousands of terms is a tree that deep, so traversals keep their own stack.
"""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from mlir_lsp.ir.base import Attribute
from mlir_lsp.ir.interning import Interned

T = TypeVar("T")
Kind = Literal["+", "*", "mod", "floordiv", "ceildiv"]


class AffineExpr(Interned):
    """An affine expression: a Dim, a Symbol, a Const or a Binary. Python's operators build larger ones."""

    def __add__(self, other: "AffineExpr | int") -> "AffineExpr":
        return combine("+", self, other)

    def __neg__(self) -> "AffineExpr":
        return combine("*", self, -1)

    def __sub__(self, other: "AffineExpr | int") -> "AffineExpr":
        return combine("+", self, -other)

    def __rsub__(self, other: int) -> "AffineExpr":
        return combine("+", -self, other)

    def __mul__(self, other: "AffineExpr | int") -> "AffineExpr":
        return combine("*", self, other)

    def __mod__(self, other: "AffineExpr | int") -> "AffineExpr":
        return combine("mod", self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def floordiv(self, other: "AffineExpr | int") -> "AffineExpr":
        return combine("floordiv", self, other)

    def ceildiv(self, other: "AffineExpr | int") -> "AffineExpr":
        return combine("ceildiv", self, other)

    @property
    def is_symbolic(self) -> bool:
        """Whether it holds only symbols and constants."""
        return _facts(self).symbolic

    @property
    def is_pure_affine(self) -> bool:
        """Whether it multiplies and divides only by constants."""
        return _facts(self).pure

    @property
    def known_divisor(self) -> int:
        """The largest number that is known, from the expression's form, to divide it."""
        return _facts(self).divisor

    def walk(self) -> Iterator["AffineExpr"]:
        """Yields every subexpression, left to right, with operands before their operator."""
        reversed_order = []
        pending = [self]
        while pending:
            expr = pending.pop()
            reversed_order.append(expr)
            if isinstance(expr, Binary):
                pending += expr.left, expr.right
        return reversed(reversed_order)

    def fold(self, leaf: Callable[["AffineExpr"], T], join: Callable[[Kind, T, T], T]) -> T:
        """Computes a value from the bottom up."""
        values: list[T] = []
        for expr in self.walk():
            if isinstance(expr, Binary):
                right = values.pop()
                values[-1] = join(expr.kind, values[-1], right)
            else:
                values.append(leaf(expr))
        return values[0]

    def replace(self, leaves: Mapping["AffineExpr", "AffineExpr"]) -> "AffineExpr":
        return self.fold(lambda leaf: leaves.get(leaf, leaf), combine)

    def substitute(self, dims: Sequence["AffineExpr"] = (), symbols: Sequence["AffineExpr"] = ()) -> "AffineExpr":
        """Replaces dimensions and symbols by position; those beyond the lists stay."""
        return self.replace(_by_leaf(dims, symbols))

    def evaluate(self, dims: Sequence[int] = (), symbols: Sequence[int] = ()) -> int:
        """Returns the value for these dimensions and symbols. Raises ZeroDivisionError for a division by zero."""
        values = _by_leaf(dims, symbols)
        return self.fold(
            lambda leaf: leaf.value if isinstance(leaf, Const) else values[leaf],
            lambda kind, left, right: _ARITHMETIC[kind](left, right),
        )


class Dim(AffineExpr):
    position: int


class Symbol(AffineExpr):
    position: int


def input_place(leaf: Dim | Symbol, dims: int) -> int:
    """Returns the index of a dimension or symbol among a map's inputs, where the `dims` dimensions come first."""
    return leaf.position + dims * isinstance(leaf, Symbol)


class Const(AffineExpr):
    value: int


class Binary(AffineExpr):
    """An operator with two operands. Build it with Python's operators or `combine`, which simplify."""

    __slots__ = ("_facts",)

    kind: Kind
    left: AffineExpr
    right: AffineExpr


class AffineMap(Attribute):
    dims: int
    symbols: int
    results: tuple[AffineExpr, ...]

    @staticmethod
    def identity(rank: int) -> "AffineMap":
        return AffineMap(rank, 0, tuple(map(Dim, range(rank))))

    @property
    def is_identity(self) -> bool:
        """Whether the results are the dimensions, in order. The map may have unused symbols."""
        return len(self.results) == self.dims and all(result is Dim(i) for i, result in enumerate(self.results))

    @property
    def is_permutation(self) -> bool:
        return len(self.results) == self.dims and self.is_projected_permutation()

    def is_projected_permutation(self) -> bool:
        """Whether the results are distinct dimensions."""
        dims = {result for result in self.results if isinstance(result, Dim)}
        return not self.symbols and len(dims) == len(self.results) <= self.dims

    def evaluate(self, dims: Sequence[int] = (), symbols: Sequence[int] = ()) -> tuple[int, ...]:
        return tuple(result.evaluate(dims, symbols) for result in self.results)


class IntegerSet(Attribute):
    dims: int
    symbols: int
    #: Each is `expression == 0` when its flag is set, else `expression >= 0`.
    constraints: tuple[tuple[AffineExpr, bool], ...]


ZERO = Const(0)
ONE = Const(1)
MINUS_ONE = Const(-1)

_ARITHMETIC: dict[Kind, Callable[[int, int], int]] = {
    "+": operator.add,
    "*": operator.mul,
    "mod": operator.mod,
    "floordiv": operator.floordiv,
    "ceildiv": lambda left, right: -(-left // right),
}


def _by_leaf(dims: Sequence[T], symbols: Sequence[T]) -> dict[AffineExpr, T]:
    values: dict[AffineExpr, T] = {Dim(i): value for i, value in enumerate(dims)}
    values.update((Symbol(i), value) for i, value in enumerate(symbols))
    return values


class _Facts(NamedTuple):
    """An expression's `is_symbolic`, `is_pure_affine` and `known_divisor`, cached on each Binary."""

    symbolic: bool
    pure: bool
    divisor: int


_DIM_FACTS = _Facts(False, True, 1)
_SYMBOL_FACTS = _Facts(True, True, 1)


def _facts(expr: AffineExpr) -> _Facts:
    if isinstance(expr, Const):
        return _Facts(True, True, abs(expr.value))
    if not isinstance(expr, Binary):
        return _DIM_FACTS if isinstance(expr, Dim) else _SYMBOL_FACTS
    facts: _Facts | None = getattr(expr, "_facts", None)
    if facts is None:
        left = _facts(expr.left)
        right = _facts(expr.right)
        constant = expr.right.value if isinstance(expr.right, Const) else None
        if expr.kind == "*":
            divisor = abs(_wrapped(left.divisor * right.divisor))
        elif expr.kind in ("+", "mod"):
            divisor = math.gcd(left.divisor, right.divisor)
        else:
            divisor = abs(left.divisor // constant) if constant and left.divisor % constant == 0 else 1
        linear = expr.kind == "+" or constant is not None or (expr.kind == "*" and isinstance(expr.left, Const))
        facts = _Facts(left.symbolic and right.symbolic, left.pure and right.pure and linear, divisor)
        object.__setattr__(expr, "_facts", facts)
    return facts


def _wrapped(value: int) -> int:
    return (value + 2**63) % 2**64 - 2**63


def combine(kind: Kind, left: AffineExpr, right: AffineExpr | int) -> AffineExpr:
    """Returns `left kind right`, simplified."""
    if isinstance(right, int):
        right = Const(_wrapped(right))
    simpler = _simplified(kind, left, right)
    if simpler is not None:
        return simpler
    if kind in ("+", "*") and _out_of_order(left, right):
        left, right = right, left
    made = Binary(kind, left, right)
    # Its facts are cached now, when those of its operands already are, so that asking for them never recurses.
    _facts(made)
    return made


def _out_of_order(left: AffineExpr, right: AffineExpr) -> bool:
    if isinstance(left, Dim | Symbol) and isinstance(right, Dim | Symbol):
        return (isinstance(left, Symbol), left.position) > (isinstance(right, Symbol), right.position)
    return False


def _simplified(kind: Kind, left: AffineExpr, right: AffineExpr) -> AffineExpr | None:
    if kind not in ("+", "*") and (
        not isinstance(right, Const) or right is ZERO or (kind == "mod" and right.value < 0)
    ):
        return None
    if isinstance(left, Const) and isinstance(right, Const):
        value = _ARITHMETIC[kind](left.value, right.value)
        return Const(value) if value == _wrapped(value) else None
    if kind == "+":
        return _simplified_sum(left, right)
    if kind == "*":
        return _simplified_product(left, right)
    assert isinstance(right, Const)
    return _simplified_remainder(left, right.value) if kind == "mod" else _simplified_quotient(kind, left, right.value)


def _with_constant(expr: AffineExpr, kind: Kind) -> tuple[AffineExpr, int] | None:
    """Returns the operands of `expr` if it has the form `something kind constant`."""
    if isinstance(expr, Binary) and expr.kind == kind and isinstance(expr.right, Const):
        return expr.left, expr.right.value
    return None


def _simplified_sum(left: AffineExpr, right: AffineExpr) -> AffineExpr | None:
    if isinstance(left, Const) or (left.is_symbolic and not right.is_symbolic):
        return right + left
    if right is ZERO:
        return left
    shifted = _with_constant(left, "+")
    if shifted and isinstance(right, Const):
        return shifted[0] + (shifted[1] + right.value)
    left_term, left_factor = _with_constant(left, "*") or (left, 1)
    right_term, right_factor = _with_constant(right, "*") or (right, 1)
    if left_term is right_term:
        return left_term * (left_factor + right_factor)
    if shifted:
        return shifted[0] + right + shifted[1]
    return _as_remainder(left, right)


def _as_remainder(left: AffineExpr, right: AffineExpr) -> AffineExpr | None:
    """Spots `e - (e floordiv q) * q`, which is `e mod q`."""
    if not isinstance(right, Binary) or not isinstance(inner := right.left, Binary):
        return None
    if right.right is MINUS_ONE and inner.kind == "*":
        quotient = inner.left
        if not isinstance(quotient, Binary) or quotient.kind != "floordiv":
            return None
        if quotient.left is left and quotient.right is inner.right:
            return left % inner.right
    if right.kind != "*" or inner.kind != "floordiv":
        return None
    if inner.left is left and isinstance(inner.right, Const) and inner.right.value > 0 and inner.right is -right.right:
        return left % inner.right
    if isinstance(left, Binary) and left.kind == "+" and (tail := _simplified("+", left.right, right)):
        return left.left + tail
    return None


def _simplified_product(left: AffineExpr, right: AffineExpr) -> AffineExpr | None:
    if not left.is_symbolic and not right.is_symbolic:
        return None
    if not right.is_symbolic or isinstance(left, Const):
        return right * left
    if right is ONE:
        return left
    if right is ZERO:
        return right
    if scaled := _with_constant(left, "*"):
        term, factor = scaled
        return term * (factor * right.value) if isinstance(right, Const) else term * right * factor
    return None


def _simplified_quotient(kind: Kind, left: AffineExpr, divisor: int) -> AffineExpr | None:
    if divisor == 1:
        return left
    if (scaled := _with_constant(left, "*")) and scaled[1] % divisor == 0:
        return scaled[0] * (scaled[1] // divisor)
    if kind == "floordiv" and isinstance(left, Binary) and left.kind == "+":
        terms = left.left, left.right
        if any(term.known_divisor % divisor == 0 for term in terms):
            return left.left.floordiv(divisor) + left.right.floordiv(divisor)
    return None


def _simplified_remainder(left: AffineExpr, modulus: int) -> AffineExpr | None:
    if left.known_divisor % modulus == 0:
        return ZERO
    if isinstance(left, Binary) and left.kind == "+":
        if left.left.known_divisor % modulus == 0:
            return left.right % modulus
        if left.right.known_divisor % modulus == 0:
            return left.left % modulus
    if (inner := _with_constant(left, "mod")) and inner[1] >= 1 and inner[1] % modulus == 0:
        return inner[0] % modulus
    return None

"""Reads and writes affine expressions, maps and integer sets."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from mlir_lsp.ir.affine import ZERO, AffineExpr, AffineMap, Binary, Const, Dim, IntegerSet, Symbol, combine
from mlir_lsp.ir.problems import Why
from mlir_lsp.syntax.cursor import ParseError, token
from mlir_lsp.syntax.literals.numbers import MAX_INT64, natural, shortened

if TYPE_CHECKING:
    from mlir_lsp.syntax.literals.parser import LiteralParser

Leaf = Callable[[], AffineExpr | None]

_additive = token(r"\+|-(?!>)")
#: Operators of other languages. A `%` that stands apart from its left operand and against a name is a value's.
FOREIGN_OPERATOR = r"/|%(?![\w$.-])|(?<=[\w)])%|\*\*|<<|>>|(?<![\w%])(?:div|rem)\b"
_multiplicative = token(rf"\*(?!\*)|(?:floordiv|ceildiv|mod)(?![A-Za-z0-9_$.])|(?P<foreign>{FOREIGN_OPERATOR})")
_comparison = token(r"[<>=]\s*=")
_DIGITS = frozenset("0123456789")


def read_expr(p: LiteralParser, leaf: Leaf) -> AffineExpr:
    start = p.pos
    try:
        return _sum(p, leaf)
    except RecursionError:
        # Dividing a sum simplifies it term by term.
        p.fail("this affine expression is too long to simplify", start, code="too-deep")


def _sum(p: LiteralParser, leaf: Leaf) -> AffineExpr:
    total = _product(p, leaf, "an affine expression")
    while sign := p.match(_additive):
        term = _product(p, leaf, f"the right operand of '{sign[1]}'")
        total = total + term if sign[1] == "+" else total - term
    return total


def _product(p: LiteralParser, leaf: Leaf, what: str) -> AffineExpr:
    start = p.pos
    left = _operand(p, leaf, what)
    while found := p.match(_multiplicative):
        kind: Any = found[1]
        if found["foreign"]:
            message = f"'{kind}' is no operator of an affine expression"
            raise ParseError(message, *found.span(1), reason=Why.FOREIGN_AFFINE_OPERATOR)
        right = _operand(p, leaf, f"the right operand of '{kind}'")
        if not right.is_symbolic and not (kind == "*" and left.is_symbolic):
            operand = "at least one of the multiply operands" if kind == "*" else f"the right operand of {kind}"
            text = shortened(p.text[start : p.end])
            message = f"non-affine expression '{text}': {operand} has to be either a constant or symbolic"
            p.fail(f"{message}; {_why_not_affine(p, kind, start)}", start, code="non-affine-expression")
        left = combine(kind, left, right)
    return left


def _why_not_affine(p: LiteralParser, kind: str, start: int) -> str:
    rule = "both factors hold a dimension" if kind == "*" else "the divisor holds a dimension"
    if "%" not in p.text[start : p.end]:
        return f"here {rule}. Declare what does not change as a symbol, as in (d0)[s0], or compute this with arith ops"
    return (
        f"here {rule}, as a bare %name always is. Write symbol(%name) for a value that no loop changes; "
        "otherwise compute the index with arith ops, and use memref.load or memref.store"
    )


def _operand(p: LiteralParser, leaf: Leaf, what: str) -> AffineExpr:
    first = p.peek()
    if first in _DIGITS:
        return Const(natural(p, "an integer constant of an affine expression"))
    if first == "(":
        p.accept("(")
        inner = p.nested(_sum, leaf)
        p.expect(")", "in affine expression")
        return inner
    if first == "-" and not p.at("->"):
        p.accept("-")
        return -p.nested(_operand, leaf, "the operand of '-'")
    return leaf() or p.expected(what)


def _identifiers(p: LiteralParser) -> tuple[int, int, Leaf]:
    """Reads `(d0, ...)[s0, ...]`. Returns the counts of dimensions and symbols, and a reader of their uses."""
    names: dict[str, AffineExpr] = {}

    def define(make: Callable[[int], AffineExpr], before: int) -> None:
        start = p.pos
        name = p.optional_keyword() or p.expected("a bare identifier such as d0")
        if name in names:
            p.fail(f"redefinition of identifier '{shortened(name)}'", start, code="invalid-attribute")
        names[name] = make(len(names) - before)

    def use() -> AffineExpr | None:
        if p.at("%"):
            value = p.text[p.pos : p.token_end(p.pos)]
            advice = "declare a symbol, as in (d0)[s0], and pass the value in square brackets where the map is used"
            message = f"a map or a set is a compile-time attribute, so it cannot name the value {shortened(value)}"
            p.fail(f"unexpected ssa identifier: {message}; {advice}", code="value-in-map")
        start = p.pos
        name = p.optional_keyword()
        if name is not None and name not in names:
            p.fail(f"use of undeclared identifier '{shortened(name)}'", start, code="invalid-attribute")
        return None if name is None else names[name]

    dims = len(p.delimited("()", lambda: define(Dim, 0)))
    p.optional_delimited("[]", lambda: define(Symbol, dims))
    return dims, len(names) - dims, use


def read_map(p: LiteralParser) -> AffineMap:
    dims, symbols, leaf = _identifiers(p)
    p.expect("->", "in an affine map (an integer set is written affine_set<...>)" if p.at(":") else "in an affine map")
    return AffineMap(dims, symbols, tuple(p.delimited("()", lambda: read_expr(p, leaf))))


def read_set(p: LiteralParser) -> IntegerSet:
    def constraint() -> tuple[AffineExpr, bool]:
        left = read_expr(p, leaf)
        comparison = (p.match(_comparison) or p.expected("'==', '>=' or '<=' in an affine constraint"))[1][0]
        right = read_expr(p, leaf)
        return right - left if comparison == "<" else left - right, comparison == "="

    dims, symbols, leaf = _identifiers(p)
    p.expect(":", "in an integer set (a map is written affine_map<...>)" if p.at("->") else "in an integer set")
    return IntegerSet(dims, symbols, tuple(p.delimited("()", constraint)) or ((ZERO, True),))


def expr_text(expr: AffineExpr, name_of: Callable[[AffineExpr], str] | None = None, limit: int | None = None) -> str:
    """Returns an expression's text, cut off after `limit` pieces."""
    pieces: list[str] = []
    pending: list[AffineExpr | str] = [expr]
    while pending and len(pieces) != limit:
        match item := pending.pop():
            case str():
                pieces.append(item)
            case Binary():
                pending += reversed(_pieces(item))
            case Const(value):
                # The most negative constant has no literal.
                pieces.append(str(value) if value >= -MAX_INT64 else f"({-MAX_INT64} - 1)")
            case Dim(position) | Symbol(position):
                pieces.append(name_of(item) if name_of else f"{'d' if isinstance(item, Dim) else 's'}{position}")
    return "".join(pieces)


def _pieces(expr: Binary) -> tuple[AffineExpr | str, ...]:
    match expr.kind, expr.right:
        case "*", Const(-1):
            return "-", *_tight(expr.left)
        case "+", Binary("*", term, Const(-1)):
            return expr.left, " - ", *_term(term)
        case "+", Binary("*", term, Const(factor)) if -MAX_INT64 <= factor < 0:
            return expr.left, " - ", *_tight(term), f" * {-factor}"
        case "+", Const(value) if -MAX_INT64 <= value < 0:
            return expr.left, f" - {-value}"
        case "+", term:
            return expr.left, " + ", *_term(term)
    return *_tight(expr.left), f" {expr.kind} ", *_tight(expr.right)


def _tight(expr: AffineExpr) -> tuple[AffineExpr | str, ...]:
    return ("(", expr, ")") if isinstance(expr, Binary) else (expr,)


def _term(expr: AffineExpr) -> tuple[AffineExpr | str, ...]:
    """Returns the pieces of a sum's right operand. It keeps the parentheses of `a + (b + c)`.

    MLIR drops them, and so may read back another expression.
    """
    return _tight(expr) if isinstance(expr, Binary) and expr.kind == "+" else (expr,)

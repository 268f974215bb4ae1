"""What hover says of a loop: its iteration domain, with the loops and conditions around it, and its trip count."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlir_lsp.analysis.loops import Applied, counters_of
from mlir_lsp.ide.markdown import code, code_block
from mlir_lsp.interfaces.constants import Index, constant_integer
from mlir_lsp.interfaces.loops import loop_bounds
from mlir_lsp.ir.affine import AffineExpr, Const, IntegerSet, Symbol
from mlir_lsp.ir.layouts import flattened
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.syntax.literals.affine import expr_text
from mlir_lsp.verify.checked import CheckedText

_LONGEST = 200


class _Range(NamedTuple):
    """From the greatest of `lower` up to the least of `upper`."""

    counter: Value
    lower: Sequence[AffineExpr]
    upper: Sequence[AffineExpr]
    step: AffineExpr


def loop_facts(op: Operation, part: CheckedText, counter: Value | None = None) -> Iterator[str]:
    """Nothing unless it is a loop, and `counter`, if given, is one of its counters."""
    reader = _Reader(part)
    own = reader.ranges(op)
    if not own or (counter and counter not in (each.counter for each in own)):
        return
    lines, inner = [*map(reader.range_text, own)], op
    for outer in op.ancestors():
        if outer.has_trait("IsIsolatedFromAbove"):
            break
        lines[:0] = [*map(reader.range_text, reader.ranges(outer)), *reader.condition(outer, inner)]
        inner = outer
    yield "Iteration domain:"
    yield code_block("\n".join(lines))
    trips = [reader.trips(each) for each in own]
    numbers = [each for each in trips if isinstance(each, int)]
    if len(numbers) < len(trips):
        yield f"Trip count: {' times '.join(code(str(each)) for each in trips)}."
    else:
        factors = f" ({' x '.join(map(str, numbers))})" if len(numbers) > 1 else ""
        yield f"Trip count: {math.prod(numbers):,}{factors}."


class _Reader:
    """Turns bounds into expressions in which each value is one symbol, or its constant."""

    def __init__(self, part: CheckedText) -> None:
        self._is_sound = part.verifier.is_sound
        self._values: list[Value] = []

    def _term(self, index: Index) -> AffineExpr:
        if isinstance(index, int):
            return Const(index)
        value = index.target or index
        op = value.defining_op
        if op and self._is_sound(op) and (number := constant_integer(value)) is not None:
            return Const(number)
        if value not in self._values:
            self._values.append(value)
        return Symbol(self._values.index(value))

    def _applied(self, results: Sequence[AffineExpr], dims: int, operands: Sequence[Value]) -> list[AffineExpr]:
        terms = [*map(self._term, operands)]
        return [result.substitute(terms[:dims], terms[dims:]) for result in results]

    def _bound(self, bound: Applied) -> list[AffineExpr]:
        return self._applied(bound.map.results, bound.map.dims, bound.operands)

    def ranges(self, op: Operation) -> list[_Range]:
        if not (op.regions and op.definition.uses_hooks and self._is_sound(op)):
            return []
        try:
            return self._ranges(op)
        except (IndexError, ValueError, StopIteration):
            # In generic form, a loop can fit its definition and still lack a counter or a bound.
            return []

    def _ranges(self, op: Operation) -> list[_Range]:
        found = [_Range(c.value, self._bound(c.lower), self._bound(c.upper), Const(c.step)) for c in counters_of(op)]
        for bounds in loop_bounds(op):
            lower, upper, step = terms = [*map(self._term, (bounds.lower, bounds.upper, bounds.step))]
            if not (bounds.is_unsigned and any(isinstance(term, Const) and term.value < 0 for term in terms)):
                found.append(_Range(bounds.counter, [lower], [upper], step))
        return found

    def condition(self, op: Operation, inner: Operation) -> Iterator[str]:
        if op.name == "affine.if" and op.definition.uses_hooks and self._is_sound(op):
            test = op.attribute("condition", IntegerSet)
            sides = self._applied([expr for expr, _ in test.constraints], test.dims, op.operands)
            relations = ("==" if is_equality else ">=" for _, is_equality in test.constraints)
            text = " and ".join(f"{self._text(side)} {sign} 0" for side, sign in zip(sides, relations, strict=True))
        elif op.name == "scf.if" and op.is_read and op.operand_names:
            text = op.operand_names[0]
        else:
            return
        yield text if inner.is_within(op.regions[0]) else f"not ({text})"

    def _text(self, expr: AffineExpr) -> str:
        def name_of(leaf: AffineExpr) -> str:
            return (self._values[leaf.position].name or "?") if isinstance(leaf, Symbol) else "?"

        return expr_text(expr, name_of, _LONGEST)

    def _extreme(self, name: str, exprs: Sequence[AffineExpr]) -> str:
        texts = [*dict.fromkeys(map(self._text, exprs))]
        return texts[0] if len(texts) == 1 else f"{name}({', '.join(texts)})"

    def range_text(self, range_: _Range) -> str:
        text = f"{self._extreme('max', range_.lower)} <= {range_.counter.name} < {self._extreme('min', range_.upper)}"
        return text if range_.step is Const(1) else f"{text}, step {self._text(range_.step)}"

    def trips(self, range_: _Range) -> int | str:
        step = range_.step
        if not (range_.lower and range_.upper) or (isinstance(step, Const) and step.value <= 0):
            return "?"
        pairs = [(lower, upper) for lower in range_.lower for upper in range_.upper]
        # Constants are subtracted here, as an affine expression would wrap around.
        extents = [
            Const(upper.value - lower.value)
            if isinstance(upper, Const) and isinstance(lower, Const)
            else flattened(upper - lower)
            for lower, upper in pairs
        ]
        numbers = [extent.value for extent in extents if isinstance(extent, Const)]
        if numbers and min(numbers) <= 0:
            return 0
        if len(numbers) == len(extents) and isinstance(step, Const):
            return -(-min(numbers) // step.value)
        return f"max(0, {self._extreme('min', [extent.ceildiv(step) for extent in extents])})"

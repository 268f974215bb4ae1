"""Quick bounds on index expressions, without isl. They ignore guards, so they may be too wide but never too narrow."""

from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from typing import NamedTuple

from mlir_lsp.analysis.loops import Applied, counters_of
from mlir_lsp.interfaces.constants import constant_integer
from mlir_lsp.ir.affine import AffineMap, Kind
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.types import INDEX, RankedType

#: A linear form: the factor of each variable, and the constant under None. Zeros are left out.
Linear = dict[Hashable, int]

_LONGEST_CHAIN = 40
_MOST_STEPS = 200


class _Bounds(NamedTuple):
    #: A variable's bounds mention only variables of a lower rank.
    rank: int
    lower: list[Linear]
    upper: list[Linear]


def plus(left: Linear, right: Linear, factor: int = 1) -> Linear:
    total = left.copy()
    for key, value in right.items():
        if combined := total.pop(key, 0) + factor * value:
            total[key] = combined
    return total


def number(value: int) -> Linear:
    return {None: value} if value else {}


def number_of(form: Linear) -> int | None:
    return form.get(None, 0) if len(form) == (None in form) else None


class Intervals:
    """Index values as linear forms with bounds. It caches its answers, so take a new one once the IR changes."""

    def __init__(self, is_sound: Callable[[Operation], bool]) -> None:
        self._is_sound = is_sound
        self._forms: dict[Value, Linear] = {}
        self._bounds: dict[Hashable, _Bounds] = {}
        self._depth = 0

    def ceilings(self, form: Linear) -> Iterator[Linear]:
        """Yields upper bounds of the form that are free of loop counters."""
        pending = [form]
        for _ in range(_MOST_STEPS):
            if not pending:
                return
            form = pending.pop()
            bounded = [key for key in form if key in self._bounds]
            if not bounded:
                yield form
                continue
            key = max(bounded, key=lambda key: self._bounds[key].rank)
            factor = form[key]
            bounds = self._bounds[key]
            rest = plus(form, {key: factor}, -1)
            pending += [plus(rest, bound, factor) for bound in (bounds.upper if factor > 0 else bounds.lower)]

    def greatest(self, form: Linear) -> int | None:
        return min((found for each in self.ceilings(form) if (found := number_of(each)) is not None), default=None)

    def least(self, form: Linear) -> int | None:
        found = self.greatest(plus({}, form, -1))
        return None if found is None else -found

    def of(self, value: Value) -> Linear:
        if value not in self._forms:
            # Start as unknown, so that a cycle of definitions ends.
            self._forms[value] = {value: 1}
            if value.type is INDEX and self._depth < _LONGEST_CHAIN:
                self._depth += 1
                if isinstance(value.owner, Block):
                    self._bound_counters(value.owner.parent_op)
                elif value.owner and self._is_sound(value.owner):
                    self._forms[value] = self._computed(value, value.owner)
                self._depth -= 1
        return self._forms[value]

    def results(self, applied: Applied) -> list[Linear]:
        return applied.fold(number, self.of, self._join, lambda: {object(): 1})

    def size(self, shaped: Value, position: int) -> Linear:
        assert isinstance(shaped.type, RankedType)
        if (size := shaped.type.shape[position]) is not None:
            return number(size)
        op = shaped.defining_op
        if op and op.name in ("memref.alloc", "memref.alloca") and self._is_sound(op):
            for value in islice(op.operand_group("dynamicSizes"), shaped.type.shape[:position].count(None), None):
                return self.of(value)
        return {(shaped, position): 1}

    def _bounded(self, key: Hashable, lower: list[Linear], upper: list[Linear]) -> Linear:
        self._bounds.setdefault(key, _Bounds(len(self._bounds), lower, upper))
        return {key: 1}

    def _bound_counters(self, loop: Operation | None) -> None:
        for counter in counters_of(loop) if loop and self._is_sound(loop) else ():
            last = [plus(bound, number(-1)) for bound in self.results(counter.upper)]
            if counter.step > 1 and (trips := counter.trip_count):
                last = [number((counter.lower.constant or 0) + (trips - 1) * counter.step)]
            self._bounded(counter.value, self.results(counter.lower), last)

    def _computed(self, value: Value, op: Operation) -> Linear:
        if (known := constant_integer(value)) is not None:
            return number(known)
        match op.name, op.operands:
            case "affine.apply", operands:
                return self.results(Applied(op.attribute("map", AffineMap), operands))[0]
            case "arith.addi" | "arith.subi", [left, right]:
                return plus(self.of(left), self.of(right), 1 if op.name == "arith.addi" else -1)
            case "arith.muli", [left, right]:
                return self._join("*", self.of(left), self.of(right))
            case "memref.dim", [shaped, index] if isinstance(shaped.type, RankedType):
                position = number_of(self.of(index))
                if position is not None and 0 <= position < shaped.type.rank:
                    return self.size(shaped, position)
        return {value: 1}

    def _join(self, kind: Kind, left: Linear, right: Linear) -> Linear:
        if kind == "+":
            return plus(left, right)
        if kind == "*" and number_of(left) is not None:
            left, right = right, left
        constant = number_of(right)
        if kind == "*" and constant is not None:
            return plus({}, left, constant)
        if constant is None or constant <= 0:
            return {object(): 1}
        if kind == "mod":
            return self._bounded(object(), [{}], [number(constant - 1)])
        bias = constant - 1 if kind == "ceildiv" else 0
        ends = (self.least(left), self.greatest(left))
        lower, upper = ([] if end is None else [number((end + bias) // constant)] for end in ends)
        return self._bounded(object(), lower, upper)

"""The least and greatest value of an index, where constants and loop bounds settle them."""

from collections.abc import Callable
from operator import add, mul, sub
from typing import NamedTuple

from mlir_lsp.interfaces.constants import Index, constant_integer
from mlir_lsp.interfaces.loops import loop_bounds
from mlir_lsp.ir.operation import Block, Value
from mlir_lsp.ir.types import INDEX

#: The ops whose results take their extremes at the extremes of their operands.
_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "arith.addi": add,
    "arith.subi": sub,
    "arith.muli": mul,
    "arith.minsi": min,
    "arith.maxsi": max,
}
#: Below this, neither a value nor a loop's next step can wrap around.
_LIMIT = 2**62
_DEPTH = 64


class Range(NamedTuple):
    least: int
    greatest: int


class IndexRanges:
    def __init__(self) -> None:
        self._known: dict[Value, Range | None] = {}

    def of(self, index: Index, depth: int = 0) -> Range | None:
        if isinstance(index, int):
            return Range(index, index)
        if index not in self._known:
            found = self._find(index, depth + 1) if index.type is INDEX and depth < _DEPTH else None
            self._known[index] = found if found and max(map(abs, found)) < _LIMIT else None
        return self._known[index]

    def _find(self, value: Value, depth: int) -> Range | None:
        if (known := constant_integer(value)) is not None:
            return Range(known, known)
        if isinstance(value.owner, Block):
            return self._counter(value, value.owner, depth)
        op = value.defining_op
        if op is None or op.name not in _OPERATIONS:
            return None
        left, right = (self.of(operand, depth) for operand in op.operands)
        corners = [_OPERATIONS[op.name](a, b) for a in left or () for b in right or ()]
        return Range(min(corners), max(corners)) if corners else None

    def _counter(self, value: Value, body: Block, depth: int) -> Range | None:
        loop = body.parent_op
        bounds = next((each for each in loop_bounds(loop) if each.counter is value), None) if loop else None
        if bounds is None or bounds.is_unsigned:
            return None
        start, end, step = (self.of(index, depth) for index in (bounds.lower, bounds.upper, bounds.step))
        if not (start and end and step) or step.least < 1 or end.greatest <= start.least:
            return None
        is_regular = start.least == start.greatest and step.least == step.greatest
        unreached = (end.greatest - 1 - start.least) % step.least if is_regular else 0
        return Range(start.least, end.greatest - 1 - unreached)

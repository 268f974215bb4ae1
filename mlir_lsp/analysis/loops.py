"""One view of the counters and bounds of affine.for and affine.parallel."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from mlir_lsp.dialects.shared.accessors import integers
from mlir_lsp.ir.affine import AffineExpr, AffineMap, Const, Dim, Kind, Symbol, input_place
from mlir_lsp.ir.attributes import DenseElementsAttr, IntegerAttr
from mlir_lsp.ir.dense import elements
from mlir_lsp.ir.operation import Operation, Value

T = TypeVar("T")


class Applied(NamedTuple):
    """A map with its operands: the dimensions, then the symbols."""

    map: AffineMap
    operands: Sequence[Value]

    @property
    def constant(self) -> int | None:
        results = self.map.results
        return results[0].value if len(results) == 1 and isinstance(results[0], Const) else None

    def fold(
        self,
        constant: Callable[[int], T],
        operand: Callable[[Value], T],
        join: Callable[[Kind, T, T], T],
        missing: Callable[[], T] | None = None,
    ) -> list[T]:
        """Evaluates each result. In an open document an op may lack an operand, for which `missing` stands in."""

        def leaf(expr: AffineExpr) -> T:
            if isinstance(expr, Const):
                return constant(expr.value)
            assert isinstance(expr, Dim | Symbol)
            place = input_place(expr, self.map.dims)
            return missing() if missing and place >= len(self.operands) else operand(self.operands[place])

        return [expr.fold(leaf, join) for expr in self.map.results]


class Counter(NamedTuple):
    """A loop's counter. It runs from the greatest of `lower` up to, and not including, the least of `upper`."""

    value: Value
    lower: Applied
    upper: Applied
    step: int

    @property
    def trip_count(self) -> int | None:
        lower = self.lower.constant
        upper = self.upper.constant
        return None if lower is None or upper is None else max(0, -((lower - upper) // self.step))


def counter_of(loop: Operation) -> Counter:
    """Returns the counter of an affine.for."""
    lower, upper = (
        Applied(loop.attribute(f"{side}BoundMap", AffineMap), loop.operand_group(f"{side}BoundOperands"))
        for side in ("lower", "upper")
    )
    return Counter(loop.body.arguments[0], lower, upper, loop.attribute("step", IntegerAttr).value)


def counters_of(op: Operation) -> list[Counter]:
    """Returns the counters of an affine.for or affine.parallel, and none for any other op."""
    if op.name != "affine.parallel":
        return [counter_of(op)] if op.name == "affine.for" else []
    operands = iter(op.operands)
    lower = _grouped_bounds(op, "lower", operands)
    upper = _grouped_bounds(op, "upper", operands)
    return list(map(Counter, op.body.arguments, lower, upper, integers(op, "steps")))


def _grouped_bounds(op: Operation, side: str, operands: Iterator[Value]) -> list[Applied]:
    map_ = op.attribute(f"{side}BoundsMap", AffineMap)
    inputs = list(islice(operands, map_.dims + map_.symbols))
    results = iter(map_.results)
    sizes = elements(op.attribute(f"{side}BoundsGroups", DenseElementsAttr))
    return [Applied(AffineMap(map_.dims, map_.symbols, tuple(islice(results, size))), inputs) for size in sizes]


def is_defined_within(value: Value, op: Operation) -> bool:
    return value.block is not None and value.block.is_within(op)


def perfect_nest(loop: Operation) -> list[Operation]:
    """Returns the loop and each affine.for that is the only op, bar the terminator, in the one before."""
    nest = [loop]
    while len(ops := nest[-1].body.ops) == 2 and ops[0].name == "affine.for":
        nest.append(ops[0])
    return nest

"""Computes a vector over a nest of loops that index it and its inputs, as contractions and transpositions do.

A small nest is unrolled into ops on rows. The code for that grows with the product of all the sizes, so a large one
stays a nest, over copies on the stack, in a function of its own.
"""

from collections.abc import Callable, Sequence
from math import ceil, prod
from typing import NamedTuple

from mlir_lsp.conversions.to_llvm.lowering import Lowering
from mlir_lsp.conversions.to_llvm.types import lowered_type
from mlir_lsp.conversions.to_llvm.vector.rows import (
    Position,
    Rows,
    element_alignment,
    from_rows,
    pick,
    positions,
    row_of,
    row_type,
    shape_of,
    stored_element,
    widened,
)
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Value
from mlir_lsp.ir.types import Type, VectorType

#: The most ops on machine vectors that unrolling may add.
MOST_UNROLLED = 600
#: The lanes that a machine vector is taken to have.
_MACHINE_LANES = 16


class Indexed(NamedTuple):
    value: Value
    #: The loop that indexes each of its dimensions.
    loops: Sequence[int]


class Nest(NamedTuple):
    #: A name that tells this `step` from every other, for the helper function.
    name: str
    inputs: Sequence[Indexed]
    result: Type
    result_loops: Sequence[int]
    #: Computes the result's next elements from those so far (if there is a `start`) and the inputs', on rows or
    #: scalars.
    step: Callable[..., Value]
    start: Value | None = None

    @property
    def sizes(self) -> dict[int, int]:
        return {
            loop: size for value, loops in self.inputs for loop, size in zip(loops, shape_of(value.type), strict=False)
        }

    @property
    def reduced(self) -> list[int]:
        return sorted(set(self.sizes) - set(self.result_loops))


def machine_ops(count: int, row: Type) -> int:
    return count * ceil(shape_of(row)[-1] / _MACHINE_LANES)


def evaluate(b: Lowering, nest: Nest) -> Value:
    sizes = nest.sizes
    across = set(nest.result_loops[-1:])
    repeats = prod(shape_of(nest.result)[:-1]) * (prod(sizes[loop] for loop in nest.reduced) - 1)
    gathered = sum(prod(shape_of(value.type)) for value, loops in nest.inputs if across & set(loops[:-1]))
    return _unrolled(b, nest) if machine_ops(repeats + gathered, nest.result) <= MOST_UNROLLED else _looped(b, nest)


def _unrolled(b: Lowering, nest: Nest) -> Value:
    inputs = [Rows(b, value) for value, _ in nest.inputs]
    start = Rows(b, nest.start) if nest.start else None
    sizes = nest.sizes
    reduced = nest.reduced
    count = shape_of(nest.result)[-1]
    taken: dict[tuple[int, tuple[int | None, ...]], Value] = {}

    def row(number: int, point: dict[int, int]) -> Value:
        """Returns an input's row at a point, which lacks the loop that runs along the result's rows."""
        place = tuple(map(point.get, nest.inputs[number].loops))
        if (number, place) not in taken:
            lanes = [inputs[number].lane([n if index is None else index for index in place]) for n in range(count)]
            taken[number, place] = pick(b, lanes, VectorType(row_type(inputs[number].type).element, (count,)))
        return taken[number, place]

    def result_row(at: Position) -> Value:
        so_far = [start[at]] if start else []
        for inner in positions([sizes[loop] for loop in reduced]):
            point = dict(zip([*nest.result_loops[:-1], *reduced], [*at, *inner], strict=True))
            so_far = [nest.step(*so_far, *(row(number, point) for number in range(len(inputs))))]
        return so_far[0]

    return from_rows(b, nest.result, result_row)


class Scratch:
    """A vector's elements on the stack, in row-major order with no gaps. It belongs at the start of a helper."""

    def __init__(self, b: Lowering, type_: Type) -> None:
        self.b = b
        self.element = row_type(type_).element
        self._stored = stored_element(self.element)
        self._alignment = IntegerAttr(element_alignment(self.element))
        self._start = b.stack_slot(self._stored, prod(shape_of(type_)))

    def read(self, place: Index, count: int | None = None) -> Value:
        """Loads a scalar, or a row of `count` lanes."""
        b = self.b
        type_ = VectorType(self._stored, (count,)) if count else self._stored
        loaded = b.llvm("load", [b.advance(self._start, self._stored, place)], type_, alignment=self._alignment)
        return b.cast("trunc", loaded, self.element)

    def write(self, place: Index, value: Value) -> None:
        address = self.b.advance(self._start, self._stored, place)
        self.b.emit("store", [widened(self.b, value), address], alignment=self._alignment)

    def fill(self, lowered: Value, type_: Type) -> None:
        whole = lowered if isinstance(type_, VectorType) else row_of(self.b, [lowered])
        *outer, count = shape_of(type_)
        for number, at in enumerate(positions(outer)):
            self.write(number * count, self.b.extract(whole, *at))

    def contents(self, type_: Type) -> Value:
        count = shape_of(type_)[-1]
        places = iter(range(0, prod(shape_of(type_)), count))
        return from_rows(self.b, type_, lambda _: self.read(next(places), count))


def helper_name(stem: str, *types: Type) -> str:
    return "_".join([stem, *(str(type_).removeprefix("vector<").removesuffix(">") for type_ in types)])


def _looped(b: Lowering, nest: Nest) -> Value:
    given = [*(value for value, _ in nest.inputs), *([nest.start] if nest.start else ())]
    sizes = nest.sizes
    indexing = [*(loops for _, loops in nest.inputs), nest.result_loops]
    # The loop along the result's rows is innermost, where LLVM can vectorise it.
    order = [*nest.result_loops[:-1], *nest.reduced, *nest.result_loops[-1:]]

    def write(*arguments: Value) -> Value:
        copies = [*(Scratch(b, value.type) for value, _ in nest.inputs), Scratch(b, nest.result)]
        for copy, argument, value in zip(copies, arguments, given, strict=False):
            copy.fill(argument, value.type)

        def place(loops: Sequence[int], point: Sequence[Value]) -> Index:
            flat: Index = 0
            for loop in loops:
                flat = b.add(b.multiply(flat, sizes[loop]), point[order.index(loop)])
            return flat

        def descend(*point: Value) -> None:
            if len(point) < len(order):
                return b.count_up(0, sizes[order[len(point)]], lambda index: descend(*point, index))
            *places, target = (place(loops, point) for loops in indexing)
            so_far = [copies[-1].read(target)] if nest.start else []
            return copies[-1].write(target, nest.step(*so_far, *map(Scratch.read, copies, places)))

        descend()
        return copies[-1].contents(nest.result)

    stem = "_".join([nest.name, *(".".join(map(str, loops)) for loops in indexing)])
    name = helper_name(stem, *(value.type for value in given))
    return b.call_helper(name, [b.converted(value) for value in given], lowered_type(nest.result), write)[0]

"""Takes vectors apart into rows and lanes, and puts them together."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from mlir_lsp.conversions.to_llvm.lowering import LlvmPattern, Lowering, lowers
from mlir_lsp.conversions.to_llvm.types import lowered_type
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I32, I64, IntegerType, Type, VectorType, bit_width, element_or_self
from mlir_lsp.rewrite.patterns import NoMatch
from mlir_lsp.transforms.vector.building import is_scalable, padded_width
from mlir_lsp.transforms.vector.masks import is_masked

Position = tuple[int, ...]
#: A row and one of its lanes, or None for poison.
Lane = tuple[Value, int] | None

_POINTER_BYTES = 8


def lowers_vectors(*op_names: str) -> Callable[[LlvmPattern], LlvmPattern]:
    """Like `lowers`, for patterns that need vectors of a fixed size and no mask around them."""

    def register(pattern: LlvmPattern) -> LlvmPattern:
        @lowers(*op_names)
        def checked(b: Lowering, op: Operation) -> Value | Sequence[Value] | None:
            if is_masked(op):
                raise NoMatch("the 'vector.mask' around it was not lowered")
            for type_ in (type_ for inner in op.walk() for type_ in (*inner.operand_types, *inner.result_types)):
                if is_scalable(type_):
                    raise NoMatch(f"'{type_}' is scalable; run fix-vscale first")
                lowered_type(type_)
            return pattern(b, op)

        return pattern

    return register


def shape_of(type_: Type) -> tuple[int, ...]:
    """Returns a vector's shape. A scalar and a 0-D vector count as one row of one lane."""
    return (type_.shape if isinstance(type_, VectorType) else ()) or (1,)


def positions(shape: Sequence[int]) -> Iterator[Position]:
    return product(*map(range, shape))


def row_type(type_: Type) -> VectorType:
    return VectorType(lowered_type(element_or_self(type_)), shape_of(type_)[-1:])


class Rows:
    """The rows of an unconverted vector or scalar. Each row is extracted once, when first asked for."""

    def __init__(self, b: Lowering, value: Value) -> None:
        self.b = b
        self.type = value.type
        self.shape = shape_of(value.type)
        self.whole = b.converted(value) if isinstance(value.type, VectorType) else row_of(b, [b.converted(value)])
        self._taken: dict[Position, Value] = {}

    def __getitem__(self, at: Position) -> Value:
        if at not in self._taken:
            self._taken[at] = self.b.extract(self.whole, *at)
        return self._taken[at]

    def lane(self, at: Sequence[int]) -> Lane:
        return self[tuple(at[:-1])], at[-1] if at else 0


def from_rows(b: Lowering, type_: Type, row_at: Callable[[Position], Value]) -> Value:
    if not isinstance(type_, VectorType):
        return b.lane(row_at(()), 0)
    return b.aggregate(lowered_type(type_), {at: row_at(at) for at in positions(type_.shape[:-1])})


def from_lanes(b: Lowering, type_: Type, lane_at: Callable[[Position], Lane]) -> Value:
    row = row_type(type_)
    return from_rows(b, type_, lambda at: pick(b, [lane_at((*at, n)) for n in range(row.shape[0])], row))


def pick(b: Lowering, lanes: Sequence[Lane], type_: VectorType) -> Value:
    """Builds a row from the given lanes."""
    rows = list(dict.fromkeys(lane[0] for lane in lanes if lane))
    if not rows:
        return b.poison(type_)
    if len(rows) == 1 and rows[0].type is type_ and all(not lane or lane[1] == n for n, lane in enumerate(lanes)):
        return rows[0]
    if len(rows) <= 2 and rows[0].type is rows[-1].type:
        starts = {rows[-1]: shape_of(rows[0].type)[0], rows[0]: 0}
        return _shuffle(b, rows[0], rows[-1], [starts[lane[0]] + lane[1] if lane else -1 for lane in lanes])
    early = set(rows[: len(rows) // 2])
    is_early = [lane is not None and lane[0] in early for lane in lanes]
    first, second = (
        pick(b, [lane if flag == side else None for lane, flag in zip(lanes, is_early, strict=True)], type_)
        for side in (True, False)
    )
    return _shuffle(b, first, second, [n if flag else n + len(lanes) for n, flag in enumerate(is_early)])


def _shuffle(b: Lowering, first: Value, second: Value, mask: Sequence[int]) -> Value:
    type_ = VectorType(element_or_self(first.type), (len(mask),))
    return b.llvm("shufflevector", [first, second], type_, mask=DenseArrayAttr(I32, tuple(mask)))


def row_of(b: Lowering, scalars: Sequence[Value]) -> Value:
    row = b.poison(VectorType(scalars[0].type, (len(scalars),)))
    for index, scalar in enumerate(scalars):
        row = b.llvm("insertelement", [row, scalar, b.number(index)], row.type)
    return row


def splat(b: Lowering, scalar: Index, count: int) -> Value:
    if isinstance(scalar, int):
        return b.number(scalar, VectorType(I64, (count,)))
    return pick(b, [(row_of(b, [scalar]), 0)] * count, VectorType(scalar.type, (count,)))


def constant_row(b: Lowering, values: Sequence[int], element: Type = I64) -> Value:
    type_ = VectorType(element, (len(values),))
    return b.llvm("mlir.constant", (), type_, value=dense.from_values(type_, values))


def stored_element(element: Type) -> Type:
    """Returns the element's type in memory. LLVM packs lanes bit by bit but pads arrays, so odd integers widen."""
    width = bit_width(element) or 8 * _POINTER_BYTES
    padded = padded_width(width)
    if padded != width and (not isinstance(element, IntegerType) or padded > 2 * I64.width):
        raise NoMatch(f"a vector of '{element}' does not lie in memory as an array of them does")
    return element if padded == width else IntegerType(padded)


def element_alignment(element: Type) -> int:
    return (bit_width(stored_element(element)) or 8 * _POINTER_BYTES) // 8


def widened(b: Lowering, value: Value) -> Value:
    """Extends a scalar or a row to its type in memory."""
    return b.cast("zext", value, stored_element(element_or_self(value.type)))

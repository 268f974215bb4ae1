"""Patterns that rewrite tensor ops as linalg ops and slices, which bufferization knows."""

from collections.abc import Sequence
from functools import partial

from mlir_lsp.dialects.shared.index_lists import mixed_list
from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.attributes import DenseArrayAttr, IntegerAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import INDEX, TensorType
from mlir_lsp.rewrite.casts import CAST
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import NoMatch, Pattern, Patterns
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.index_math import IndexMath
from mlir_lsp.transforms.linalg.building import element_of, filled, inserted, payload, tabulated, uninitialised
from mlir_lsp.transforms.scf_building import for_loop
from mlir_lsp.transforms.vector.building import signless


def convert_pads_to_linalg(b: Rewriter, root: Operation) -> list[Operation]:
    return Patterns({"tensor.pad": _pad}).apply_once(b, payload(root))


def _from_region(b: Rewriter, op: Operation, output: Value) -> Value:
    """Fills the output from the op's region, which yields the element at each index."""
    *body, end = op.body.ops
    if not body and end.operands[0].block is not op.body:
        return filled(b, end.operands[0], output)

    return tabulated(b, output, lambda indices: b.inline_body(op.body, indices)[0])


def _pad(b: Rewriter, op: Operation) -> Sequence[Value]:
    source = op.operands[0]
    low, high = (mixed_list(op, side) for side in ("low", "high"))
    if any(isinstance(amount, int) and amount < 0 for amount in (*low, *high)):
        raise PassError("'tensor.pad' by a negative amount cannot be lowered: use tensor.extract_slice", op.origin)

    math = IndexMath(b)

    def size(dim: int) -> Index:
        return math.add(math.add(low[dim], high[dim]), math.size(source, dim))

    return [inserted(b, source, _from_region(b, op, uninitialised(b, ranked(op.result.type), size)), low)]


def _generate(b: Rewriter, op: Operation) -> Sequence[Value]:
    return [_from_region(b, op, b.value("tensor.empty", op.operands, op.result.type))]


def _splat(b: Rewriter, op: Operation) -> Sequence[Value]:
    output = b.value("tensor.empty", op.operands[1:], op.result.type)
    return [tabulated(b, output, lambda _: op.operands[0])]


def _poison(b: Rewriter, op: Operation) -> Sequence[Value]:
    type_ = op.result.type
    if not (isinstance(type_, TensorType) and type_.is_static):
        raise NoMatch("it is not a tensor of a static shape")
    return [b.value("tensor.empty", (), type_)]


def _concat(b: Rewriter, op: Operation) -> Sequence[Value]:
    axis = op.attribute("dim", IntegerAttr).value
    type_ = ranked(op.result.type)
    if axis < 0:
        raise PassError(f"'tensor.concat' along dimension {axis} cannot be lowered", op.origin)
    math = IndexMath(b)
    starts: list[Index] = [0]
    for part in op.operands:
        starts.append(math.add(starts[-1], math.size(part, axis)))
    whole = uninitialised(b, type_, lambda dim: starts[-1] if dim == axis else math.size(op.operands[0], dim))
    for part, start in zip(op.operands, starts, strict=False):
        whole = inserted(b, part, whole, [start if dim == axis else 0 for dim in range(type_.rank)])
    return [whole]


def _bitcast(b: Rewriter, op: Operation) -> Sequence[Value]:
    source = op.operands[0]
    type_ = op.result.type
    if not isinstance(source.type, TensorType) or not isinstance(type_, TensorType):
        raise PassError("'tensor.bitcast' of an unranked tensor cannot be lowered", op.origin)
    steps = ((CAST, signless(source.type.element)), ("arith.bitcast", signless(type_.element)), (CAST, type_.element))

    def element_at(indices: list[Value]) -> Value:
        element = element_of(b, source, indices)
        for op_name, wanted in steps:
            element = b.cast_to(op_name, element, wanted)
        return element

    return [tabulated(b, uninitialised(b, type_, partial(IndexMath(b).size, source)), element_at)]


class _Picking:
    """The indexing of a gather or scatter: where in the whole tensor each element of the picked one lies."""

    def __init__(self, b: Rewriter, op: Operation, attribute: str, whole: Value, picked: Value) -> None:
        self.b = b
        self.whole = whole
        self.table = op.operand("indices")
        self.dims = op.attribute(attribute, DenseArrayAttr).values
        self.batch = ranked(self.table.type).rank - 1
        self.rank = ranked(whole.type).rank
        is_reduced = ranked(picked.type).rank < self.batch + self.rank
        #: The dimensions of the whole that follow the batch in the picked tensor.
        self.kept = [dim for dim in range(self.rank) if not (is_reduced and dim in self.dims)]

    def size(self, dim: int) -> Index:
        shaped, axis = (self.table, dim) if dim < self.batch else (self.whole, self.kept[dim - self.batch])
        return IndexMath(self.b).size(shaped, axis)

    def place(self, indices: Sequence[Value]) -> list[Value]:
        found = dict(zip(self.kept, indices[self.batch :], strict=True))
        for column, dim in enumerate(self.dims):
            index = element_of(self.b, self.table, [*indices[: self.batch], self.b.index(column)])
            found[dim] = self.b.cast_to("arith.index_cast", index, INDEX)
        return [found[dim] for dim in range(self.rank)]


def _gather(b: Rewriter, op: Operation) -> Sequence[Value]:
    picking = _Picking(b, op, "gather_dims", op.operands[0], op.result)
    output = uninitialised(b, ranked(op.result.type), picking.size)
    return [tabulated(b, output, lambda indices: element_of(b, picking.whole, picking.place(indices)))]


def _scatter(b: Rewriter, op: Operation) -> Sequence[Value]:
    source, dest = op.operands[:2]
    picking = _Picking(b, op, "scatter_dims", dest, source)
    sizes = IndexMath(b).sizes(source)

    def written(whole: Value, indices: list[Value]) -> Value:
        if len(indices) == len(sizes):
            operands = [element_of(b, source, indices), whole, *picking.place(indices)]
            return b.value("tensor.insert", operands, whole.type)
        bounds = (0, sizes[len(indices)], 1)
        return for_loop(b, bounds, [whole], lambda at, carried: [written(carried[0], [*indices, b.index(at)])])[0]

    return [written(dest, [])]


PATTERNS: dict[str, Pattern[Rewriter]] = {
    "tensor.bitcast": _bitcast,
    "tensor.concat": _concat,
    "tensor.gather": _gather,
    "tensor.generate": _generate,
    "tensor.pad": _pad,
    "tensor.scatter": _scatter,
    "tensor.splat": _splat,
    "ub.poison": _poison,
}

"""Vectorization: a loop runs several iterations at once, in the lanes of a vector.

Only whole vectors are used, and a scalar loop does the rest. So no lane touches memory, or divides, in vain.
"""

from collections.abc import Sequence

from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.analysis.loops import Applied, counter_of
from mlir_lsp.dialects.arith import reductions
from mlir_lsp.dialects.shared.enums import enum_cases
from mlir_lsp.ir import dense
from mlir_lsp.ir.affine import AffineMap, Dim
from mlir_lsp.ir.attributes import TRUE, ArrayAttr, IntegerAttr
from mlir_lsp.ir.floats import float_attr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import INDEX, FloatType, Type, VectorType
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.loops import strips
from mlir_lsp.transforms.loops.accumulators import VECTOR_KINDS, Accumulator, accumulators_of
from mlir_lsp.transforms.loops.building import Inputs, change_loop, create_guard, evaluate
from mlir_lsp.transforms.loops.lanes import ACTION, Lanes
from mlir_lsp.transforms.loops.refusals import cannot, require_independent


def check_vectorization(
    loop: Operation, width: int, with_reductions: bool, aliases: Aliases
) -> tuple[Lanes, list[Accumulator]]:
    """Returns how the loop's values vary, and its reductions. Raises PassError if it cannot be vectorized."""
    trips = strips.trip_count(loop)
    accumulators = accumulators_of(ACTION, loop, with_reductions, "vectorize-reductions")
    require_independent(ACTION, loop, aliases, closer_than=width * counter_of(loop).step)
    lanes = Lanes(loop)
    if trips is not None and trips < width:
        raise PassError(f"{cannot(ACTION, loop)}: its {trips} iterations do not fill {width} lanes", loop.origin)
    if accumulators and not strips.can_split(loop, width):
        raise PassError(f"{cannot(ACTION, loop)}: it reduces, and a bound is a minimum or a maximum", loop.origin)
    return lanes, accumulators


def vectorize(
    rewriter: Rewriter, loop: Operation, width: int, with_reductions: bool, aliases: Aliases
) -> list[Operation]:
    """Makes the loop do `width` iterations at a time. Returns the new ops."""
    lanes, accumulators = check_vectorization(loop, width, with_reductions, aliases)
    with rewriter.at(loop).recording() as made:
        _widen_loop(rewriter, lanes, width, accumulators)
    return [op for op in made if op.parent]


def _widen_loop(rewriter: Rewriter, lanes: Lanes, width: int, accumulators: Sequence[Accumulator]) -> None:
    loop = lanes.loop
    ops = list(loop.walk())[1:]
    if strips.can_split(loop, width):
        strips.split_off_remainder(rewriter, loop, width)
    else:
        _guard(rewriter, loop, width)
    widener = _Widener(rewriter, lanes, width)
    for value in lanes.vectors:
        rewriter.set_type(value, widener.vector_type(value.type))
    for op in ops:
        rewriter.at(op)
        widener.widen(op)
    _reduce_lanes(rewriter, widener, loop, accumulators)
    change_loop(rewriter, loop, step=counter_of(loop).step * width)


def _guard(rewriter: Rewriter, loop: Operation, width: int) -> None:
    """Guards the body so that it runs only if a whole vector is left. Otherwise a copy of the loop finishes."""
    *body, end = loop.body.ops
    inputs = Inputs()
    rest = rewriter.at(loop).clone(loop)
    change_loop(rewriter, rest, lower=inputs.applied([inputs.dim(loop.body.arguments[0])]))
    guard = create_guard(rewriter.before(end), strips.has_iteration(loop, width - 1), with_else=True)
    for region, ops in zip(guard.regions, (body, [rest]), strict=True):
        rewriter.at_end(region.blocks[0])
        for op in ops:
            rewriter.move(op)
        rewriter.create("affine.yield")


def _reduce_lanes(
    rewriter: Rewriter, widener: "_Widener", loop: Operation, accumulators: Sequence[Accumulator]
) -> None:
    starts = []
    for each, init, result in zip(accumulators, loop.operand_group("inits"), loop.results, strict=True):
        neutral = reductions.identity(each.kind, init.type)
        assert neutral is not None
        starts.append(widener.vector(rewriter.at(loop).constant(neutral)))
        rewriter.set_attributes(each.combiner, reductions.broken_promises(each.kind))
        rewriter.set_type(result, starts[-1].type)
        kind = enum_cases("vector.kind")[VECTOR_KINDS[each.kind]]
        total = rewriter.after(loop).create("vector.reduction", (), [init.type], {"kind": kind})
        rewriter.replace_uses(result, total.result)
        rewriter.set_operands(total, [result, init])
    change_loop(rewriter, loop, inits=starts)


class _Widener:
    def __init__(self, rewriter: Rewriter, lanes: Lanes, width: int) -> None:
        self.rewriter = rewriter
        self.lanes = lanes
        self.width = width

    def vector_type(self, element: Type) -> VectorType:
        return VectorType(element, (self.width,))

    def vector(self, value: Value) -> Value:
        if value in self.lanes.vectors:
            return value
        same = self.rewriter.value("vector.broadcast", [value], self.vector_type(value.type))
        if not (stride := self.lanes.strides.get(value)):
            return same
        offsets = dense.from_values(self.vector_type(INDEX), [lane * stride for lane in range(self.width)])
        return self.rewriter.binary("arith.addi", same, self.rewriter.constant(offsets))

    def widen(self, op: Operation) -> None:
        """Gives the op vector operands. Its results have their vector types already."""
        if op in self.lanes.axes:
            self._transfer(op)
        elif op.name == "affine.for":
            change_loop(self.rewriter, op, inits=[self.vector(value) for value in op.operand_group("inits")])
        elif op.name == "affine.yield" or (not op.regions and not self.lanes.vectors.isdisjoint(op.results)):
            self.rewriter.set_operands(op, [self.vector(value) for value in op.operands])

    def _transfer(self, op: Operation) -> None:
        inputs = Inputs()
        place = op.operand_slice("indices")
        applied = Applied(op.attribute("map", AffineMap), op.operands[place])
        indices = [evaluate(self.rewriter, inputs.applied([index])) for index in inputs.expressions(applied)]
        layout = AffineMap(len(indices), 0, (Dim(self.lanes.axes[op]),))
        attributes = {"permutation_map": layout, "in_bounds": ArrayAttr((TRUE,))}
        operands: dict[str, Value | list[Value]] = {"base": op.operands[place.start - 1], "indices": indices}
        if op.results:
            assert isinstance(op.result.type, VectorType)
            element = op.result.type.element
            zero = float_attr(0.0, element) if isinstance(element, FloatType) else IntegerAttr(0, element)
            operands["padding"] = self.rewriter.constant(zero)
        else:
            operands["valueToStore"] = self.vector(op.operands[0])
        name = "vector.transfer_read" if op.results else "vector.transfer_write"
        made = self.rewriter.create_in_place_of(op, name, operands, op.result_types, attributes)
        self.lanes.vectors.update(made.results)
        self.rewriter.replace(op, made.results)

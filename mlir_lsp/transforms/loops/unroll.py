"""Unrolling repeats a loop's body. The iterations keep their order, so no dependence is in the way."""

from collections.abc import Sequence

from mlir_lsp.analysis.loops import counter_of
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.loops import strips
from mlir_lsp.transforms.loops.building import Inputs, change_loop, create_guard, evaluate
from mlir_lsp.transforms.loops.refusals import cannot, warn_of_attributes

_MOST_OPS = 200_000


def full_trip_count(loop: Operation) -> int | None:
    """How many copies of the body unrolling the loop fully takes. None if it cannot be unrolled fully."""
    return strips.trip_count(loop) if len(counter_of(loop).lower.map.results) == 1 else None


def check_unrolling(loop: Operation, factor: int | None) -> int:
    """Returns how many copies of the body `unroll` makes. Raises PassError if it cannot."""
    copies = full_trip_count(loop) if factor is None else factor
    if copies is None:
        has_trips = strips.trip_count(loop) is not None
        reason = "its lower bound is a maximum" if has_trips else "its trip count is not a constant"
        raise PassError(f"{cannot('unroll {} fully', loop)}: {reason}", loop.origin)
    if (size := copies * sum(1 for _ in loop.walk())) > _MOST_OPS:
        message = f"{copies} copies of its body would be some {size} ops, and the limit is {_MOST_OPS}"
        raise PassError(f"{cannot('unroll {}', loop)}: {message}", loop.origin)
    return copies


def unroll(rewriter: Rewriter, loop: Operation, factor: int | None) -> list[Operation]:
    """Unrolls the loop by the factor, or fully if that is None. Returns the new ops."""
    copies = check_unrolling(loop, factor)
    with rewriter.recording() as made:
        if factor is None:
            _unroll_fully(rewriter, loop, copies)
        elif factor > 1:
            _unroll_by(rewriter.at(loop), loop, factor)
    return [op for op in made if op.parent]


def _unroll_fully(rewriter: Rewriter, loop: Operation, trips: int) -> None:
    warn_of_attributes(rewriter, loop, "is unrolled away")
    counter = counter_of(loop)
    inputs = Inputs()
    carried = loop.operand_group("inits")
    (first,) = inputs.expressions(counter.lower)
    for trip in range(trips):
        place = inputs.applied([first + trip * counter.step])
        index = evaluate(rewriter.at(loop), place) if counter.value.users else counter.value
        carried = _copy_body(rewriter.at(loop), loop.body, loop.body.ops[:-1], [index, *carried], loop.body.ops[-1])
    rewriter.replace(loop, carried)


def _unroll_by(rewriter: Rewriter, loop: Operation, factor: int) -> None:
    """Unrolls by a factor. Where no second loop can take the remainder, each copy of the body gets a guard."""
    is_guarded = not strips.can_split(loop, factor)
    rest = None if is_guarded else strips.split_off_remainder(rewriter, loop, factor)
    counter = counter_of(loop)
    inputs = Inputs()
    *body, end = loop.body.ops
    carried = list(end.operands)
    is_counter_used = bool(counter.value.users)
    for ahead in range(1, factor):
        rewriter.at(end)
        guard = create_guard(rewriter, strips.has_iteration(loop, ahead), loop.result_types) if is_guarded else None
        if guard:
            if carried:
                rewriter.at_end(guard.regions[1].blocks[0]).create("affine.yield", carried)
            rewriter.at_end(guard.body)
        place = inputs.applied([inputs.dim(counter.value) + ahead * counter.step])
        index = evaluate(rewriter, place) if is_counter_used else counter.value
        carried = _copy_body(rewriter, loop.body, body, [index, *carried], end)
        if guard:
            rewriter.create("affine.yield", carried)
            carried = list(guard.results)
    rewriter.set_operands(end, carried)
    change_loop(rewriter, loop, step=counter.step * factor)
    for piece in [loop, rest] if rest else ():
        if full_trip_count(piece) == 1:
            _unroll_fully(rewriter, piece, 1)


def _copy_body(
    rewriter: Rewriter, block: Block, ops: Sequence[Operation], arguments: Sequence[Value], end: Operation
) -> list[Value]:
    """Clones the ops with these block arguments, and returns what the copy yields."""
    mapping = dict(zip(block.arguments, arguments, strict=True))
    for op in ops:
        rewriter.clone(op, mapping)
    return [mapping.get(value, value) for value in end.operands]

"""affine-loop-unroll: repeats a loop's body. The iterations keep their order, so no dependence is in the way."""

from collections.abc import Sequence
from functools import partial

from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.analysis.loops import counter_of
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.pipeline.registry import Options
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.loops import strips
from mlir_lsp.transforms.loops.building import Inputs, change_loop, create_guard, evaluate
from mlir_lsp.transforms.loops.driver import LoopPass, Rewrite, inner_first, innermost_loops, require_range
from mlir_lsp.transforms.loops.refusals import cannot, warn_of_attributes

_FULLY = -1
_NO_THRESHOLD = -1
_MOST_OPS = 200_000


def _validate(options: Options) -> None:
    if options["unroll-factor"] != _FULLY:
        require_range(options, "unroll-factor", 1, _MOST_OPS)
    require_range(options, "unroll-full-threshold", _NO_THRESHOLD, _MOST_OPS)


def _candidates(root: Operation, options: Options) -> list[Operation]:
    """The loops that MLIR's pass unrolls. A loop that the user chooses need not be among them."""
    factor, threshold = options["unroll-factor"], options["unroll-full-threshold"]
    if factor != _FULLY:
        return [loop for loop in innermost_loops(root) if _suits_factor(loop, options)]
    if threshold == _NO_THRESHOLD:
        return innermost_loops(root)
    return [loop for loop in inner_first(root) if strips.trip_count(loop) in range(threshold + 1)]


def _suits_factor(loop: Operation, options: Options) -> bool:
    factor, trips = options["unroll-factor"], strips.trip_count(loop)
    if options["cleanup-unroll"] and not options["unroll-up-to-factor"]:
        return trips is not None
    if trips in range(factor):
        return bool(options["unroll-up-to-factor"])
    return strips.can_split(loop, factor)


def _plan(loop: Operation, options: Options, aliases: Aliases) -> Rewrite:
    factor, trips = options["unroll-factor"], strips.trip_count(loop)
    if trips is not None and len(counter_of(loop).lower.map.results) == 1:
        is_cleaned_up = options["cleanup-unroll"] and not options["unroll-up-to-factor"] and trips % factor != 0
        if factor == _FULLY or trips <= factor or is_cleaned_up:
            _require_modest(loop, trips)
            return partial(_unroll_fully, loop=loop, trips=trips)
    if factor == _FULLY:
        reason = "its trip count is not a constant" if trips is None else "its lower bound is a maximum"
        raise PassError(f"{cannot('unroll {} fully', loop)}: {reason}", loop.origin)
    if factor == 1:
        return lambda rewriter: None
    _require_modest(loop, factor)
    return partial(_unroll, loop=loop, factor=factor)


def _require_modest(loop: Operation, copies: int) -> None:
    if (size := copies * sum(1 for _ in loop.walk())) > _MOST_OPS:
        message = f"{copies} copies of its body would be some {size} ops, and the limit is {_MOST_OPS}"
        raise PassError(f"{cannot('unroll {}', loop)}: {message}", loop.origin)


def _unroll_fully(rewriter: Rewriter, loop: Operation, trips: int) -> None:
    # An inner loop may have been unrolled since this was planned.
    _require_modest(loop, trips)
    warn_of_attributes(rewriter, loop, "is unrolled away")
    counter, inputs, carried = counter_of(loop), Inputs(), loop.operand_group("inits")
    (first,) = inputs.expressions(counter.lower)
    for trip in range(trips):
        place = inputs.applied([first + trip * counter.step])
        index = evaluate(rewriter.at(loop), place) if counter.value.users else counter.value
        carried = _copy_body(rewriter.at(loop), loop.body, loop.body.ops[:-1], [index, *carried], loop.body.ops[-1])
    rewriter.replace(loop, carried)


def _unroll(rewriter: Rewriter, loop: Operation, factor: int) -> None:
    """Where no second loop can take the remainder, each copy asks whether its iteration exists."""
    is_guarded = not strips.can_split(loop, factor)
    rest = None if is_guarded else strips.split_off_remainder(rewriter, loop, factor)
    counter, inputs, (*body, end) = counter_of(loop), Inputs(), loop.body.ops
    carried, is_counter_used = list(end.operands), bool(counter.value.users)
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
        if strips.trip_count(piece) == 1 and len(counter_of(piece).lower.map.results) == 1:
            _unroll_fully(rewriter, piece, 1)


def _copy_body(
    rewriter: Rewriter, block: Block, ops: Sequence[Operation], arguments: Sequence[Value], end: Operation
) -> list[Value]:
    """Gives what the copy yields."""
    mapping = dict(zip(block.arguments, arguments, strict=True))
    for op in ops:
        rewriter.clone(op, mapping)
    return [mapping.get(value, value) for value in end.operands]


_PASS = LoopPass(_plan, _candidates, _validate)
check, run_together = _PASS.check, _PASS.run_together

"""Strip-mining: lets a loop advance several iterations at a time, for unrolling and vectorization."""

from functools import reduce

from mlir_lsp.analysis.domains import Model, number_of
from mlir_lsp.analysis.loops import Applied, counter_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.loops.building import Inputs, change_loop


def trip_count(loop: Operation) -> int | None:
    """Returns the trip count if it is constant, even where the bounds themselves vary, as in a tile."""
    counter = counter_of(loop)
    model = Model()
    distances = [upper.sub(lower) for upper in model.terms(counter.upper) for lower in model.terms(counter.lower)]
    distance = number_of(reduce(lambda left, right: left.min(right), distances).coalesce()) if distances else None
    return None if distance is None else max(0, -(-distance // counter.step))


def can_split(loop: Operation, width: int) -> bool:
    """Whether affine bounds can say where the last whole strip ends."""
    counter = counter_of(loop)
    trips = trip_count(loop)
    if trips is not None and trips % width == 0:
        return True
    return len(counter.lower.map.results) == 1 and (trips is not None or len(counter.upper.map.results) == 1)


def split_off_remainder(rewriter: Rewriter, loop: Operation, width: int) -> Operation | None:
    """Cuts the loop to a multiple of `width` iterations. Returns the copy that runs the rest, if there may be any."""
    counter = counter_of(loop)
    trips = trip_count(loop)
    inputs = Inputs()
    if trips is not None and trips % width == 0:
        return None
    lower = inputs.expressions(counter.lower)[0]
    upper = inputs.expressions(counter.upper)[0]
    if trips is None:
        end = lower + (upper - lower).ceildiv(counter.step).floordiv(width) * (width * counter.step)
        # If the loop is empty, `end` is below both bounds.
        restart = [lower, end]
    else:
        end = lower + (trips - trips % width) * counter.step
        restart = [end]
    rest = rewriter.after(loop).clone(loop)
    for old, new in zip(loop.results, rest.results, strict=True):
        rewriter.replace_uses(old, new)
    change_loop(rewriter, rest, lower=inputs.applied(restart), inits=loop.results)
    change_loop(rewriter, loop, upper=inputs.applied([end]))
    return rest


def has_iteration(loop: Operation, ahead: int) -> Applied:
    """Expressions that are all at least 0 when the loop goes on for `ahead` more iterations."""
    counter = counter_of(loop)
    inputs = Inputs()
    last = inputs.dim(counter.value) + ahead * counter.step
    return inputs.applied(upper - last - 1 for upper in inputs.expressions(counter.upper))

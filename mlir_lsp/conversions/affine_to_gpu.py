"""The outer loops of a nest become the blocks and threads of a gpu.launch.

A launch is an affine scope, and the counters are computed at its top, so every affine op in the body stays valid.
"""

from collections.abc import Sequence

from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.analysis.loops import Applied, Counter, counter_of, is_defined_within, perfect_nest
from mlir_lsp.dialects.gpu import layout
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import INDEX
from mlir_lsp.rewrite.errors import PassError, Refusal
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.loops.building import Inputs, create_guard, evaluate
from mlir_lsp.transforms.loops.refusals import cannot, require_independent, require_nothing_carried, warn_of_attributes
from mlir_lsp.transforms.scf_building import enter_body

_ACTION = "map {} to the GPU"
_ARGUMENT_NAMES = [f"%{stem}{axis}" for stem in ("b", "t", "grid_", "block_") for axis in "xyz"]


def is_on_device(loop: Operation) -> bool:
    return any(op.name in ("gpu.launch", "gpu.module") for op in loop.ancestors())


def mappable_nest(
    loop: Operation, depth: int, aliases: Aliases
) -> tuple[list[Operation], tuple[Operation, str] | None]:
    """Returns up to `depth` loops that can be mapped, and the first that cannot, with why. Raises if that is `loop`."""
    if is_on_device(loop) or any(op.name in ("gpu.launch", "gpu.launch_func") for op in loop.walk()):
        raise PassError(f"{cannot(_ACTION, loop)}: a kernel cannot launch another", loop.origin)
    nest: list[Operation] = []
    obstacle = None
    for inner in perfect_nest(loop)[:depth]:
        try:
            _require_mappable(inner, loop, aliases)
        except PassError as error:
            if inner is loop:
                raise
            obstacle = inner, f"{error.message}; it stays a loop in the kernel"
            break
        nest.append(inner)
    return nest, obstacle


def _require_mappable(loop: Operation, outermost: Operation, aliases: Aliases) -> None:
    require_nothing_carried(_ACTION, loop)
    if any(is_defined_within(value, outermost) for value in loop.operands):
        raise Refusal(f"{cannot(_ACTION, loop)}: its bounds depend on an outer counter", loop.origin)
    require_independent(_ACTION, loop, aliases)


def map_to_gpu(
    rewriter: Rewriter, outermost: Operation, block_dims: int, thread_dims: int, aliases: Aliases
) -> Operation:
    """Replaces the outer loops of the nest, and returns the gpu.launch."""
    nest, obstacle = mappable_nest(outermost, block_dims + thread_dims, aliases)
    rewriter.at(outermost)
    if obstacle:
        rewriter.warn("loop-skipped", obstacle[1], obstacle[0])
    counters = [counter_of(loop) for loop in nest]
    _skip_if_empty(rewriter, counters)
    places = [*range(block_dims), *range(3, 6)][: len(nest)]
    sizes = {
        place: evaluate(rewriter, _trips(each), "affine.min") for place, each in zip(places, counters, strict=True)
    }
    one = rewriter.index(1) if len(sizes) < 6 else None
    names = [level.operand_prefix + axis for level in (layout.BLOCKS, layout.THREADS) for axis in "XYZ"]
    body = Block([INDEX] * 12)
    operands = {name: sizes.get(place, one) for place, name in enumerate(names)}
    for argument, name in zip(body.arguments, _ARGUMENT_NAMES, strict=True):
        argument.name = name
    launch = rewriter.create("gpu.launch", operands, (), {layout.WORKGROUP_COUNT: IntegerAttr(0)}, [Region([body])])
    rewriter.at_end(body)
    for loop, counter, place in zip(nest, counters, places, strict=True):
        warn_of_attributes(rewriter, loop, "becomes part of a gpu.launch", "moves to the launch")
        rewriter.set_attributes(launch, {**rewriter.carried_attributes(loop, launch.name), **launch.attributes})
        rewriter.replace_uses(counter.value, _counter_value(rewriter, counter, body.arguments[place]))
    rewriter.inline_body(nest[-1].body, nest[-1].body.arguments)
    rewriter.create("gpu.terminator")
    rewriter.erase(nest[0])
    return launch


def _trips(counter: Counter) -> Applied:
    """Returns a map whose least result is the trip count, if that is positive."""
    inputs = Inputs()
    lower = inputs.expressions(counter.lower)
    upper = inputs.expressions(counter.upper)
    return inputs.applied((end - start).ceildiv(counter.step) for end in upper for start in lower)


def _skip_if_empty(rewriter: Rewriter, counters: Sequence[Counter]) -> None:
    """Builds a guard against empty loops: a loop may have no iterations, but a launch must have a thread."""
    inputs = Inputs()
    tests = [trips - 1 for each in counters if not each.trip_count for trips in inputs.expressions(_trips(each))]
    if tests:
        enter_body(rewriter, create_guard(rewriter, inputs.applied(tests)), "affine.yield")


def _counter_value(rewriter: Rewriter, counter: Counter, identifier: Value) -> Value:
    inputs = Inputs()
    offset = inputs.dim(identifier) * counter.step
    value = evaluate(rewriter, inputs.applied(start + offset for start in inputs.expressions(counter.lower)))
    value.name = counter.value.name or value.name
    return value

"""Builds scf.for and scf.if ops."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import INDEX
from mlir_lsp.rewrite.builder import Builder

#: The body of a loop: takes the counter and the carried values, and returns their next values.
Step = Callable[[Index, Sequence[Value]], Sequence[Value]]


def for_loop(b: Builder, bounds: Sequence[Index], carried: Sequence[Value], step: Step) -> Sequence[Value]:
    """Builds an scf.for, and returns its results. `bounds` are the lower bound, the upper bound and the step."""
    types = [value.type for value in carried]
    body = Block([INDEX, *types])
    loop = b.create("scf.for", [*map(b.index, bounds), *carried], types, regions=[Region([body])])
    with b.insertion_guard():
        b.at_end(body).create("scf.yield", step(body.arguments[0], body.arguments[1:]))
    return loop.results


def open_loop(b: Builder, bounds: Sequence[Value]) -> Value:
    """Builds an scf.for that carries nothing, leaves the insertion point in its body, and returns its counter."""
    return enter_body(b, b.create("scf.for", bounds, regions=[Region([Block([INDEX])])]), "scf.yield")[0]


def enter_body(b: Builder, op: Operation, terminator: str) -> list[Value]:
    """Ends the op's empty body with the terminator, builds on before that, and returns its arguments."""
    b.before(b.at_end(op.body).create(terminator))
    return op.body.arguments


def guarded(
    b: Builder, conditions: Sequence[Value], then: Callable[[], Sequence[Value]], otherwise: Sequence[Value] = ()
) -> Sequence[Value]:
    """Builds an scf.if that yields what `then` builds if all the conditions hold, and else `otherwise`."""
    if not conditions:
        return then()
    holds = reduce(partial(b.binary, "arith.andi"), conditions)
    regions = [Region([Block()]), Region([Block()] if otherwise else ())]
    branch = b.create("scf.if", [holds], [value.type for value in otherwise], regions=regions)
    with b.insertion_guard():
        b.at_end(branch.body).create("scf.yield", then())
        for block in regions[1].blocks:
            b.at_end(block).create("scf.yield", otherwise)
    return branch.results

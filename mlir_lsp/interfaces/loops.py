"""One view of the ops that are loops."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mlir_lsp.interfaces.base import OpInterface
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.operation import Operation, Value


class LoopBounds(NamedTuple):
    """One dimension of a loop. Its counter runs from `lower` up to, and not including, `upper`."""

    counter: Value
    lower: Index
    upper: Index
    step: Index
    is_unsigned: bool = False


_BOUNDS = OpInterface[Callable[[Operation], Sequence[LoopBounds]]]()
#: Registers the bounds of a kind of loop.
has_loop_bounds = _BOUNDS.implement


def is_loop(op: Operation) -> bool:
    return op.has_trait("LoopLikeOpInterface")


def loop_bounds(op: Operation) -> Sequence[LoopBounds]:
    """A loop's dimensions, outermost first. While loops have none here, nor do affine ones: see `analysis.loops`."""
    method = _BOUNDS.method_of(op)
    return method(op) if method else ()

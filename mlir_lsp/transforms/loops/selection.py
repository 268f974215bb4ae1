"""Chooses among the affine loops within an op."""

from collections.abc import Iterator

from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.ir.operation import Operation

LOOP = "affine.for"


def all_loops(root: Operation) -> list[Operation]:
    """Returns the affine.for loops, each before those within it."""
    return [op for op in root.walk() if op.name == LOOP]


def inner_first(root: Operation) -> list[Operation]:
    return sorted(all_loops(root), key=lambda loop: -sum(1 for _ in loop.ancestors()))


def _loops_around(loop: Operation) -> Iterator[Operation]:
    return (op for op in loop.ancestors() if op.name == LOOP)


def top_level_loops(root: Operation) -> list[Operation]:
    """The loops directly in a function, which MLIR's passes take. If `root` is within one, its outermost loops."""
    loops = [loop for loop in all_loops(root) if not any(op.is_within(root) for op in _loops_around(loop))]
    if any(map(is_function, root.ancestors())):
        return loops
    return [loop for loop in loops if loop.parent_op and (loop.parent_op is root or is_function(loop.parent_op))]


def innermost_loops(root: Operation) -> list[Operation]:
    loops = all_loops(root)
    outer = {op for loop in loops for op in _loops_around(loop)}
    return [loop for loop in loops if loop not in outer]

"""What the GPU passes share: the meaning of a launch's arguments, and the rewiring of a kernel's region."""

from collections.abc import Sequence

from mlir_lsp.ir.operation import Region, Value
from mlir_lsp.rewrite.rewriter import Rewriter

#: For each leading argument of a gpu.launch: the op that computes the same value, and its dimension.
ARGUMENT_OPS = [
    (f"gpu.{name}", axis)
    for name in ("block_id", "thread_id", "grid_dim", "block_dim", "cluster_id", "cluster_dim_blocks")
    for axis in "xyz"
]
_EXITS = ("gpu.terminator", "gpu.return", "gpu.yield", "func.return")


def bind_arguments(rewriter: Rewriter, region: Region, values: Sequence[Value]) -> None:
    """Replaces the first arguments of the entry block with the values."""
    entry = region.blocks[0]
    for argument, value in zip(entry.arguments, values, strict=False):
        rewriter.replace_value(argument, value)
    rewriter.erase_arguments(entry, entry.arguments[: len(values)])


def replace_exits(rewriter: Rewriter, region: Region, terminator: str) -> None:
    """Replaces each op that leaves the region with the terminator."""
    with rewriter.insertion_guard():
        for end in [block.ops[-1] for block in region.blocks if block.ops[-1].name in _EXITS]:
            rewriter.at(end).create(terminator, end.operands)
            rewriter.erase(end)

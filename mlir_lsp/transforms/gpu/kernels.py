"""What the GPU passes share: the meaning of a launch's arguments, and the rewiring of a kernel's region."""

from mlir_lsp.ir.operation import Region
from mlir_lsp.rewrite.rewriter import Rewriter

#: For each leading argument of a gpu.launch: the op that computes the same value, and its dimension.
ARGUMENT_OPS = [
    (f"gpu.{name}", axis)
    for name in ("block_id", "thread_id", "grid_dim", "block_dim", "cluster_id", "cluster_dim_blocks")
    for axis in "xyz"
]
_EXITS = ("gpu.terminator", "gpu.return", "gpu.yield", "func.return")


def replace_exits(rewriter: Rewriter, region: Region, terminator: str) -> None:
    """Replaces each op that leaves the region with the terminator."""
    with rewriter.insertion_guard():
        for end in [block.ops[-1] for block in region.blocks if block.ops[-1].name in _EXITS]:
            rewriter.at(end).create(terminator, end.operands)
            rewriter.erase(end)

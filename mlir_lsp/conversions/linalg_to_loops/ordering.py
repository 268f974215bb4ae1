"""Chooses the order of a structured op's loops, so that the innermost one walks along memory and can be vectorized."""

from mlir_lsp.analysis.accesses import accesses_within
from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.dialects.linalg import indexing
from mlir_lsp.ir.affine import Dim
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import MemRefType

#: The shortest row worth walking innermost. Below it, keeping a reduction innermost in a register is quicker.
_SHORTEST_ROW = 8


def loop_order(op: Operation, aliases: Aliases) -> list[int]:
    """Returns the order, outermost first. At most one parallel loop moves inwards, so sums keep their order."""
    iterators, maps = indexing.nest_of(op)
    order = list(range(len(iterators)))
    output = op.operands[-1]
    if indexing.input_count(op) != len(op.operands) - 1 or not isinstance(output.type, MemRefType):
        return order
    written = maps[-1]
    along = next((dim for dim in order if written.results[-1:] == (Dim(dim),)), None)
    if along is None or iterators[along] != "parallel" or (output.type.shape[-1] or _SHORTEST_ROW) < _SHORTEST_ROW:
        return order
    steps_over_rows = any(part is Dim(along) for map_ in maps for index in map_.results[:-1] for part in index.walk())
    if steps_over_rows or any(accesses_within(inner) for inner in op.body.ops):
        return order
    inputs = [value for value in op.operands[:-1] if isinstance(value.type, MemRefType)]
    if aliases.may_repeat_elements(output) or any(aliases.may_alias(value, output) for value in inputs):
        return order
    return [*order[:along], *order[along + 1 :], along]

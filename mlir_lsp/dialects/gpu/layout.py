"""Which operands and region arguments of `gpu.launch`, `gpu.launch_func` and `gpu.func` are which."""

from collections.abc import Sequence
from typing import NamedTuple

from mlir_lsp.dialects.shared.accessors import integer
from mlir_lsp.dialects.shared.functions import function_type
from mlir_lsp.ir.attributes import UNIT
from mlir_lsp.ir.operation import Operation, Value

KERNEL = "gpu.kernel"
CONTAINER_MODULE = "gpu.container_module"
WORKGROUP_COUNT = "workgroup_attributions"


class Level(NamedTuple):
    """One level of a launch's hierarchy. Each of its parts has three values: x, y and z."""

    #: In the syntax of `gpu.launch`.
    keyword: str
    #: The operands that give its size are named this, then X, Y or Z.
    operand_prefix: str
    #: The region's arguments for an index at this level, and for the size.
    ids: slice
    sizes: slice


BLOCKS = Level("blocks", "gridSize", slice(0, 3), slice(6, 9))
THREADS = Level("threads", "blockSize", slice(3, 6), slice(9, 12))
CLUSTERS = Level("clusters", "clusterSize", slice(12, 15), slice(15, 18))


def size_operands(launch: Operation, level: Level) -> list[Value]:
    """Empty for the clusters of a launch that has none."""
    return [value for axis in "XYZ" for value in launch.operand_group(level.operand_prefix + axis)]


def levels(launch: Operation) -> tuple[Level, ...]:
    """Outermost first."""
    return (CLUSTERS, BLOCKS, THREADS) if len(size_operands(launch, CLUSTERS)) == 3 else (BLOCKS, THREADS)


def leading_argument_count(op: Operation) -> int:
    """The arguments before the attributions: a function's parameters, or a launch's indices and sizes."""
    signature = function_type(op) if op.name == "gpu.func" else None
    return len(signature.inputs) if signature else 6 * len(levels(op))


def workgroup_count(op: Operation) -> int:
    return integer(op, WORKGROUP_COUNT) or 0


def attributions(op: Operation) -> dict[str, Sequence[Value]]:
    """The buffers that a launch or a function declares, by address space."""
    buffers, count = op.body.arguments[leading_argument_count(op) :], workgroup_count(op)
    return {"workgroup": buffers[:count], "private": buffers[count:]}


def is_kernel(function: Operation) -> bool:
    return function.attributes.get(KERNEL) is UNIT

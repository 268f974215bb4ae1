"""Runs the threads of a gpu.launch one after another: x fastest, and a whole block before the next."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce

from mlir_lsp.conversions.gpu_to_cpu import barriers
from mlir_lsp.conversions.lower_affine import lower_affine
from mlir_lsp.dialects.gpu import layout
from mlir_lsp.dialects.shared.enums import enum_case
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import INDEX, MemRefType
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.gpu.kernels import ARGUMENT_OPS, replace_exits
from mlir_lsp.transforms.scf_building import open_loop

#: The values for x, y and z, by the name of the op that asks for them.
_Coordinates = Mapping[str, Sequence[Value]]


def count_up(rewriter: Rewriter, sizes: Sequence[Value]) -> list[Value]:
    """Builds a nest of loops, gives their counters, and goes on building in the innermost."""
    zero = rewriter.index(0)
    one = rewriter.index(1)
    return [open_loop(rewriter, [zero, size, one]) for size in sizes]


def run_launch(rewriter: Rewriter, launch: Operation) -> None:
    """Builds loops that do the launch's work before it, and leaves the launch empty."""
    for op in launch.walk():
        if op is not launch and op.name in ("gpu.launch", "gpu.launch_func"):
            raise PassError(f"'{op.name}' cannot run on the CPU within a kernel", op.origin)
    # The loops are no affine scope, as the launch is.
    lower_affine(rewriter, launch)
    memory = barriers.Memory(rewriter.at(launch), launch)
    grid = layout.size_operands(launch, layout.BLOCKS)
    block = layout.size_operands(launch, layout.THREADS)
    threads = reduce(partial(rewriter.binary, "arith.muli"), block)
    _provide_shared_memory(rewriter, launch, memory)
    block_ids = count_up(rewriter.at(launch), grid[::-1])[::-1]
    waits = any(op.name in ("gpu.barrier", "gpu.all_reduce") for op in launch.walk())
    rounds = barriers.Rounds(rewriter, memory, threads) if waits else None
    thread_ids = count_up(rewriter, block[::-1])[::-1]
    found = {"gpu.block_id": block_ids, "gpu.thread_id": thread_ids, "gpu.grid_dim": grid, "gpu.block_dim": block}
    kernel = _place_body(rewriter, launch, _with_derived(rewriter, launch, found))
    if rounds:
        rounds.make_resumable(kernel, _linear(rewriter.before(kernel), thread_ids, block))
    if any(op.name == "memref.alloca" for op in kernel.walk()):
        # Without a scope the stack would grow with every thread. Threads that wait for each other share one.
        scoped = rounds.loop if rounds else kernel
        scope = rewriter.before(scoped).create("memref.alloca_scope", regions=[Region([Block()])])
        rewriter.at_end(scope.body).move(scoped)
        rewriter.create("memref.alloca_scope.return")
    memory.release()


def _provide_shared_memory(rewriter: Rewriter, launch: Operation, memory: barriers.Memory) -> None:
    """Allocates a kernel's buffers. Blocks take turns, so they share workgroup memory. Private ones go on the stack."""
    buffers = layout.attributions(launch)
    for buffer in (*buffers["workgroup"], *buffers["private"]):
        if not isinstance(buffer.type, MemRefType) or None in buffer.type.shape:
            message = f"a kernel's buffer needs a static shape to run, and '{buffer.type}' has none"
            raise PassError(message, launch.origin)
    for buffer in buffers["workgroup"]:
        rewriter.replace_value(buffer, memory.allocate(buffer.type))
    for buffer in buffers["private"]:
        rewriter.replace_value(buffer, rewriter.at_start(launch.body).value("memref.alloca", {}, buffer.type))
    if requests := [op for op in launch.walk() if op.name == "gpu.dynamic_shared_memory"]:
        given = launch.optional_operand("dynamicSharedMemorySize")
        size = rewriter.at(launch).value("arith.index_cast", [given], INDEX) if given else rewriter.at(launch).index(0)
        shared = memory.allocate(requests[0].result.type, size)
        for op in requests:
            rewriter.replace(op, [shared])


def _with_derived(rewriter: Rewriter, launch: Operation, found: _Coordinates) -> _Coordinates:
    """Adds the derived coordinates that the kernel asks for. Without clusters, each block is a cluster of its own."""

    def each(op_name: str, left: Sequence[Value], right: Sequence[Value]) -> list[Value]:
        return [rewriter.binary(op_name, *pair) for pair in zip(left, right, strict=True)]

    def cluster() -> Sequence[Value]:
        return layout.size_operands(launch, layout.CLUSTERS) or [rewriter.index(1)] * 3

    blocks = found["gpu.block_id"]
    sizes = found["gpu.block_dim"]
    recipes: dict[str, Callable[[], Sequence[Value]]] = {
        "gpu.global_id": lambda: each("arith.addi", each("arith.muli", blocks, sizes), found["gpu.thread_id"]),
        "gpu.cluster_id": lambda: each("arith.divui", blocks, cluster()),
        "gpu.cluster_block_id": lambda: each("arith.remui", blocks, cluster()),
        "gpu.cluster_dim": lambda: each("arith.divui", found["gpu.grid_dim"], cluster()),
        "gpu.cluster_dim_blocks": cluster,
    }
    arguments = ARGUMENT_OPS[: layout.leading_argument_count(launch)]
    asked = {op.name for op in launch.walk()} | {name for name, _ in arguments}
    return {**found, **{name: recipe() for name, recipe in recipes.items() if name in asked}}


def _place_body(rewriter: Rewriter, launch: Operation, coordinates: _Coordinates) -> Operation:
    """Moves the launch's body into an scf.execute_region, which may have several blocks."""
    leading = ARGUMENT_OPS[: layout.leading_argument_count(launch)]
    rewriter.replace_arguments(launch.body, [coordinates[name]["xyz".index(axis)] for name, axis in leading])
    rewriter.erase_arguments(launch.body, launch.body.arguments)
    kernel = rewriter.create("scf.execute_region", regions=[rewriter.take_region(launch)])
    for op in list(kernel.walk()):
        if op.name in coordinates:
            axis = enum_case(op.attributes["dimension"], "gpu.dim") or "x"
            rewriter.replace(op, [coordinates[op.name]["xyz".index(axis)]])
    replace_exits(rewriter, kernel.regions[0], "scf.yield")
    return kernel


def _linear(rewriter: Rewriter, ids: Sequence[Value], sizes: Sequence[Value]) -> Value:
    total = ids[-1]
    for place in 1, 0:
        total = rewriter.binary("arith.addi", rewriter.binary("arith.muli", total, sizes[place]), ids[place])
    return total

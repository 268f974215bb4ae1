"""What one of our passes is about to do that mlir-opt's pass of that name does not."""

from collections.abc import Iterator

from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.analysis.loops import perfect_nest
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import FloatType, MemRefType
from mlir_lsp.pipeline.manager import Step, is_function
from mlir_lsp.pipeline.registry import LOOP
from mlir_lsp.transforms.tensor_ops import stands_for_loops

_LINALG_WITHOUT_LOOPS = ("linalg.softmax", "linalg.pack", "linalg.unpack")
#: For each pass, the ops that it lowers and that no pass of mlir-opt does.
_LOWERED_ONLY_BY_US = {
    "one-shot-bufferize": (
        *("linalg.pack", "linalg.unpack", "tensor.bitcast", "tensor.gather", "tensor.scatter"),
        *(f"linalg.winograd_{operand}_transform" for operand in ("filter", "input", "output")),
    ),
    "convert-linalg-to-loops": _LINALG_WITHOUT_LOOPS,
    "convert-linalg-to-affine-loops": _LINALG_WITHOUT_LOOPS,
    "convert-linalg-to-parallel-loops": _LINALG_WITHOUT_LOOPS,
    "convert-vector-to-llvm": ("vector.scan",),
    "convert-math-to-llvm": ("math.isinf", "math.isnormal"),
    "convert-to-llvm": (
        *("arith.scaling_extf", "arith.scaling_truncf", "complex.bitcast"),
        *("math.isinf", "math.isnormal", "vector.scan"),
    ),
}


def gaps_of(step: Step, root: Operation) -> Iterator[str]:
    """Each completes "The command leaves out ..."."""
    name = step.pass_.name
    options = step.pass_.with_defaults(step.options)
    ops = list(root.walk())
    yield from (f"the lowering of '{op.name}'" for op in ops if op.name in _LOWERED_ONLY_BY_US.get(name, ()))
    if name in ("convert-to-llvm", "finalize-memref-to-llvm"):
        yield from _memref_gaps(ops)
    if options.get(LOOP.name):
        yield f"the choice of loops for '{name}'"
    if options.get("free-buffers"):
        yield "the freeing of buffers"
    if options.get("rows-innermost") and _reorders_loops(ops, Aliases(root, options["distinct-arguments"])):
        yield "the reordering of loops"
    if name == "convert-affine-for-to-gpu":
        depth = options["gpu-block-dims"] + options["gpu-thread-dims"]
        nests = (op for op in ops if op.name == "affine.for" and op.parent_op and is_function(op.parent_op))
        if any(len(perfect_nest(loop)) < depth for loop in nests):
            yield f"the mapping of nests of fewer than {depth} loops, at which '{name}' fails"


def _memref_gaps(ops: list[Operation]) -> Iterator[str]:
    for op in ops:
        if op.name == "memref.generic_atomic_rmw" and isinstance(op.result.type, FloatType):
            yield f"the lowering of '{op.name}' on floats"
        for type_ in (*op.operand_types, *op.result_types):
            if isinstance(type_, MemRefType) and not isinstance(type_.space, IntegerAttr | None):
                yield f"the lowering of memrefs in the memory space {type_.space}"


def _reorders_loops(ops: list[Operation], aliases: Aliases) -> bool:
    from mlir_lsp.conversions.linalg_to_loops.ordering import loop_order

    orders = (loop_order(op, aliases) for op in ops if stands_for_loops(op) and op.name not in _LINALG_WITHOUT_LOOPS)
    return any(order != sorted(order) for order in orders)

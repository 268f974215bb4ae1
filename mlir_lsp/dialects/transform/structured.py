"""The transforms of linalg ops."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared.accessors import integers, items
from mlir_lsp.ir.attributes import DYNAMIC, ArrayAttr, IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem
from mlir_lsp.verify.definition import same_types
from mlir_lsp.verify.rules import Findings, problem, require, rule, wrong_attribute

_PERMUTATIONS = {
    "transform.structured.hoist_pad": ("transpose",),
    "transform.structured.hoist_pad.build_packing_loop_nest": ("transpose",),
    "transform.structured.interchange": ("iterator_interchange",),
    "transform.structured.pack_greedily": ("matmul_inner_dims_order",),
    "transform.structured.pack_transpose": ("inner_perm", "outer_perm"),
}


def _permutation(op: Operation, name: str, values: Sequence[int]) -> Problem | None:
    if sorted(values) == list(range(len(values))):
        return None
    return wrong_attribute(op, name, f"expects {name} to be a permutation, found {list(values)}")


def _loop_per_size(op: Operation, name: str, loops: int | None = None) -> Problem | None:
    """A size of 0 makes no loop."""
    wanted, got = sum(map(bool, integers(op, name))) if loops is None else loops, len(op.results) - 1
    if wanted == got:
        return None
    message = f"expected number of loops to tile ({wanted}) to match number of `loops` results ({got})"
    return problem(op, message, code="arity")


@rule(*_PERMUTATIONS)
def _permutations(op: Operation) -> Findings:
    yield from (_permutation(op, name, integers(op, name)) for name in _PERMUTATIONS[op.name])


@rule("transform.structured.pack_transpose")
def _pack_transpose(op: Operation) -> Findings:
    if not integers(op, "inner_perm") and not integers(op, "outer_perm"):
        yield "at least one of inner_perm or outer_perm must be specified"


@rule("transform.structured.pack_greedily")
def _pack_greedily(op: Operation) -> Findings:
    sizes = integers(op, "static_matmul_packed_sizes")
    multiples = integers(op, "matmul_padded_sizes_next_multiple_of")
    if any(map(all, zip(sizes, multiples, strict=False))):
        yield "at most one of the packed_size and the padded_sizes_next_multiple_of can be nonzero for a dimension"


@rule("transform.structured.multitile_sizes", "transform.structured.continuous_tile_sizes", code="result-type")
def _same_results(op: Operation) -> Findings:
    yield require(same_types(op.result_types[1:], op.result_types[:-1]), "expects all results type to be the same")


@rule("transform.structured.pad")
def _pad(op: Operation) -> Findings:
    flags, dimensions = list(integers(op, "nofold_flags")), list(integers(op, "padding_dimensions"))
    if not {0, 1}.issuperset(flags):
        yield wrong_attribute(op, "nofold_flags", f"expects nofold_flags to contain booleans (0/1), found {flags}")
    if min(dimensions, default=0) < 0:
        message = f"expects padding_dimensions to contain positive integers, found {dimensions}"
        yield wrong_attribute(op, "padding_dimensions", message)
    if len(integers(op, "static_pad_to_multiple_of")) not in (0, len(dimensions)):
        yield f"expects as many multiples as padding_dimensions, {len(dimensions)}"
    for transpose in items(op, "transpose_paddings"):
        order = transpose.items if isinstance(transpose, ArrayAttr) else ()
        yield _permutation(op, "transpose_paddings", [item.value for item in order if isinstance(item, IntegerAttr)])


@rule("transform.structured.split")
def _split(op: Operation) -> Findings:
    if (op.attribute("static_chunk_sizes", IntegerAttr).value == DYNAMIC) != (len(op.operands) > 1):
        yield "expects either a dynamic or a static split point to be provided"


@rule("transform.structured.fuse")
def _fuse(op: Operation) -> Findings:
    rank = len(integers(op, "static_tile_sizes"))
    order = [axis for axis in integers(op, "static_tile_interchange") if axis != DYNAMIC]
    if not all(0 <= axis < rank for axis in order):
        yield f"expects interchange values to be in range [0, {rank}), found {order}"
    yield require(len(set(order)) == len(order), f"found duplicate interchange value in {order}")
    yield _loop_per_size(op, "static_tile_sizes", 1 if "use_forall" in op.attributes else None)


@rule("transform.structured.tile_using_for", "transform.structured.vectorize")
def _scalable_sizes(op: Operation) -> Findings:
    is_tiling = op.name.endswith("for")
    sizes, flags = integers(op, "static_sizes" if is_tiling else "static_vector_sizes"), integers(op, "scalable_sizes")
    if len(sizes) != len(flags):
        yield f"expected same number of sizes ({len(sizes)}) and scalable sizes ({len(flags)})"
    if is_tiling:
        yield _loop_per_size(op, "static_sizes")


@rule("transform.structured.tile_using_forall")
def _tile_using_forall(op: Operation) -> Findings:
    ways = {
        name: bool(integers(op, f"static_{name}")) + len(op.operand_group(f"packed_{name}"))
        for name in ("num_threads", "tile_sizes")
    }
    yield from (f"{name} and packed_{name} are mutually exclusive" for name, given in ways.items() if given > 1)
    yield require(any(ways.values()), "either (packed_)num_threads or (packed_)tile_sizes must be specified")

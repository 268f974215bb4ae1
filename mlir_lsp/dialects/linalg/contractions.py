"""Which maps and bodies the matmuls, `linalg.contract` and the other contractions may have."""

from collections import Counter
from functools import lru_cache

from mlir_lsp.dialects.linalg.indexing import pattern_nest
from mlir_lsp.dialects.linalg.named import MATMULS, NAMED
from mlir_lsp.interfaces.effects import effects_of
from mlir_lsp.ir.affine import AffineMap, Dim
from mlir_lsp.ir.operation import Block, Operation, Value

_PRODUCT_AND_SUM = {
    ("arith.mulf", "arith.addf"),
    ("arith.muli", "arith.addi"),
    ("arith.andi", "arith.ori"),
    ("complex.mul", "complex.add"),
}
_BATCH, _M, _N, _K = map(Dim, range(4))
#: What the left and the right input of a batched matmul may be cut down to.
_BATCH_BROADCASTS = (((_K,), (_BATCH, _K), (_M, _K)), ((_K,), (_BATCH, _K), (_K, _N)))


def default_maps(name: str) -> tuple[AffineMap, ...]:
    return pattern_nest(NAMED[name].pattern or "").maps


@lru_cache(maxsize=256)
def why_not_contraction(name: str, maps: tuple[AffineMap, ...]) -> str | None:
    """For ops that state their maps."""
    if len(maps) != 3:
        return f"indexing_maps must have 3 affine maps, but has {len(maps)}"
    if name in MATMULS and (fault := _why_not_matmul(maps) if name == MATMULS[0] else _why_not_batched(name, maps)):
        return fault
    return why_not_projections(maps) or (None if name in MATMULS else _why_not_contract(maps))


def why_not_projections(maps: tuple[AffineMap, ...]) -> str | None:
    for index, map_ in enumerate(maps):
        if not map_.is_projected_permutation():
            return f"indexing_map #{index} is not a projected permutation: its results must be distinct dimensions"
    return None


def _foreign_result(index: int, map_: AffineMap, default: AffineMap) -> str | None:
    if set(map_.results) <= set(default.results):
        return None
    return f"unexpected dim expression in map result: indexing_map #{index} may use only the results of {default}"


def _why_not_matmul(maps: tuple[AffineMap, ...]) -> str | None:
    for index, (map_, default) in enumerate(zip(maps[:2], default_maps(MATMULS[0]), strict=False)):
        if fault := _foreign_result(index, map_, default):
            return fault
        if len(map_.results) < 2 and map_.results != (Dim(2),):
            return f"invalid broadcast requested in indexing_map #{index}, should be (d2)"
    return None


def _why_not_batched(name: str, maps: tuple[AffineMap, ...]) -> str | None:
    defaults = default_maps(name)
    for index, broadcasts in enumerate(_BATCH_BROADCASTS):
        results = maps[index].results
        if fault := _foreign_result(index, maps[index], defaults[index]):
            return fault
        if len(results) > 3:
            return f"no. of result dim expressions exceeds 3 in indexing_map #{index}"
        if len(results) == 3 and results[0] is not _BATCH:
            return f"invalid batch dimension expression: the results of indexing_map #{index} must start with d0"
        if len(results) < 3 and results not in broadcasts:
            choices = ", ".join(f"({', '.join(f'd{dim.position}' for dim in choice)})" for choice in broadcasts)
            return f"invalid broadcast requested: the results of indexing_map #{index} must be one of {choices}"
    found, wanted = maps[2].results, defaults[2].results
    if len(found) != len(wanted):
        return f"expects {len(wanted)} dims, but got ({len(found)}) in the output's map"
    return None if found == wanted else f"invalid output map result dimension: the map must be {defaults[2]}"


def _why_not_contract(maps: tuple[AffineMap, ...]) -> str | None:
    left, right, output = maps
    if not left.dims == right.dims == output.dims:
        return f"iteration spaces of provided affine_maps differ: they have {left.dims}, {right.dims} and {output.dims}"
    read = Counter(left.results + right.results)
    dropped = [loop for loop in range(output.dims) if Dim(loop) not in output.results]
    for loop in dropped:
        if not read[Dim(loop)]:
            return f"iteration space dim at index {loop} not used to access any operand"
        if read[Dim(loop)] == 1:
            return f"iteration space dim at index {loop} is neither a contracting dim nor of parallel iteration type"
    return None if dropped else "'indexing_maps' do not specify a contracting dimension"


def is_multiply_add(block: Block) -> bool:
    """It yields `c + a * b` of its three arguments, casts aside. An op that we cannot read may do just that."""
    if not all(op.is_read and op.definition.known for op in block.ops):
        return True
    if len(block.arguments) != 3 or len(block.ops[-1].operands) != 1:
        return False
    left, right, accumulator = block.arguments
    total = _before_casts(block.ops[-1].operands[0], block).defining_op
    terms = _binary_operands(total, block)
    if total is None or accumulator not in terms:
        return False
    product = terms[terms[0] is accumulator].defining_op
    if product is None or (product.name, total.name) not in _PRODUCT_AND_SUM:
        return False
    return set(_binary_operands(product, block)) == {left, right}


def _binary_operands(op: Operation | None, block: Block) -> list[Value]:
    if op is None or op.parent is not block or len(op.operands) != 2:
        return []
    return [_before_casts(value, block) for value in op.operands]


def _before_casts(value: Value, block: Block) -> Value:
    # Counted, since broken text may define a value by itself.
    for _ in block.ops:
        op = value.defining_op
        if op is None or op.parent is not block or len(op.operands) != 1 or effects_of(op):
            break
        value = op.operands[0]
    return value

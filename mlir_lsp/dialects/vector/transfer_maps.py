"""How `vector.transfer_read` and `vector.transfer_write` line a vector up with a memref or tensor."""

from mlir_lsp.dialects.vector.shapes import Extent, extents, vector_of, vector_type
from mlir_lsp.ir.affine import ZERO, AffineMap, Dim
from mlir_lsp.ir.attributes import TRUE, ArrayAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import I1, RankedType, VectorType


def moved_vector(op: Operation) -> VectorType:
    """The type of the vector that an op loads or stores."""
    return vector_type(op.operand("valueToStore") if is_store(op) else op.result)


def is_store(op: Operation) -> bool:
    return any(group.name == "valueToStore" for group in op.definition.operands)


def transfer_rank(base: RankedType, vector: VectorType) -> int:
    """How many of the vector's dimensions are indexed. The rest are those of the base's own vector elements."""
    return vector.rank - (base.element.rank if isinstance(base.element, VectorType) else 0)


def minor_identity(dims: int, results: int) -> AffineMap:
    """Keeps the last `results` dimensions."""
    return AffineMap(dims, 0, tuple(map(Dim, range(dims - results, dims))))


def default_map(base: RankedType, vector: VectorType) -> AffineMap | None:
    """The permutation map that the custom form may leave out. None when the ranks allow none."""
    rank = transfer_rank(base, vector)
    return minor_identity(base.rank, rank) if 0 <= rank <= base.rank else None


def permutation_map(op: Operation) -> AffineMap:
    return op.attribute("permutation_map", AffineMap)


def base_dimensions(map_: AffineMap) -> list[int | None]:
    """For each indexed dimension of the vector, the base's dimension that it runs along; None if it is broadcast."""
    return [result.position if isinstance(result, Dim) else None for result in map_.results]


def in_bounds(op: Operation) -> list[bool]:
    """For each indexed dimension of the vector, whether it is promised to stay within the base."""
    return [flag is TRUE for flag in op.attribute("in_bounds", ArrayAttr).items]


def mask_type(vector: VectorType, map_: AffineMap) -> VectorType:
    """A mask is in the base's order of dimensions, lacks the broadcast ones, and is never 0-D."""
    pairs = zip(base_dimensions(map_), extents(vector), strict=False)
    along = {dimension: extent for dimension, extent in pairs if dimension is not None}
    return vector_of(I1, [along[dimension] for dimension in sorted(along)] or [Extent(1)])


def map_fault(map_: AffineMap) -> str | None:
    """Why a map cannot be a permutation map, as a clause about its op."""
    picked = [result for result in map_.results if result is not ZERO]
    if not all(isinstance(result, Dim) for result in picked):
        return "requires a projected permutation_map (at most one dim or the zero constant can appear in each result)"
    if len(set(picked)) < len(picked):
        return "requires a permutation_map that is a permutation (found one dim used more than once)"
    return None

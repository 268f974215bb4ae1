"""Making masks, and masking an op."""

from collections.abc import Callable

from mlir_lsp.dialects.vector import contractions, transfer_maps
from mlir_lsp.dialects.vector.shapes import extents, mask_like, vector_of, vector_type
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import IMPLICIT, Operation
from mlir_lsp.ir.problems import At, at_op
from mlir_lsp.ir.types import I1, VectorType, may_be_equal
from mlir_lsp.verify.definition import check_definition, counted, quoted, same_types
from mlir_lsp.verify.rules import Findings, problem, require, rule, wrong_operand


@rule("vector.create_mask", code="arity")
def _create_mask(op: Operation) -> Findings:
    rank, count = vector_type(op.result).rank, len(op.operands)
    if count != max(rank, 1):
        yield require(rank, "must specify exactly one operand for 0-D create_mask")
        yield f"must specify an operand for each result vector dimension: {rank}, not {count}"


@rule("vector.constant_mask")
def _constant_mask(op: Operation) -> Findings:
    if fault := _constant_mask_fault(op.attribute("mask_dim_sizes", DenseArrayAttr).values, vector_type(op.result)):
        yield problem(op, fault, At("attribute", "mask_dim_sizes"))


def _constant_mask_fault(sizes: tuple[int, ...], mask: VectorType) -> str | None:
    if not mask.rank:
        return None if sizes in ((0,), (1,)) else "mask dim sizes must be either [0] or [1] for 0-D vectors"
    if len(sizes) != mask.rank:
        return f"must specify array attr of size equal vector result rank: {mask.rank}, not {len(sizes)}"
    for size, extent in zip(sizes, extents(mask), strict=True):
        if not 0 <= size <= extent.size:
            return f"array attr of size out of bounds of vector result dimension size: {size} vs. {extent}"
        if extent.is_scalable and size not in (0, extent.size):
            return f"only supports 'none set' or 'all set' scalable dimensions: 0 or {extent.size}, not {size}"
    if any(sizes) and not all(sizes):
        return "expected all mask dim sizes to be zeros, as one of them is"
    return None


def _contraction_mask(op: Operation) -> VectorType | None:
    if any(contractions.check_maps(op)):
        return None
    sizes = contractions.loop_extents(op)
    is_whole = len(sizes) == len(contractions.iterator_types(op))
    return vector_of(I1, (sizes[loop] for loop in sorted(sizes))) if is_whole else None


def _transfer_mask(op: Operation) -> VectorType | None:
    vector, map_ = transfer_maps.moved_vector(op), transfer_maps.permutation_map(op)
    is_faulty = transfer_maps.map_fault(map_) or len(map_.results) != vector.rank
    return None if is_faulty else transfer_maps.mask_type(vector, map_)


_MASK_TYPES: dict[str, Callable[[Operation], VectorType | None]] = {
    "vector.contract": _contraction_mask,
    "vector.gather": lambda op: mask_like(vector_type(op.operand("indices"))),
    "vector.multi_reduction": lambda op: mask_like(vector_type(op.operands[0])),
    "vector.outerproduct": lambda op: mask_like(vector_type(op.result)),
    "vector.reduction": lambda op: mask_like(vector_type(op.operands[0])),
    "vector.transfer_read": _transfer_mask,
    "vector.transfer_write": _transfer_mask,
}


def expected_mask_type(op: Operation) -> VectorType | None:
    """The mask that `vector.mask` must give this op. None for an op that is faulty, or not one of ours."""
    mask_type = _MASK_TYPES.get(op.name)
    return mask_type(op) if mask_type and op.is_read and not check_definition(op) else None


@rule("vector.mask")
def _mask(op: Operation) -> Findings:
    if not op.regions or op.body.ops[-1].name != "vector.yield":
        yield "expects a terminator within the mask region"
    *inner, terminator = op.body.ops
    if len(inner) > 1:
        yield problem(op, "expects only one operation to mask", notes=[(at_op(inner[1]), "this is a second one")])
    if inner and not (inner[0].is_read and inner[0].definition.known):
        return
    yielded = list(inner[0].results) if inner and terminator.source is IMPLICIT else terminator.operands
    if len(yielded) != len(op.results):
        counts = f"{counted(len(op.results), 'result')} and {counted(len(yielded), 'value')}"
        message = f"expects number of results to match mask region yielded values, but has {counts}"
        yield problem(op, message, code="signature-mismatch", wanted=tuple(value.type for value in yielded))
    if not inner:
        return
    if not inner[0].has_trait("MaskableOpInterface"):
        yield f"expects a MaskableOpInterface within the mask region, which '{inner[0].name}' is not"
    if any(value.target is None for value in yielded):
        return
    if [value.target for value in yielded] != list(inner[0].results):
        yield f"expects all the results from the masked '{inner[0].name}' to be the values that the terminator yields"
    yield from _check_masked(op, inner[0])


def _check_masked(op: Operation, masked: Operation) -> Findings:
    if not same_types(op.result_types, masked.result_types):
        message = f"expects result type to match maskable operation result type {quoted(masked.result_types)}"
        yield problem(op, message, At("type", op.result.type), "result-type", wanted=masked.result_types)
    expected, (mask, *passthru) = expected_mask_type(masked), op.operand_types
    if expected and not may_be_equal(mask, expected):
        yield wrong_operand(op, 0, f"expects a '{expected}' mask for the maskable operation, but got '{mask}'")
    if passthru and masked.name in _MASK_TYPES and masked.name != "vector.transfer_read":
        yield problem(op, f"doesn't expect a passthru argument for '{masked.name}'", At("operand", 1))
    if passthru and not same_types(passthru, op.result_types):
        yield wrong_operand(op, 1, "expects passthru type to match result type")

"""`vector.contract` and `vector.outerproduct`."""

from mlir_lsp.dialects.shared.enums import enum_case
from mlir_lsp.dialects.vector.reductions import check_kind
from mlir_lsp.dialects.vector.shapes import Extent, check_result, extents, vector_or_scalar, vector_type
from mlir_lsp.dialects.vector.syntax import outer_product_type
from mlir_lsp.ir.affine import AffineMap, Dim
from mlir_lsp.ir.attributes import ArrayAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import IntegerType, VectorType, may_be_equal
from mlir_lsp.verify.rules import Findings, problem, rule, wrong_operand, wrong_result

_AT_MAPS = At("attribute", "indexing_maps")


def indexing_maps(op: Operation) -> list[AffineMap]:
    """Those of lhs, rhs and acc."""
    return [item for item in op.attribute("indexing_maps", ArrayAttr).items if isinstance(item, AffineMap)]


def iterator_types(op: Operation) -> list[str | None]:
    """For each loop, "parallel" or "reduction"."""
    return [enum_case(item, "vector.iterator_type") for item in op.attribute("iterator_types", ArrayAttr).items]


def operand_loops(op: Operation) -> list[list[int]]:
    """For lhs, rhs and acc: the loop that indexes each of its dimensions."""
    return [[dim.position for dim in map_.results if isinstance(dim, Dim)] for map_ in indexing_maps(op)]


def shared_dimensions(op: Operation, iterator: str) -> list[tuple[int, int]]:
    """The dimensions of lhs and rhs that one loop of this kind indexes: contracted if "reduction", else batched."""
    lhs, rhs, _ = operand_loops(op)
    loops = (loop for loop, kind in enumerate(iterator_types(op)) if kind == iterator)
    return [(lhs.index(loop), rhs.index(loop)) for loop in loops if loop in lhs and loop in rhs]


def loop_extents(op: Operation) -> dict[int, Extent]:
    """Of each loop that indexes lhs or rhs."""
    found: dict[int, Extent] = {}
    for loops, operand in zip(operand_loops(op), op.operands[:2], strict=False):
        found.update(zip(loops, extents(vector_type(operand)), strict=True))
    return found


def check_maps(op: Operation) -> Findings:
    """Once this holds, the functions above may be used."""
    maps, loops = indexing_maps(op), len(iterator_types(op))
    if len(maps) != 3:
        yield problem(op, f"expected an indexing map for each vector operand: 3, not {len(maps)}", _AT_MAPS)
    for index, (map_, type_) in enumerate(zip(maps, op.operand_types, strict=True)):
        rank = type_.rank if isinstance(type_, VectorType) else 0
        for is_wrong, wanted in (
            (map_.symbols, "have no symbols"),
            (map_.dims != loops, f"have {loops} number of inputs, one for each iterator"),
            (len(map_.results) != rank, f"have {rank} number of outputs, one for each dimension of '{type_}'"),
            (not map_.is_projected_permutation(), "be a projected permutation of its inputs"),
        ):
            if is_wrong:
                yield problem(op, f"expected indexing map {index} to {wanted}", _AT_MAPS)


@rule("vector.contract")
def _contract(op: Operation) -> Findings:
    lhs, rhs = map(vector_type, op.operands[:2])
    if isinstance(lhs.element, IntegerType) and lhs.element.signedness:
        yield problem(op, f"only supports signless integer types, but got '{lhs.element}'", At("operand", 0))
    yield from check_maps(op)
    if not shared_dimensions(op, "reduction"):
        yield "expected at least one contracting dimension pair: a reduction loop that indexes both lhs and rhs"
    for noun, iterator in (("contracting", "reduction"), ("batch", "parallel")):
        for left, right in shared_dimensions(op, iterator):
            if lhs.shape[left] != rhs.shape[right]:
                sizes = f"lhs dimension {left} is {lhs.shape[left]}, but rhs dimension {right} is {rhs.shape[right]}"
                yield problem(op, f"invalid {noun} dimension map: {sizes}", At("operand", 1))
    yield from _check_output(op)
    yield check_kind(op, "contraction")


def _check_output(op: Operation) -> Findings:
    sizes, loops, result = loop_extents(op), operand_loops(op)[2], op.result.type
    if len(sizes) < len(iterator_types(op)):
        yield problem(op, "expected all dimensions to be either a LHS or a RHS dimension", _AT_MAPS)
    is_scalar = len(sizes) == len(shared_dimensions(op, "reduction"))
    if any(isinstance(type_, VectorType) == is_scalar for type_ in (result, op.operands[2].type)):
        wanted = "a scalar, as every loop is contracted" if is_scalar else "a vector, as some loop is not contracted"
        yield problem(op, f"invalid accumulator/result vector shape: expected {wanted}", At("type", result))
    if not isinstance(result, VectorType):
        return
    # Which of the result's dimensions are scalable is not checked.
    expected = VectorType(result.element, tuple(sizes[loop].size for loop in loops), result.scalable)
    if not (may_be_equal(result, expected) and may_be_equal(op.operands[2].type, expected)):
        offered = vector_or_scalar(result.element, (sizes[loop] for loop in loops))
        yield wrong_result(op, f"invalid accumulator/result vector shape, expected: '{offered}'", offered)


@rule("vector.outerproduct")
def _outer_product(op: Operation) -> Findings:
    lhs, rhs, result = vector_type(op.operands[0]), op.operands[1].type, vector_type(op.result)
    for index, factor in enumerate((lhs, rhs)):
        if isinstance(factor, VectorType) and factor.rank != 1:
            yield wrong_operand(op, index, f"expected 1-d vector for operand #{index + 1}, but got '{factor}'")
    expected = outer_product_type(lhs, rhs)
    if result.shape != expected.shape:
        yield check_result(op, expected, f"expected {expected.rank}-d vector result with its operands' sizes,")
    if isinstance(rhs, VectorType) and lhs.scalable and not rhs.scalable:
        yield problem(op, "expected either both or only #2 operand dim to be scalable", At("operand", 1))
    if len(op.operands) > 2 and not may_be_equal(op.operands[2].type, result):
        yield problem(op, f"expected operand #3 of same type as result type '{result}'", At("operand", 2))
    yield check_kind(op, "outerproduct")

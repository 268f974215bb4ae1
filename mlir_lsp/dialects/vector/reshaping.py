"""Ops that give the same elements another shape or type."""

from mlir_lsp.dialects.shared.accessors import memref_type
from mlir_lsp.dialects.vector.shapes import Extent, extents, vector_of, vector_type
from mlir_lsp.dialects.vector.widths import row_bits
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.layouts import canonical_strided
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import MemRefType, Shape, VectorType, element_or_self, may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, rule, wrong_result


@rule("vector.broadcast", code="type-relation")
def _broadcast(op: Operation) -> Findings:
    source, result = op.operands[0].type, vector_type(op.result)
    if not isinstance(source, VectorType):
        if not may_be_equal(source, result.element):
            yield f"source type is not a vector or '{result.element}'"
        return
    if source.rank > result.rank:
        yield f"source rank higher than destination rank ({source.rank} vs. {result.rank})"
    for have, want in zip(extents(source), extents(result)[result.rank - source.rank :], strict=True):
        if have not in (want, Extent(1)):
            message = f"dimension mismatch ({have} vs. {want}): only a fixed size of 1 can be stretched"
            yield problem(op, message, At("type", result), "type-relation")


@rule("vector.shape_cast")
def _shape_cast(op: Operation) -> Findings:
    source, result = vector_type(op.operands[0]), vector_type(op.result)
    if not may_be_equal(source.element, result.element):
        message = f"has different source and result element types: '{source.element}' and '{result.element}'"
        yield wrong_result(op, message, result.with_element(source.element))
    for noun, before, after in (
        ("elements", source.count, result.count),
        ("scalable dims", len(source.scalable), len(result.scalable)),
    ):
        if before != after:
            message = f"has different number of {noun} at source ({before}) and result ({after})"
            yield problem(op, message, At("type", result), "type-relation")


@context_rule("vector.bitcast")
def _bitcast(op: Operation, context: Context) -> Findings:
    source, result = vector_type(op.operands[0]), vector_type(op.result)
    for index, (have, want) in enumerate(zip(source.shape[:-1], result.shape, strict=False)):
        if have != want:
            message = f"dimension size mismatch at: {index} ({have} vs. {want}): only the last size may change"
            yield problem(op, message, At("type", result), "type-relation")
    before, after = row_bits(source, context), row_bits(result, context)
    if before is not None and after is not None and before != after:
        noun = "minor 1-D vectors" if source.rank else "0-D vector element types"
        message = f"source/result bitwidth of the {noun} must be equal, but got {before} and {after}"
        yield problem(op, message, At("type", result), "type-relation")


@rule("vector.transpose")
def _transpose(op: Operation) -> Findings:
    source, result = vector_type(op.operands[0]), vector_type(op.result)
    order, at = op.attribute("permutation", DenseArrayAttr).values, At("attribute", "permutation")
    if len(order) != source.rank:
        yield problem(op, f"transposition length mismatch: {len(order)}, but the vector has rank {source.rank}", at)
    for place, index in enumerate(order):
        if not 0 <= index < source.rank:
            yield problem(op, f"transposition index out of range: {index}", at)
        if index in order[:place]:
            yield problem(op, f"duplicate position index: {index}", at)
    expected = vector_of(source.element, map(extents(source).__getitem__, order))
    # Which of the result's dimensions are scalable is not checked.
    if result.shape != expected.shape:
        noun = "vector result rank" if result.rank != expected.rank else "dimension size"
        yield wrong_result(op, f"{noun} mismatch: expected '{expected}', but got '{result}'", expected)


@rule("vector.type_cast", code="type-relation")
def _type_cast(op: Operation) -> Findings:
    source = memref_type(op.operands[0])
    result = memref_type(op.result)
    for noun, memref in (("operand", canonical_strided(source)), ("result", result)):
        if memref.layout is not None:
            message = f"expects {noun} to be a memref with identity layout"
            yield problem(op, message, At("type", memref), "type-relation")
    spaces = source.space, result.space
    if spaces[0] is not spaces[1] and not (spaces[0] and spaces[1] and may_be_equal(spaces[0], spaces[1])):
        yield "expects result in same memory space"
    if not may_be_equal(element_or_self(source.element), element_or_self(result.element)):
        yield f"expects result and operand with same underlying scalar type: '{source}' vs. '{result}'"
    if _whole_shape(source) != _whole_shape(result):
        yield f"expects concatenated result and operand shapes to be equal: '{source}' vs. '{result}'"


def _whole_shape(memref: MemRefType) -> Shape:
    return memref.shape + (memref.element.shape if isinstance(memref.element, VectorType) else ())

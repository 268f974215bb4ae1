"""Ops that combine a vector's elements."""

from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.vector.shapes import at_operand, extents, vector_of, vector_or_scalar, vector_type
from mlir_lsp.ir.attributes import DenseArrayAttr, IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.types import FloatType, IndexType, IntegerType, ShapedType, element_or_self, may_be_equal
from mlir_lsp.verify.rules import Findings, problem, rule, wrong_result

FLOAT_KINDS = frozenset({"minnumf", "maxnumf", "minimumf", "maximumf"})
INTEGER_KINDS = frozenset({"minui", "minsi", "maxui", "maxsi", "and", "or", "xor"})


def combining_kind(op: Operation) -> str:
    return case_of(op, "kind", "add")


def check_kind(op: Operation, noun: str) -> Problem | None:
    """The op's way of combining must suit its result's elements."""
    kind, element = combining_kind(op), element_or_self(op.result.type)
    if isinstance(element, FloatType) and kind not in INTEGER_KINDS:
        return None
    if isinstance(element, IntegerType | IndexType) and kind not in FLOAT_KINDS:
        return None
    return problem(op, f"unsupported {noun} type '{element}' for kind '{kind}'", At("attribute", "kind"))


@rule("vector.reduction")
def _reduction(op: Operation) -> Findings:
    source = vector_type(op.operands[0])
    if source.rank > 1:
        yield problem(op, f"unsupported reduction rank: {source.rank}; use 'vector.multi_reduction'", At("operand", 0))
    if isinstance(op.result.type, ShapedType):
        yield wrong_result(op, f"unsupported reduction type '{op.result.type}': it gives a scalar", source.element)
    if len(op.operands) > 1 and not may_be_equal(op.operands[1].type, op.result.type):
        yield problem(op, "failed to verify that dest and acc have the same type", At("operand", 1), "type-relation")
    yield check_kind(op, "reduction")


@rule("vector.multi_reduction")
def _multi_reduction(op: Operation) -> Findings:
    source, reduced = vector_type(op.operands[0]), op.attribute("reduction_dims", DenseArrayAttr).values
    kept = (extent for index, extent in enumerate(extents(source)) if index not in reduced)
    expected = vector_or_scalar(source.element, kept)
    if may_be_equal(expected, op.result.type):
        return
    message = f"destination type '{op.result.type}' is incompatible with source type '{source}': expected '{expected}'"
    yield wrong_result(op, message, expected)


@rule("vector.scan")
def _scan(op: Operation) -> Findings:
    source, initial = map(vector_type, op.operands)
    along, at = op.attribute("reduction_dim", IntegerAttr).value, at_operand(op, "initial_value")
    if along >= source.rank:
        message = f"reduction dimension {along} has to be less than {source.rank}"
        yield problem(op, message, At("attribute", "reduction_dim"))
    if initial.rank != source.rank - 1:
        yield problem(op, f"initial value rank {initial.rank} has to be equal to {source.rank - 1}", at)
    expected = vector_of(initial.element, (extent for index, extent in enumerate(extents(source)) if index != along))
    if initial.shape != expected.shape:
        yield problem(op, f"incompatible input/initial value shapes: expected '{expected}', but got '{initial}'", at)
    yield check_kind(op, "reduction")

"""`!tosa.shape`, and the ops that compute one."""

from mlir_lsp.dialects.shared.sizes import agree, total
from mlir_lsp.dialects.tosa.tensors import constant, length, shape, valid_axis
from mlir_lsp.ir.attributes import DenseElementsAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem, at_value
from mlir_lsp.ir.types import DialectType
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, rule, wrong_result


@hooks.verifier("!tosa.shape")
def _type(type_: DialectType) -> str | None:
    return f"invalid rank (must be >= 0): {type_.get('rank')}" if type_.get("rank") < 0 else None


# Every tosa op has the trait that asks for this. Naming those with a shape operand keeps the rest cheap to recheck.
@context_rule("tosa.pad", "tosa.reshape", "tosa.resize", "tosa.slice", "tosa.tile", "TosaShapeOperator")
def _resolvable(op: Operation, context: Context) -> Findings:
    for position, value in enumerate(op.operands):
        owner = context.owner(value) if length(value) is not None else None
        if isinstance(owner, Operation) and (owner.has_trait("TosaShapeOperator") or not owner.definition.known):
            continue
        if owner is not None:
            message = "shape operand is not compile time resolvable: it must come from an op such as tosa.const_shape"
            yield problem(op, message, At("operand", position), notes=[(at_value(value), "defined here")])


def _result_length(op: Operation, wanted: int | None, reason: str) -> Problem | None:
    if agree(length(op.result), wanted):
        return None
    right = DialectType("tosa.shape", (("rank", wanted),))
    return wrong_result(op, f"expect the result shape's rank to be {wanted}, {reason}, got {length(op.result)}", right)


@rule("TosaShapeOperatorWithSameRanks", code="type-relation")
def _same_lengths(op: Operation) -> Findings:
    if not agree(length(op.operands[0]), length(op.operands[-1])):
        yield f"operands don't have matching ranks: {length(op.operands[0])} and {length(op.operands[-1])}"
    yield _result_length(op, length(op.operands[0]), "that of the operands")


@rule("tosa.const_shape")
def _const_shape(op: Operation) -> Findings:
    if values := op.optional_attribute("values", DenseElementsAttr):
        if values.type.rank != 1:
            yield problem(op, "expect elements in attribute values with rank 1", At("attribute", "values"))
        if (values.type.count, length(op.result)) != (1, 0):
            yield _result_length(op, values.type.count, "the number of elements in attribute values")


@rule("tosa.dim")
def _dim(op: Operation) -> Findings:
    yield _result_length(op, 1, "for one size")
    if shape(op.operands[0]):
        yield valid_axis(op, op.operands[0])


@rule("tosa.concat_shape")
def _concat_shape(op: Operation) -> Findings:
    yield _result_length(op, total(map(length, op.operands)), "the sum of the input shape ranks")


@context_rule("tosa.slice_shape")
def _slice_shape(op: Operation, context: Context) -> Findings:
    start, size = (next(iter(constant(context, value) or ()), None) for value in op.operands[1:])
    if start is not None and start < 0:
        yield problem(op, f"expected non-negative start index, got {start}", At("operand", 1))
    if size is None:
        return
    if size <= 0:
        yield problem(op, f"expected positive size, got {size}", At("operand", 2))
    yield _result_length(op, size, "the size")
    if start is not None and (rank := length(op.operands[0])) is not None and start + size > rank:
        yield f"expected start + size to be less than or equal to input shape rank ({rank}), got {start + size}"

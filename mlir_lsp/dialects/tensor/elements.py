"""Rules for the ops that make tensors, and that move their elements."""

from itertools import pairwise

from mlir_lsp.dialects.shared.index_lists import static_entries
from mlir_lsp.dialects.shared.sizes import add_indices_rule, check_dynamic_sizes
from mlir_lsp.dialects.tensor.result_types import gathered_type, padded_type, tensor, with_shape
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem, at_op, at_value
from mlir_lsp.ir.types import INDEX, TensorType, may_be_equal
from mlir_lsp.verify.rules import Findings, problem, rule, wrong_operand, wrong_result


@rule("tensor.empty", "tensor.generate", "tensor.splat")
def _sized(op: Operation) -> Findings:
    yield check_dynamic_sizes(op, len(op.operands) - (op.name == "tensor.splat"))


add_indices_rule(0, "tensor.extract")
add_indices_rule(1, "tensor.insert")


@rule("tensor.pad", code="arity")
def _pad(op: Operation) -> Findings:
    source, result = tensor(op.operands[0].type), tensor(op.result.type)
    low, high = static_entries(op, "static_low"), static_entries(op, "static_high")
    if len(low) != source.rank or len(high) != source.rank:
        yield f"expected {source.rank} low and high padding values for '{source}', but got {len(low)} and {len(high)}"
    shape = padded_type(source, low, high).shape
    if len(shape) == result.rank and all(size in (None, got) for size, got in zip(shape, result.shape, strict=True)):
        return
    if any(size is not None and size < 0 for size in shape):
        yield problem(op, f"negative padding takes away more than '{source}' has")
    wanted = with_shape(result, shape)
    yield wrong_result(op, f"specified type '{result}' does not match the inferred type '{wanted}'", wanted)


@rule("tensor.generate", "tensor.pad")
def _element_body(op: Operation) -> Findings:
    """The body gives the element at the indices that it takes."""
    result, arguments, last = tensor(op.result.type), op.body.arguments, op.body.ops[-1]
    here = [(At(), f"in this '{op.name}'")]
    if len(arguments) != result.rank:
        message = f"must have one body argument per dimension of '{result}', but has {len(arguments)}"
        yield problem(op, message, code="arity")
    for argument in arguments:
        if not may_be_equal(argument.type, INDEX):
            message = f"all body arguments must be index, but {argument.name} has type '{argument.type}'"
            yield problem(op, message, at_value(argument), "signature-mismatch", here)
    if last.name == "tensor.yield" and not may_be_equal(last.operands[0].type, result.element):
        message = f"expected yield type '{last.operands[0].type}' to match the element type of '{result}'"
        yield problem(op, message, at_op(last), "signature-mismatch", here)


def _check_dimensions(op: Operation, name: str, whole: TensorType, indices: TensorType) -> Problem | None:
    dimensions = op.attribute(name, DenseArrayAttr).values
    if not dimensions:
        message = "must be non-empty"
    elif len(dimensions) > whole.rank:
        message = f"overflow the rank of '{whole}'"
    elif indices.shape[-1:] != (len(dimensions),):
        message = f"length ({len(dimensions)}) must match the size of last dimension of indices '{indices}'"
    elif min(dimensions) < 0:
        message = "value must be non-negative"
    elif max(dimensions) >= whole.rank:
        message = f"value must be smaller than the rank of '{whole}'"
    elif any(a >= b for a, b in pairwise(dimensions)):
        message = "values must be strictly increasing"
    else:
        return None
    return problem(op, f"{name} {message}", At("text", name), "attribute-constraint")


@rule("tensor.gather", "tensor.scatter")
def _gather_or_scatter(op: Operation) -> Findings:
    is_gather = op.name == "tensor.gather"
    name, part = ("gather_dims", op.result.type) if is_gather else ("scatter_dims", op.operands[0].type)
    whole, indices = map(tensor, op.operand_types[-2:])
    yield _check_dimensions(op, name, whole, indices)
    if not is_gather and "unique" not in op.attributes:
        yield problem(op, "requires 'unique' attribute to be set", code="missing-attribute")
    dimensions = op.attribute(name, DenseArrayAttr).values
    full, reduced = (gathered_type(whole, indices, dimensions, reduced) for reduced in (False, True))
    if not may_be_equal(part, full) and not may_be_equal(part, reduced):
        message = f"type mismatch: expected '{full}' or its rank-reduced variant '{reduced}' (got: '{part}')"
        if is_gather:
            yield wrong_result(op, f"result {message}", reduced if tensor(part).rank == reduced.rank else full)
        yield wrong_operand(op, 0, f"source {message}")

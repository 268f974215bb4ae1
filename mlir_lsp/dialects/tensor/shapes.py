"""Rules for casts, reshapes, slices and concatenation."""

from mlir_lsp.dialects.shared import reshapes, slices
from mlir_lsp.dialects.shared.accessors import lacks
from mlir_lsp.dialects.shared.sizes import shapes_agree
from mlir_lsp.dialects.tensor.result_types import collapsed_type, concatenated_type, tensor, with_shape
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import TensorType, bit_width, element_or_self, may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, rule, wrong_attribute, wrong_operand, wrong_result
from mlir_lsp.verify.traits import compatible_shapes


@rule("tensor.cast", "tensor.bitcast")
def _cast(op: Operation) -> Findings:
    source, result = op.operands[0].type, op.result.type
    elements = element_or_self(source), element_or_self(result)
    if op.name == "tensor.cast" and not may_be_equal(*elements):
        reason = "their element types differ"
    elif len(set(map(bit_width, elements)) - {None}) > 1:
        reason = "their elements differ in width"
    elif not compatible_shapes((source, result)):
        reason = "their ranks or static sizes differ"
    else:
        return
    yield wrong_result(op, f"operand type '{source}' and result type '{result}' are cast incompatible: {reason}")


@rule("tensor.concat")
def _concat(op: Operation) -> Findings:
    inputs, result = list(map(tensor, op.operand_types)), tensor(op.result.type)
    dimension = op.attribute("dim", IntegerAttr).value
    if not inputs:
        yield problem(op, "requires at least one input", code="arity")
    for position, input_ in enumerate(inputs):
        if input_.rank != result.rank or not may_be_equal(input_.element, result.element):
            what = "rank" if input_.rank != result.rank else "element type"
            message = f"{what} of concatenated inputs must match the result's, but got '{input_}' and '{result}'"
            yield problem(op, message, At("operand", position), "type-relation")
    if dimension < 0 and dimension % 2**61 < result.rank:
        # MLIR crashes on a negative dim, but for these few, whose offset in bytes wraps around to a real one.
        return
    if not 0 <= dimension < result.rank:
        message = f"concatenation dim must be at least 0 and less than the tensor rank ({result.rank})"
        yield wrong_attribute(op, "dim", f"{message}, but is {dimension}")
    shape = concatenated_type(inputs, dimension).shape
    for position, input_ in enumerate(inputs):
        for other, size in enumerate(input_.shape):
            if other != dimension and size not in (None, shape[other]):
                message = f"static concatenation size mismatch along non-concatenated dimension {other}"
                yield problem(op, f"{message}: {size} and {shape[other]}", At("operand", position), "type-relation")
    if not shapes_agree(shape, result.shape):
        wanted = with_shape(result, shape)
        yield wrong_result(op, f"result type '{result}' does not match inferred shape '{wanted}'", wanted)


@rule("tensor.reshape")
def _reshape(op: Operation) -> Findings:
    source, result = op.operands[0].type, op.result.type
    if isinstance(source, TensorType) and isinstance(result, TensorType):
        counts = source.count, result.count
        if None not in counts and counts[0] != counts[1]:
            message = "source and destination tensor should have the same number of elements"
            yield wrong_result(op, f"{message}, but have {counts[0]} and {counts[1]}")
    yield from reshapes.check_reshape(op)


@rule("tensor.expand_shape", "tensor.collapse_shape")
def _regrouping(op: Operation) -> Findings:
    for role, type_ in (("operand", op.operands[0].type), ("result", op.result.type)):
        if not isinstance(type_, TensorType):
            message = f"{role} #0 must be a ranked tensor, but got '{type_}'"
            yield problem(op, message, At("type", type_), f"{role}-type")
    is_collapse = op.name == "tensor.collapse_shape"
    if not is_collapse:
        yield reshapes.check_output_shape(op)
    source, result, groups = tensor(op.operands[0].type), tensor(op.result.type), reshapes.reassociation(op)
    collapsed, expanded = (result, source) if is_collapse else (source, result)
    if is_collapse and not all(groups):
        yield problem(op, "reassociation indices must not be empty", At("attribute", "reassociation"))
    yield from reshapes.check_groups(op, groups, collapsed, expanded)
    shape = collapsed_type(source, groups).shape if is_collapse else result.shape
    mismatch = reshapes.size_mismatch(groups, collapsed, expanded)
    if not mismatch and may_be_equal(source.element, result.element):
        return
    wanted = TensorType(source.element, shape, result.encoding)
    if mismatch:
        yield wrong_result(op, mismatch, wanted if is_collapse else None)
    adjective = "collapsed" if is_collapse else "expanded"
    yield wrong_result(op, f"expected {adjective} type to be '{wanted}', but got '{result}'", wanted)


@rule("tensor.extract_slice")
def _extract_slice(op: Operation) -> Findings:
    source, result = tensor(op.operands[0].type), tensor(op.result.type)
    yield from slices.check_lists(op, source.rank)
    part = slices.static_slice(op)
    full = with_shape(source, part.sizes)
    if mismatch := slices.reduction_mismatch(full, result):
        keeps_shape = slices.dropped_dimensions(full.shape, result.shape) is not None
        yield wrong_result(op, f"expected result {mismatch}", with_shape(source, result.shape) if keeps_shape else full)
    yield from slices.check_bounds(op, 0, part)


@rule("tensor.insert_slice", "tensor.parallel_insert_slice")
def _insert_slice(op: Operation) -> Findings:
    source, destination = tensor(op.operands[0].type), tensor(op.operands[1].type)
    yield from slices.check_lists(op, destination.rank)
    part = slices.static_slice(op)
    if mismatch := slices.reduction_mismatch(with_shape(destination, part.sizes), source):
        yield wrong_operand(op, 0, f"expected source {mismatch}")
    yield from slices.check_bounds(op, 1, part)


@context_rule("tensor.parallel_insert_slice", code="wrong-parent")
def _in_parallel(op: Operation, context: Context) -> Findings:
    if (parent := context.parent()) and lacks(parent, "InParallelOpInterface"):
        yield f"expected InParallelOpInterface parent such as 'scf.forall.in_parallel', got '{parent.name}'"

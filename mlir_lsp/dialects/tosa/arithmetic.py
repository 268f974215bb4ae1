"""Ops that compute: elementwise ones, reductions, products and transforms."""

import math

from mlir_lsp.dialects.quant.types import is_per_tensor, is_quantized, storage_type
from mlir_lsp.dialects.shared.accessors import number
from mlir_lsp.dialects.shared.sizes import agree
from mlir_lsp.dialects.tosa.tensors import (
    constant,
    element,
    inferred_result,
    integer_width,
    result_shape,
    same_element,
    same_rank,
    shape,
    sizes,
    stored,
    valid_axis,
)
from mlir_lsp.ir.attributes import TRUE, FloatAttr, IntegerAttr, type_of
from mlir_lsp.ir.floats import float_value
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import INDEX, RankedType, TensorType, may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, rule, wrong_attribute, wrong_operand, wrong_result
from mlir_lsp.verify.traits import compatible_shapes

_REDUCTIONS = [f"tosa.reduce_{name}" for name in ("all", "any", "max", "min", "product", "sum")]


@rule("tosa.const", code="type-relation")
def _const(op: Operation) -> Findings:
    held, result = type_of(op.attributes["values"]), element(op.result)
    if isinstance(held, RankedType):
        if not isinstance(held, TensorType):
            yield f"expected tensors for attr/result type, got '{held}'"
        if held.element is not storage_type(result) and not may_be_equal(held.element, result):
            yield f"expected same attr/result element types, got '{held.element}' and '{result}'"


@rule(*_REDUCTIONS)
def _reduction(op: Operation) -> Findings:
    yield valid_axis(op, op.operands[0]) or same_rank(op) or valid_axis(op, op.result)
    given, axis = shape(op.operands[0]), number(op, "axis")
    yield inferred_result(op, (*given[:axis], 1, *given[axis + 1 :]) if given else None)
    if (result := shape(op.result)) and not agree(result[axis], 1):
        yield wrong_result(op, f"expect reduced dimension size to be 1, got {result[axis]}")


@rule("tosa.argmax")
def _argmax(op: Operation) -> Findings:
    if integer_width(element(op.result)) is None and element(op.result) is not INDEX:
        yield wrong_result(op, f"result tensor is not of integer type: '{op.result.type}'")
    if given := shape(op.operands[0]):
        yield valid_axis(op, op.operands[0])
        axis = number(op, "axis")
        yield result_shape(op, given[:axis] + given[axis + 1 :])


@rule("tosa.clamp", code="attribute-constraint")
def _clamp(op: Operation) -> Findings:
    held, bounds = stored(op.operands[0]), []
    for name in ("min_val", "max_val"):
        bound = op.attributes[name]
        if not isinstance(bound, IntegerAttr | FloatAttr):
            return
        if bound.type is not held and not is_quantized(held):
            message = "min/max attributes types are incompatible with input/output element types"
            yield wrong_attribute(op, name, f"{message}: {name} must be '{held}'")
        bounds.append(float_value(bound) if isinstance(bound, FloatAttr) else bound.value)
        if isinstance(bound, FloatAttr) and math.isnan(bounds[-1]):
            yield wrong_attribute(op, name, "min/max attributes should not be 'NaN'")
    if bounds[0] > bounds[1]:
        yield f"expected min_val <= max_val, got min_val={bounds[0]}, max_val={bounds[1]}"


@rule("tosa.mul", code="type-relation")
def _mul(op: Operation) -> Findings:
    a, b = op.operands[:2]
    result = element(op.result)
    if (result_width := integer_width(result)) is None:
        if not (may_be_equal(element(a), result) and may_be_equal(element(b), result)):
            yield "requires the same element type for all operands and results"
    elif (width := integer_width(element(a))) is None or element(a) is not element(b):
        yield f"requires the same element type for all operands, an integer: got '{element(a)}' and '{element(b)}'"
    elif width > result_width:
        yield wrong_result(op, f"invalid data type size: the result's '{result}' is narrower than '{element(a)}'")
    left, right, stated = shape(a), shape(b), shape(op.result)
    if left is not None and right is not None:
        if len(left) != len(right):
            yield f"a and b operands don't have matching ranks, got {len(left)} and {len(right)}"
        if not all(agree(x, y) or 1 in (x, y) for x, y in zip(left, right, strict=True)):
            yield f"a and b operands don't have broadcast-compatible shapes, got '{a.type}' and '{b.type}'"
    for name, given in (("a", left), ("b", right)):
        if given is not None and stated is not None and len(given) != len(stated):
            yield wrong_result(op, f"result type has different rank than {name}, got {len(stated)} vs {len(given)}")


@context_rule("tosa.mul")
def _mul_shift(op: Operation, context: Context) -> Findings:
    if integer_width(element(op.result)) is None and (shift := constant(context, op.operands[2])) and shift[0]:
        yield problem(op, f"require shift to be 0 for float type, got {shift[0]}", At("operand", 2))


@rule("tosa.negate")
def _negate(op: Operation) -> Findings:
    yield same_element(op, op.operands[0])
    if not compatible_shapes((op.operands[0].type, op.result.type)):
        yield wrong_result(op, "requires the same shape for input1 and output", op.operands[0].type)


@rule("tosa.select")
def _select(op: Operation) -> Findings:
    yield same_element(op, op.operands[1]) or same_element(op, op.operands[2])


@rule("tosa.table")
def _table(op: Operation) -> Findings:
    yield same_rank(op)
    for axis, (given, stated) in enumerate(zip(shape(op.operands[0]) or (), shape(op.result) or (), strict=False)):
        if stated not in (None, given):
            yield wrong_result(op, f"dim(result, {axis}) = {stated} doesn't match dim(input, {axis}) = {given or '?'}")


@rule("tosa.matmul", code="type-relation")
def _matmul(op: Operation) -> Findings:
    a, b = op.operands[:2]
    if is_per_tensor(element(a)) != is_per_tensor(element(b)):
        yield f"expect operands to be both quantized or both not quantized, got '{element(a)}' and '{element(b)}'"
    if is_per_tensor(element(a)) and integer_width(stored(a)) != integer_width(stored(b)):
        yield f"expect quantized operands to have same widths, got '{stored(a)}' and '{stored(b)}'"


@rule("tosa.rescale", code="operand-type")
def _rescale(op: Operation) -> Findings:
    width, multiplier = 32 if op.attributes["scale32"] is TRUE else 16, element(op.operand("multiplier"))
    if integer_width(multiplier) != width:
        message = f"expect i{width} element type for multiplier for scale32={op.attributes['scale32']}"
        yield wrong_operand(op, 1, f"{message}, got '{multiplier}'")
    given, per_channel = shape(op.operands[0]), op.attributes["per_channel"] is TRUE
    if given is None:
        return
    if per_channel and not given:
        yield "requires input to be at least rank 1 when per_channel is true"
    channels = given[-1] if per_channel else 1
    for position, name in ((1, "multiplier"), (2, "shift")):
        if not agree(got := sizes(op.operands[position], 1)[0], channels):
            yield wrong_operand(op, position, f"expect shape of {{ {channels} }} for {name} input, got {{ {got} }}")


@rule("tosa.fft2d", "tosa.rfft2d", code="operand-type")
def _powers_of_two(op: Operation) -> Findings:
    for axis, name in ((1, "height"), (2, "width")):
        stated = [sizes(value, 3)[axis] for value in op.operands]
        if all(stated) and (size := stated[0]) and size.bit_count() != 1:
            yield wrong_operand(op, 0, f"expected {name} to be a power of two, got {size}")


@rule("tosa.rfft2d", code="result-type")
def _real_transform(op: Operation) -> Findings:
    if not compatible_shapes(op.result_types):
        yield f"expected output shapes to match, got '{op.results[0].type}' and '{op.results[1].type}'"
    (*given, width), (*stated, stated_width) = sizes(op.operands[0], 3), sizes(op.result, 3)
    if not all(map(agree, given, stated)):
        yield f"expected batch and height dimensions of input/output to match, got '{op.result.type}'"
    if width is not None and not agree(stated_width, width // 2 + 1):
        yield f"expected output width to be equal to input_width / 2 + 1 = {width // 2 + 1}, got {stated_width}"

"""Ops that slide over an image: convolutions, pooling and resizing."""

from mlir_lsp.dialects.shared.accessors import integers
from mlir_lsp.dialects.tosa.tensors import (
    accumulator,
    at_least,
    constant,
    integer_width,
    result_size,
    same_element,
    shape,
    sizes,
    stored,
)
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import FloatType
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, rule

#: The names of each convolution's spatial dimensions, and where the first of them is in the weight.
_CONVOLUTIONS = {
    "tosa.conv2d": (("height", "width"), 1),
    "tosa.conv3d": (("depth", "height", "width"), 1),
    "tosa.depthwise_conv2d": (("height", "width"), 0),
}
_IMAGE = ("height", "width")
_ACCUMULATORS: dict[str, tuple[str, ...]] = {"i8": ("i32",), "i16": ("i48",), "f8E5M2": ("f16",), "f8E4M3": ("f16",)}
_SMALL_FLOATS = frozenset({"f8E5M2", "f8E4M3FN"})


def _steps(op: Operation, axis: int, name: str, distance: int, step: int, formula: str) -> Findings:
    """The result has an element for each `step` over `distance`, and one more."""
    if distance % step:
        yield f"expected {formula}, got {distance} / {step}"
    yield result_size(op, axis, distance // step + 1, f"calculated output {name} did not match expected")


@rule(*_CONVOLUTIONS, "tosa.transpose_conv2d", code="type-relation")
def _convolution_types(op: Operation) -> Findings:
    image, weight, bias, result = map(stored, (*op.operands[:3], op.result))
    if isinstance(bias, FloatType) and isinstance(result, FloatType) and bias is not result:
        yield f"expect both bias and result to have same element type, got '{bias}' and '{result}'"
    if image is not weight and not _SMALL_FLOATS.isdisjoint((str(image), str(weight))):
        yield f"expect both input and weight to have same element type, got '{image}' and '{weight}'"
    if isinstance(image, FloatType) != isinstance(weight, FloatType):
        yield f"expect both input and weight to be float or not together, got '{image}' and '{weight}'"
    yield from accumulator(op, _ACCUMULATORS)
    yield at_least(op, "stride", 1)
    (biases,), channels = sizes(op.operands[2], 1), sizes(op.result, 1)[-1]
    if channels is not None and biases not in (None, 1, channels):
        message = f"bias channels expected to be equal to output channels ({channels}) or 1, got {biases}"
        yield problem(op, message, At("operand", 2), "type-relation")


@rule(*_CONVOLUTIONS)
def _convolution(op: Operation) -> Findings:
    yield at_least(op, "pad", 0)
    yield at_least(op, "dilation", 1)
    image, weight = shape(op.operands[0]), shape(op.operands[1])
    if not (image and weight and shape(op.result)):
        return
    names, first = _CONVOLUTIONS[op.name]
    pad, stride, dilation = (integers(op, name) for name in ("pad", "stride", "dilation"))
    for index, name in enumerate(names):
        size, kernel = image[index + 1], weight[index + first]
        if size is not None and kernel is not None:
            distance = size - 1 + sum(pad[2 * index : 2 * index + 2]) - (kernel - 1) * dilation[index]
            formula = f"input_{name} - 1 + padding - (kernel_{name} - 1) * dilation to be wholly divisible by stride"
            yield from _steps(op, index + 1, name, distance, stride[index], formula)


@rule("tosa.transpose_conv2d")
def _transposed_convolution(op: Operation) -> Findings:
    image, weight = sizes(op.operands[0], 4), sizes(op.operands[1], 4)
    for index, name in enumerate(_IMAGE):
        size, kernel, pad = image[index + 1], weight[index + 1], integers(op, "out_pad")[2 * index : 2 * index + 2]
        if kernel is not None and min(pad) <= -kernel:
            message = f"expected out_pad > -{kernel}, the kernel's {name}, but got {min(pad)}"
            yield problem(op, message, At("attribute", "out_pad"))
        if size is not None and kernel is not None:
            wanted = (size - 1) * integers(op, "stride")[index] + sum(pad) + kernel
            formula = f"(input_{name} - 1) * stride + out_pad + kernel_{name}"
            yield result_size(op, index + 1, wanted, f"dimension mismatch: the output {name} must be {formula}")


@rule("tosa.avg_pool2d", "tosa.max_pool2d")
def _pooling(op: Operation) -> Findings:
    if op.name == "tosa.max_pool2d":
        yield same_element(op, op.operands[0])
    else:
        width = integer_width(stored(op.operands[0]))
        yield from accumulator(op, {f"i{width}": ("i32",)} if width else {})
    yield at_least(op, "kernel", 1) or at_least(op, "stride", 1) or at_least(op, "pad", 0)
    for index, name in enumerate(_IMAGE):
        size, kernel = sizes(op.operands[0], 4)[index + 1], integers(op, "kernel")[index]
        pad = integers(op, "pad")[2 * index : 2 * index + 2]
        if max(pad) >= kernel:
            message = f"expected padding to be less than the {name} of the kernel ({kernel}), got {list(pad)}"
            yield problem(op, message, At("attribute", "pad"))
        if size is not None and shape(op.result):
            formula = f"input_{name} + padding - kernel_{name} to be wholly divisible by stride"
            yield from _steps(op, index + 1, name, size + sum(pad) - kernel, integers(op, "stride")[index], formula)


@context_rule("tosa.resize")
def _resize(op: Operation, context: Context) -> Findings:
    scale, offset, border = (constant(context, value) or [] for value in op.operands[1:])
    if (len(scale), len(offset), len(border)) != (4, 2, 2):
        return
    if min(scale) <= 0:
        yield problem(op, f"expect all scale values to be > 0, got {scale}", At("operand", 1))
    for index, name in enumerate(_IMAGE):
        size = sizes(op.operands[0], 4)[index + 1]
        # A size of 1 is broadcast.
        if size is not None and size != 1 and shape(op.result):
            distance = (size - 1) * scale[2 * index] - offset[index] + border[index]
            formula = f"(input_{name} - 1) * scale_n - offset + border to be wholly divisible by scale_d"
            yield from _steps(op, index + 1, name, distance, scale[2 * index + 1], formula)

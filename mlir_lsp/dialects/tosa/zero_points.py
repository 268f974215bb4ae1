"""Zero points: their types, and their values where these are constant."""

from mlir_lsp.dialects.tosa.tensors import constant, element, integer_width, stored
from mlir_lsp.ir.attributes import TRUE
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.types import may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, rule

_CONVOLUTIONS = ("tosa.conv2d", "tosa.conv3d", "tosa.depthwise_conv2d", "tosa.transpose_conv2d")
#: The tensors of each op that have a zero point, which is the operand "NAME_zp".
_TENSORS = {
    **dict.fromkeys(_CONVOLUTIONS, ("input", "weight")),
    "tosa.avg_pool2d": ("input", "output"),
    "tosa.matmul": ("a", "b"),
    "tosa.negate": ("input1", "output"),
}
_MIDDLE_OF_16_BITS = 32768


def _blame(op: Operation, name: str, message: str, code: str = "invalid-op") -> Problem:
    return problem(op, message, At("operand", op.operand_slice(f"{name}_zp").start), code)


@rule(*_TENSORS)
def _types(op: Operation) -> Findings:
    for name in _TENSORS[op.name]:
        held, zero = stored(op.result if name == "output" else op.operand(name)), stored(op.operand(f"{name}_zp"))
        if not may_be_equal(held, zero):
            message = f"expect both {name} and its zero point are the same element type, got '{held}' and '{zero}'"
            yield _blame(op, name, message, "type-relation")


@context_rule(*_TENSORS)
def _values(op: Operation, context: Context) -> Findings:
    for name in _TENSORS[op.name]:
        zero = op.operand(f"{name}_zp")
        if integer_width(element(zero)) != 8 and (values := constant(context, zero)) and values[0] != 0:
            yield _blame(op, name, f"{name} zero point must be zero for non-int8 integer types, got {values[0]}")


@rule("tosa.rescale")
def _rescale_types(op: Operation) -> Findings:
    for name, value in (("input", op.operands[0]), ("output", op.result)):
        held, zero = stored(value), stored(op.operand(f"{name}_zp"))
        if integer_width(held) is None:
            yield problem(op, f"expect {name} to have integer element type, got '{held}'", At("type", value.type))
        if integer_width(held) != integer_width(zero):
            message = f"expected {name} and {name}_zp to both be integer of the same bitwidth"
            yield _blame(op, name, f"{message}, got '{held}' and '{zero}'", "type-relation")


@context_rule("tosa.rescale")
def _rescale_values(op: Operation, context: Context) -> Findings:
    for name in ("input", "output"):
        zero = op.operand(f"{name}_zp")
        width, values = integer_width(element(zero)), constant(context, zero)
        if width == 8 or not values or values[0] == 0:
            continue
        if width != 16 or op.attributes[f"{name}_unsigned"] is not TRUE:
            yield _blame(op, name, f"expect {name}_zp of 0, got {values[0]}")
        if abs(values[0]) != _MIDDLE_OF_16_BITS:
            yield _blame(op, name, f"expect {name}_zp of 0 or 32768 for unsigned int16 {name}, got {values[0]}")

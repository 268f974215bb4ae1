"""Advice on TOSA ops written as before TOSA 1.0 (MLIR 21), which turned many attributes into operands."""

from typing import NamedTuple

from mlir_lsp.document.advice import Advice, advises
from mlir_lsp.document.part import Part
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem
from mlir_lsp.verify.store import Holder


class OldForm(NamedTuple):
    operand_count: int
    change: str
    #: Attributes that only the old form has, for an op whose number of operands has not changed.
    attributes: tuple[str, ...] = ()


_SHAPE = "a value of 'tosa.const_shape'"
_ONE_ELEMENT = "each a 'tosa.const' of one element, which is 0 unless the op is quantised"
_CONVOLUTION = OldForm(
    3, f"it now needs 'acc_type', and the zero points 'input_zp' and 'weight_zp' as operands, {_ONE_ELEMENT}"
)
_IN_AND_OUT = OldForm(1, f"the zero points of its input and output are now operands, {_ONE_ELEMENT}")
_FORMS = {
    "tosa.mul": OldForm(2, "'shift' is now the third operand, a 'tosa.const' of type tensor<1xi8>"),
    "tosa.reshape": OldForm(1, f"'new_shape' is now the second operand, {_SHAPE}"),
    "tosa.tile": OldForm(1, f"'multiples' is now the second operand, {_SHAPE}"),
    "tosa.slice": OldForm(1, f"'start' and 'size' are now operands, each {_SHAPE}"),
    "tosa.resize": OldForm(1, f"'scale', 'offset' and 'border' are now operands, each {_SHAPE}"),
    "tosa.pad": OldForm(2, f"'padding' is now {_SHAPE}, and 'pad_const' must follow, a tensor of one element"),
    "tosa.transpose": OldForm(2, "'perms' is now an attribute, as in {perms = array<i32: 1, 0>}"),
    "tosa.rescale": OldForm(1, "'multiplier', 'shift', 'input_zp' and 'output_zp' are now operands, in that order"),
    "tosa.matmul": OldForm(2, f"the zero points 'a_zp' and 'b_zp' are now operands, {_ONE_ELEMENT}"),
    "tosa.const": OldForm(0, "'value' is now called 'values'", ("value",)),
    "tosa.const_shape": OldForm(0, "'value' is now called 'values'", ("value",)),
    "tosa.clamp": OldForm(
        1,
        "'min_val' and 'max_val', of the tensor's element type, replace 'min_fp', 'max_fp', 'min_int' and 'max_int'",
        ("min_fp", "min_int"),
    ),
    "tosa.negate": _IN_AND_OUT,
    "tosa.avg_pool2d": _IN_AND_OUT,
    **{f"tosa.{name}": _CONVOLUTION for name in ("conv2d", "conv3d", "depthwise_conv2d", "transpose_conv2d")},
}


def old_form(op: Operation, part: Part) -> OldForm | None:
    form = _FORMS.get(op.name)
    if form is None or len(op.operands) != form.operand_count:
        return None
    if not form.attributes:
        return form if len(op.operands) != len(op.definition.operands) else None
    # An unknown name among the properties, in `<{...}>`, is dropped as it is read. So only the text has it.
    text = part.buffer.slice(op.start, op.start + min(op.length, 400))
    return form if any(f"{name} =" in text for name in form.attributes) else None


@advises("arity", "missing-attribute")
def _older_tosa(problem: Problem, node: Holder, part: Part) -> Advice | None:
    form = old_form(node, part) if isinstance(node, Operation) else None
    return Advice(f"this is how it was written before TOSA 1.0: {form.change}") if form else None

"""Complex arithmetic becomes arith and math ops on the two parts."""

from collections.abc import Sequence
from itertools import filterfalse

from mlir_lsp.conversions.complex_math import FUNCTIONS, Complex, Real
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import F32, ComplexType, FloatType
from mlir_lsp.rewrite.patterns import Patterns
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.tensor_ops import is_implied

EXPANDED = tuple(f"complex.{name}" for name in FUNCTIONS)


def convert_complex_to_standard(b: Rewriter, root: Operation) -> list[Operation]:
    return Patterns(dict.fromkeys(EXPANDED, expand)).apply_once(b, filterfalse(is_implied, root.walk()))


def expand(b: Rewriter, op: Operation) -> Sequence[Value]:
    """Builds the op from real arithmetic. Narrow floats are computed in f32, and rounded once."""
    type_ = op.operands[0].type
    assert isinstance(type_, ComplexType)
    element = type_.element
    wide = F32 if isinstance(element, FloatType) and element.width < F32.width else element

    def parts(value: Value) -> Complex:
        if not isinstance(value.type, ComplexType):
            real = Real(b, b.cast_to("arith.sitofp", value, wide))
            return Complex(real, real.like(0))
        taken = (b.value(op_name, [value], element) for op_name in ("complex.re", "complex.im"))
        return Complex(*(Real(b, b.cast_to("arith.extf", part, wide)) for part in taken))

    result = FUNCTIONS[op.name.removeprefix("complex.")](*map(parts, op.operands))
    if isinstance(result, Real):
        return [b.cast_to("arith.truncf", result.value, op.result.type)]
    return [b.value("complex.create", [b.cast_to("arith.truncf", part.value, element) for part in result], type_)]

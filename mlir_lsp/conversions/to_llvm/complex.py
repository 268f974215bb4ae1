"""The complex dialect. A number is a struct of its two parts."""

from collections.abc import Sequence

from mlir_lsp.conversions.complex_to_standard import EXPANDED, expand
from mlir_lsp.conversions.to_llvm.arith import lowered_constant
from mlir_lsp.conversions.to_llvm.lowering import Lowering, lowers
from mlir_lsp.conversions.to_llvm.types import lowered_type, member_type
from mlir_lsp.ir.attributes import ArrayAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import ComplexType, IntegerType, Type, bit_width
from mlir_lsp.rewrite.patterns import NoMatch


@lowers(*EXPANDED)
def _function(b: Lowering, op: Operation) -> Sequence[Value]:
    lowered_type(op.operands[0].type)
    return expand(b, op)


def _pair(b: Lowering, type_: Type, parts: Sequence[Value]) -> Value:
    return b.aggregate(lowered_type(type_), {(index,): part for index, part in enumerate(parts)})


@lowers("complex.create")
def _create(b: Lowering, op: Operation) -> Value:
    return _pair(b, op.result.type, b.operands(op))


@lowers("complex.constant")
def _constant(b: Lowering, op: Operation) -> Value:
    element = member_type(lowered_type(op.result.type), [0])
    parts = op.attribute("value", ArrayAttr).items
    return _pair(b, op.result.type, [b.llvm("mlir.constant", (), element, value=lowered_constant(p)) for p in parts])


@lowers("complex.re", "complex.im")
def _part(b: Lowering, op: Operation) -> Value:
    return b.extract(b.converted(op.operands[0]), int(op.name == "complex.im"))


@lowers("complex.bitcast")
def _bitcast(b: Lowering, op: Operation) -> Value:
    """Lowers complex.bitcast. The real part is the low half of the bits."""
    source = op.operands[0].type
    target = op.result.type
    value = b.converted(op.operands[0])
    if source is target:
        return value
    paired = source if isinstance(source, ComplexType) else target
    if not isinstance(paired, ComplexType) or not (width := bit_width(element := lowered_type(paired.element))):
        raise NoMatch(f"the bits of '{paired}' are not known")
    half = IntegerType(width)
    whole = IntegerType(2 * width)
    if paired is source:
        low, high = (b.resize(b.cast("bitcast", b.extract(value, n), half), whole, signed=False) for n in range(2))
        return b.cast("bitcast", b.compute("or", low, b.compute("shl", high, width)), lowered_type(target))
    bits = b.cast("bitcast", value, whole)
    halves = (bits, b.compute("lshr", bits, width))
    return _pair(b, target, [b.cast("bitcast", b.resize(part, half), element) for part in halves])

"""The complex dialect."""

from mlir_lsp.dialects.shared.parameters import Parameters, parses_parameters
from mlir_lsp.ir.attributes import ArrayAttr, DialectAttr, FloatAttr, IntegerAttr
from mlir_lsp.ir.floats import from_bits, to_bits
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import F64, ComplexType, FloatType, IntegerType, Type, bit_width, may_be_equal
from mlir_lsp.syntax.literals import hooks, numbers
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.syntax.literals.printer import LiteralPrinter
from mlir_lsp.verify.rules import Findings, problem, rule, wrong_attribute, wrong_result


@parses_parameters("#complex.number")
def _parse_number(p: LiteralParser) -> Parameters:
    """`<:f32 1.0, 2.0>`. The parts are held as FloatAttrs."""
    p.expect(":", "and the element type")
    start, element = p.pos, p.type()
    if not isinstance(element, FloatType):
        p.fail(
            f"element type of the complex attribute must be a float, not '{element}'", start, code="invalid-attribute"
        )
    real = _parse_part(p, element)
    p.expect(",")
    return {"real": real, "imag": _parse_part(p, element), "type": ComplexType(element)}


def _parse_part(p: LiteralParser, element: FloatType) -> FloatAttr:
    """A part is read as a double, even when its bits are given."""
    start, text = p.pos, numbers.optional_number(p) or p.expected("a floating point literal")
    try:
        return FloatAttr(to_bits(from_bits(numbers.float_bits(text, F64), F64), element), element)
    except numbers.BadNumber as error:
        p.fail(str(error), start, code="invalid-attribute", reason=error.reason)


@hooks.printer("#complex.number")
def _print_number(p: LiteralPrinter, number: DialectAttr) -> str:
    def part(value: FloatAttr) -> str:
        text = numbers.float_text(value.bits, value.type)
        return text if "." in text else numbers.float_text(to_bits(from_bits(value.bits, value.type), F64), F64)

    return f"<:{p.type(number.get('real').type)} {part(number.get('real'))}, {part(number.get('imag'))}>"


@rule("complex.constant")
def _constant(op: Operation) -> Findings:
    parts = op.attribute("value", ArrayAttr).items
    result = op.result.type
    types = [part.type for part in parts if isinstance(part, FloatAttr | IntegerAttr)]
    if len(parts) != 2:
        message = f"requires 'value' to be a complex constant, represented as array of two values, not {len(parts)}"
        yield wrong_attribute(op, "value", message)
    if len(types) != 2:
        yield wrong_attribute(op, "value", "requires attribute's elements to be float or integer attributes")
    if isinstance(result, ComplexType) and set(types) != {result.element}:
        wanted = f"to match the element type of the op's return type ('{result.element}')"
        yield wrong_attribute(op, "value", f"requires attribute's element types ('{types[0]}', '{types[1]}') {wanted}")


def _width(type_: Type) -> int:
    return 2 * _width(type_.element) if isinstance(type_, ComplexType) else bit_width(type_) or 0


@rule("complex.bitcast")
def _bitcast(op: Operation) -> Findings:
    source, result = op.operands[0].type, op.result.type
    if may_be_equal(source, result):
        return
    for role, type_ in (("operand", source), ("result", result)):
        if not isinstance(type_, IntegerType | FloatType | ComplexType):
            yield problem(op, f"{role} must be int/float/complex, but got '{type_}'", At("type", type_), f"{role}-type")
    if isinstance(source, ComplexType) == isinstance(result, ComplexType):
        yield wrong_result(op, "requires that either input or output has a complex type, but not both")
    if _width(source) != _width(result):
        yield wrong_result(op, f"casting bitwidths do not match: {_width(source)} and {_width(result)}")

"""Lowers vector.print to calls to the runner's functions, and gpu.printf to a call to the C library."""

from mlir_lsp.conversions.to_llvm.lowering import Lowering, lowers
from mlir_lsp.conversions.to_llvm.types import is_small_float
from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.ir.attributes import StringAttr, TypeAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import F64, I16, I32, I64, INDEX, FloatType, IntegerType, Type, VectorType, element_or_self
from mlir_lsp.rewrite.patterns import NoMatch

_PUNCTUATION = {"newline": "printNewline", "comma": "printComma", "open": "printOpen", "close": "printClose"}
_FLOATS = {"f16": "printF16", "bf16": "printBF16", "f32": "printF32", "f64": "printF64"}
_PRINTF = llvm.function(I32, [llvm.PTR], True)


@lowers("vector.print")
def _print(b: Lowering, op: Operation) -> None:
    for value in op.operands:
        element = element_or_self(value.type)
        _printer(element)
        if isinstance(value.type, VectorType) and value.type.scalable:
            raise NoMatch("the size of a scalable vector is not known")
        _print_value(b, b.converted(value), element)
    if text := op.optional_attribute("stringLiteral", StringAttr):
        b.call_external("printString", [b.c_string("vector_print_str", text.value)])
    elif function := _PUNCTUATION.get(case_of(op, "punctuation", "newline")):
        b.call_external(function)


def _printer(element: Type) -> str:
    if isinstance(element, FloatType) and element.name in _FLOATS:
        return _FLOATS[element.name]
    if isinstance(element, IntegerType) and element.width <= I64.width:
        return "printU64" if element.signedness == "u" else "printI64"
    if element is INDEX:
        return "printU64"
    raise NoMatch(f"there is no function that prints '{element}'")


def _print_value(b: Lowering, value: Value, element: Type) -> None:
    type_ = value.type
    if llvm.is_array(type_):
        b.call_external("printOpen")
        for index in range(llvm.count(type_)):
            if index:
                b.call_external("printComma")
            _print_value(b, b.extract(value, index), element)
        b.call_external("printClose")
    elif isinstance(type_, VectorType):
        name = f"print_{type_.shape[0]}x{element}"
        b.call_helper(name, [value], llvm.VOID, lambda row: _print_row(b, row, type_.shape[0], element))
    else:
        b.call_external(_printer(element), [_printable(b, value, element)])


def _printable(b: Lowering, scalar: Value, element: Type) -> Value:
    if isinstance(element, IntegerType):
        return b.resize(scalar, I64, signed=element.signedness != "u" and element.width > 1)
    return b.cast("bitcast", scalar, I16) if isinstance(element, FloatType) and element.width == I16.width else scalar


def _print_row(b: Lowering, row: Value, size: int, element: Type) -> None:
    # Widened as a whole: back ends are poor at picking one lane out of a vector of odd integers.
    lanes = _printable(b, row, element)

    def print_later_lane(index: Value) -> None:
        b.call_external("printComma")
        b.call_external(_printer(element), [b.lane(lanes, index)])

    b.call_external("printOpen")
    b.call_external(_printer(element), [b.lane(lanes, 0)])
    b.count_up(1, size, print_later_lane)
    b.call_external("printClose")


@lowers("gpu.printf")
def _printf(b: Lowering, op: Operation) -> None:
    if any(holder.name in ("gpu.launch", "gpu.module") for holder in op.ancestors()):
        raise NoMatch("it is in a kernel; run convert-gpu-to-cpu first")
    arguments = [_promoted(b, value) for value in op.operands]
    b.declare_external("printf", _PRINTF)
    text = b.c_string("gpu_printf_format", op.attribute("format", StringAttr).value)
    b.call("printf", [text, *arguments], I32, {"var_callee_type": TypeAttr(_PRINTF)})


def _promoted(b: Lowering, value: Value) -> Value:
    """Promotes a value as C does for a variadic function."""
    type_ = value.type
    lowered = b.converted(value)
    if is_small_float(type_) or (isinstance(type_, IntegerType | FloatType) and type_.width > F64.width):
        raise NoMatch(f"printf cannot be passed a value of '{type_}'")
    if isinstance(type_, FloatType):
        return b.resize(lowered, F64)
    if isinstance(type_, IntegerType) and type_.width < I32.width:
        return b.resize(lowered, I32, signed=type_.signedness != "u" and type_.width > 1)
    return lowered

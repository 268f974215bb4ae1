"""Lowers gpu.printf to a call to the C library."""

from mlir_lsp.conversions.to_llvm.lowering import Lowering, lowers
from mlir_lsp.conversions.to_llvm.types import is_small_float
from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.ir.attributes import StringAttr, TypeAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import F64, I32, FloatType, IntegerType
from mlir_lsp.rewrite.patterns import NoMatch

_PRINTF = llvm.function(I32, [llvm.PTR], True)


@lowers("gpu.printf")
def _print(b: Lowering, op: Operation) -> None:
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

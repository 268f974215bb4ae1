"""Matrix products."""

from mlir_lsp.dialects.shared.accessors import number
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.expectations import is_fully_readable
from mlir_lsp.ir.attributes import IntegerAttr, wrap_integer
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import F64, I32, FloatType, IntegerType, Type, VectorType, element_or_self
from mlir_lsp.syntax.hooks import parses_directive, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.rules import Findings, require, rule

_WAVE_SIZE = 64


@parses_directive("amdgpu.MNKDimensionList")
def _parse_sizes(p: OpParser) -> list[IntegerAttr]:
    start, sizes = p.pos, p.dimensions(allow_dynamic=False, trailing_x=False)
    if len(sizes) != 3:
        p.fail("expected 3 dimensions in MNK dimension list, such as 16x16x4", start)
    return [IntegerAttr(wrap_integer(size or 0, I32), I32) for size in sizes]


@prints_directive("amdgpu.MNKDimensionList")
def _print_sizes(p: Printer, op: Operation, *sizes: IntegerAttr) -> None:
    p.write("x".join(str(size.value) for size in sizes))


def _length(type_: Type) -> int:
    return (type_.count or 0) if isinstance(type_, VectorType) else 1


def _is_small_float(type_: Type) -> bool:
    element = element_or_self(type_)
    return isinstance(element, FloatType) and element.width <= 8


@rule("amdgpu.mfma", when=is_fully_readable)
def _mfma(op: Operation) -> Findings:
    a, b, c = op.operand_types
    if not _is_small_float(a):
        yield require(a is b, "expected both non-small-float source operand types to match exactly")
    elif not _is_small_float(b) or _length(a) != _length(b):
        yield "expected both source operands to be small-float vectors of the same length if one is"
    element = element_or_self(a)
    # A wide integer is a pack of bytes.
    packed = element.width // 8 if isinstance(element, IntegerType) and element.width in (32, 64) else 1
    for noun, count, size in (("source", _length(a) * packed, "k"), ("result", _length(c), "n")):
        wanted = number(op, "m") * number(op, size) * number(op, "blocks") // _WAVE_SIZE
        yield require(count == wanted, f"expected {wanted} {noun} values for this operation but got {count}")
    if element_or_self(op.result.type) is F64:
        if number(op, "cbsz") or case_of(op, "blgp", "none") != "none":
            yield "double-precision ops do not support permuting lanes"
    elif any(number(op, f"negate{name}") for name in "ABC"):
        yield "negation flags only available for double-precision operations"
    if number(op, "abid") >> number(op, "cbsz") % 32:
        yield "block ID for permuting A (abid) must be below 2 ** cbsz"


@rule("amdgpu.wmma", when=is_fully_readable)
def _wmma(op: Operation) -> Findings:
    a, b, c = op.operand_types
    if _length(a) != _length(b):
        yield f"source vectors have different lengths: '{a}' vs. '{b}'"
    is_float = isinstance(element_or_self(a), FloatType)
    if is_float != isinstance(element_or_self(c), FloatType):
        kind = "int" if is_float else "float"
        yield f"expected {kind} sources with {kind} destination"
    if not _is_small_float(a) and element_or_self(a) is not element_or_self(b):
        yield f"source element types must match (except for fp8/bf8) but have '{a}' and '{b}'"
    flag = next((name for name in ("clamp", "unsignedA", "unsignedB") if number(op, name)), None)
    if is_float and flag:
        yield f"{flag} flag is not supported for float types"

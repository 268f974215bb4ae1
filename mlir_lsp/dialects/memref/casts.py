"""Which memref types a cast may convert between."""

from mlir_lsp.dialects.memref.view_types import AnyMemRef, any_memref, has_builtin_layout, same_space
from mlir_lsp.dialects.shared.sizes import agree, shapes_agree
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import MemRefType, UnrankedMemRefType, may_be_equal
from mlir_lsp.verify.rules import Findings, rule, wrong_result


def cast_obstacle(source: AnyMemRef, target: AnyMemRef) -> str | None:
    """Why `memref.cast` cannot convert between these types."""
    if not may_be_equal(source.element, target.element):
        return "their element types differ"
    if not same_space(source, target):
        return "their memory spaces differ, which takes a 'memref.memory_space_cast'"
    if isinstance(source, UnrankedMemRefType) or isinstance(target, UnrankedMemRefType):
        return "both are unranked" if type(source) is type(target) else None
    if not shapes_agree(source.shape, target.shape):
        return "their ranks or static sizes differ"
    if source.layout is target.layout or not (has_builtin_layout(source) and has_builtin_layout(target)):
        return None
    before, after = strides_and_offset(source), strides_and_offset(target)
    if before is None or after is None:
        return "their layouts differ, and are not both strided"
    if not agree(before[1], after[1]):
        return f"their offsets are {before[1]} and {after[1]}"
    for dimension, strides in enumerate(zip(before[0], after[0], strict=True)):
        if not agree(*strides):
            return f"their strides in dimension {dimension} are {strides[0]} and {strides[1]}"
    return None


def _incompatible(op: Operation, reason: str) -> str:
    return f"operand type '{op.operands[0].type}' and result type '{op.result.type}' are cast incompatible: {reason}"


@rule("memref.cast")
def _cast(op: Operation) -> Findings:
    if obstacle := cast_obstacle(any_memref(op.operands[0].type), any_memref(op.result.type)):
        yield wrong_result(op, _incompatible(op, obstacle))


@rule("memref.memory_space_cast")
def _memory_space_cast(op: Operation) -> Findings:
    source, space = any_memref(op.operands[0].type), any_memref(op.result.type).space
    wanted: AnyMemRef = UnrankedMemRefType(source.element, space)
    if isinstance(source, MemRefType):
        wanted = MemRefType(source.element, source.shape, source.layout, space)
    if not may_be_equal(wanted, op.result.type):
        yield wrong_result(op, _incompatible(op, f"only the memory space may change, as in '{wanted}'"), wanted)

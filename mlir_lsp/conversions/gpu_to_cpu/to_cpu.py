"""Kernels become loops over their blocks and threads, and the device's memory is the host's.

Everything is done at once and in order, which is one of the ways in which asynchronous work may go.
"""

from collections.abc import Sequence

from mlir_lsp.conversions.gpu_to_cpu import device_code
from mlir_lsp.conversions.gpu_to_cpu.threads import count_up, run_launch
from mlir_lsp.dialects.gpu.literals import ASYNC_TOKEN
from mlir_lsp.dialects.shared.functions import function_type
from mlir_lsp.ir.attributes import TRUE, TypeAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I1, INDEX, FunctionType, MemRefType, Type
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import Patterns
from mlir_lsp.rewrite.rewriter import Rewriter

#: The one gpu op that stays, for convert-to-llvm.
_PRINT = "gpu.printf"
_PATTERNS = Patterns[Rewriter]()


def convert_gpu_to_cpu(rewriter: Rewriter, root: Operation) -> list[Operation]:
    device_code.bring_to_host(rewriter, root)
    made = _PATTERNS.apply_once(rewriter, root.walk())
    for op in root.walk():
        if op.definition.dialect == "gpu" and op.name != _PRINT:
            is_index = op.name in device_code.NEEDS_A_THREAD
            raise PassError(f"'{op.name}' cannot run on the CPU{' outside a kernel' * is_index}", op.origin)
        _retype_tokens(rewriter, op)
    return made


@_PATTERNS.on("gpu.wait", "gpu.host_register", "gpu.host_unregister", "gpu.set_default_device")
def _done(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    """Returns a stand-in for each async token. A token means nothing once all is synchronous, but may be passed on."""
    return [rewriter.constant(TRUE) for result in op.results if result.type is ASYNC_TOKEN]


def _retype_tokens(rewriter: Rewriter, op: Operation) -> None:
    def retyped(types: Sequence[Type]) -> tuple[Type, ...]:
        return tuple(I1 if type_ is ASYNC_TOKEN else type_ for type_ in types)

    for value in (*op.results, *op.block_arguments()):
        rewriter.set_type(value, *retyped([value.type]))
    if op.name == "func.func" and (signature := function_type(op)):
        type_ = FunctionType(retyped(signature.inputs), retyped(signature.results))
        rewriter.set_attributes(op, {"function_type": TypeAttr(type_)})


@_PATTERNS.on("gpu.launch")
def _launch(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    run_launch(rewriter, op)
    return _done(rewriter.at(op), op)


@_PATTERNS.on("gpu.alloc")
def _allocate(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    sizes = {group: op.operand_group(group) for group in ("dynamicSizes", "symbolOperands")}
    return [rewriter.value("memref.alloc", sizes, op.result.type), *_done(rewriter, op)]


@_PATTERNS.on("gpu.dealloc")
def _free(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    rewriter.create("memref.dealloc", [op.operand("memref")])
    return _done(rewriter, op)


@_PATTERNS.on("gpu.memcpy")
def _copy(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    rewriter.create("memref.copy", [op.operand("src"), op.operand("dst")])
    return _done(rewriter, op)


@_PATTERNS.on("gpu.memset")
def _fill(rewriter: Rewriter, op: Operation) -> Sequence[Value]:
    memref = op.operand("dst")
    assert isinstance(memref.type, MemRefType)
    sizes = [rewriter.value("memref.dim", [memref, rewriter.index(at)], INDEX) for at in range(memref.type.rank)]
    rewriter.create("memref.store", [op.operand("value"), memref, *count_up(rewriter, sizes)])
    return _done(rewriter.at(op), op)

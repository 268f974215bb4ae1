"""Rules for casts."""

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.llvm.compatibility import is_unread
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import IntegerType, VectorType, element_or_self, shaped_like
from mlir_lsp.verify.rules import Findings, require, rule


@rule("llvm.zext", "llvm.sext", code="type-relation")
def _extension(op: Operation) -> Findings:
    source, result = op.operands[0].type, op.result.type
    narrow, wide = element_or_self(source), element_or_self(result)
    if isinstance(narrow, IntegerType) and isinstance(wide, IntegerType):
        if shaped_like(source, wide) is not result:
            yield f"input and output are of incompatible shape: '{source}' and '{result}'"
        if wide.width <= narrow.width:
            yield f"integer width of the output type '{wide}' is smaller or equal to that of the input type '{narrow}'"


@rule("llvm.bitcast", code="type-relation")
def _bitcast(op: Operation) -> Findings:
    source, result = op.operands[0].type, op.result.type
    old, new = element_or_self(source), element_or_self(result)
    if is_unread(old) or is_unread(new) or not (types.is_pointer(old) or types.is_pointer(new)):
        return
    if not types.is_pointer(old) or not types.is_pointer(new):
        cure = "llvm.ptrtoint" if types.is_pointer(old) else "llvm.inttoptr"
        yield f"can only cast pointers from and to pointers; see '{cure}'"
    if isinstance(source, VectorType) != isinstance(result, VectorType):
        yield f"cannot cast between a pointer and a vector of pointers: '{source}' and '{result}'"
    yield require(old is new, "cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead")

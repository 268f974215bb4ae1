"""The rocdl dialect."""

from mlir_lsp.dialects.shared.targets import kernel_is_llvm_function
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import I32, VectorType
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.hooks import parses, prints
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.dialect_attributes import attribute_rule

_BUFFER_OPS = [
    f"rocdl.raw.buffer.{name}" for name in ("load", "store", "atomic.fadd", "atomic.fmax", "atomic.smax", "atomic.umin")
]
#: The resource, the two offsets and the cache policy, which come last.
_ADDRESS = (VectorType(I32, (4,)), I32, I32, I32)

attribute_rule("rocdl")(lambda op, name, value: kernel_is_llvm_function(op, name))


@parses(*_BUFFER_OPS)
def _parse_buffer_op(p: OpParser, draft: Draft) -> None:
    uses, data = p.operands(), p.colon_type()
    if draft.definition.results:
        draft.result_types.append(data)
    draft.add_operands(uses, _ADDRESS if draft.definition.results else (data, *_ADDRESS))


@prints(*_BUFFER_OPS)
def _print_buffer_op(p: Printer, op: Operation) -> None:
    if op.attributes or op.operand_types[-4:] != _ADDRESS:
        raise Unreadable
    p.write(f" {p.values(op.operands)} : {p.type((op.results or op.operands)[0].type)}")

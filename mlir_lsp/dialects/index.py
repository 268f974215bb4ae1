"""The index dialect."""

from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import INDEX
from mlir_lsp.verify.rules import Findings, rule


@rule("index.casts", "index.castu", code="type-relation")
def _one_side_is_index(op: Operation) -> Findings:
    source, target = op.operands[0].type, op.result.type
    if (source is INDEX) == (target is INDEX):
        yield f"operand type '{source}' and result type '{target}' are cast incompatible: exactly one must be 'index'"

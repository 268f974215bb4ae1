"""The x86vector dialect."""

from mlir_lsp.ir.attributes import type_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import may_be_equal
from mlir_lsp.verify.rules import Findings, rule


@rule("x86vector.avx512.mask.compress")
def _one_source(op: Operation) -> Findings:
    value, constant = op.optional_operand("src"), op.attributes.get("constant_src")
    if value and constant:
        yield "cannot use both src and constant_src"
    source = value.type if value else type_of(constant) if constant else None
    if source and not may_be_equal(source, op.result.type):
        yield f"expects its source and dst to have the same type, but got '{source}' and '{op.result.type}'"

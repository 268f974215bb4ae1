"""The func dialect."""

from mlir_lsp.dialects.shared import functions
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import OUTLINED, Findings, context_rule, rule

functions.add_syntax("func.func")
rule("func.func")(functions.declaration_is_not_public)
OUTLINED.add("func.func")
context_rule("func.return")(functions.check_return)
functions.add_call_rule("func.call", "func.func")


@context_rule("func.constant", code="signature-mismatch")
def _constant(op: Operation, context: Context) -> Findings:
    function = yield from functions.find_symbol(op, context, "value", "func.func", noun="function")
    if function and (signature := functions.function_type(function)) and not may_be_equal(signature, op.result.type):
        yield f"is a reference to function with mismatched type: @{function.symbol_name} has type '{signature}'"

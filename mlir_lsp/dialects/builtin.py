"""The builtin dialect's ops."""

from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.verify.rules import Finding, problem, rule


@rule("builtin.module")
def _module(op: Operation) -> Finding:
    for name in op.attributes:
        if "." not in name and name not in ("sym_name", "sym_visibility"):
            message = f"can only contain attributes with dialect-prefixed names, found: '{name}'"
            return problem(op, message, At("text", name))
    return None


@rule("builtin.unrealized_conversion_cast", code="arity")
def _cast(op: Operation) -> Finding:
    return None if op.results else "expected at least one result for cast operation"

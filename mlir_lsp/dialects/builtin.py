"""The builtin dialect's ops."""

from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.verify.rules import Findings, problem, require, rule


@rule("builtin.module")
def _module(op: Operation) -> Findings:
    for name in op.attributes:
        if "." not in name and name not in ("sym_name", "sym_visibility"):
            message = f"can only contain attributes with dialect-prefixed names, found: '{name}'"
            yield problem(op, message, At("text", name))


@rule("builtin.unrealized_conversion_cast", code="arity")
def _cast(op: Operation) -> Findings:
    yield require(op.results, "expected at least one result for cast operation")

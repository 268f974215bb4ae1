"""The smt dialect: solvers and quantifiers."""

from mlir_lsp.dialects.shared.demands import Demands, all_equal, argument_types, demands, is_a, items, last_op
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import DialectType


@demands("smt", "solver check")
def _yields_results(op: Operation) -> Demands:
    for last in filter(None, map(last_op, op.regions)):
        yield all_equal("types of yielded values and results", last.operand_types, op.result_types)
    if op.name == "smt.solver":
        yield all_equal("block argument types and 'inputs'", argument_types(op.regions[0]), op.operand_types)


@demands("smt", "forall exists")
def _quantifier(op: Operation) -> Demands:
    body, *patterns = op.regions
    bound = argument_types(body)
    if "boundVarNames" in op.attributes:
        yield len(items(op, "boundVarNames")) == len(bound), "needs one bound variable name for each block argument"
    yield not any(is_a(type_, "smt.func") for type_ in bound), "cannot bind a function"
    if last := last_op(body):
        yield all_equal("yielded values", last.operand_types, [DialectType("smt.bool")])
    yield not (patterns and "noPattern" in op.attributes), "cannot have both patterns and the no_pattern attribute"
    for index, pattern in enumerate(patterns):
        yield all_equal(f"block arguments of 'body' and 'patterns' region #{index}", argument_types(pattern), bound)
        last = last_op(pattern)
        yield last is None or last.operands, f"'patterns' region #{index} must have at least one yielded value"

"""Ops that pick out parts of the payload by position or by structure."""

from itertools import pairwise

from mlir_lsp.dialects.transform.handles import OPERATIONS, may_be, possible_kinds
from mlir_lsp.dialects.transform.sequences import check_children
from mlir_lsp.ir.attributes import ArrayAttr, DenseArrayAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, require, rule

_STRUCTURED = "transform.match.structured"
_OPERANDS = (f"{_STRUCTURED}.input", f"{_STRUCTURED}.init")
#: An op may have one attribute of its group at most.
_EXCLUSIVE = {
    f"{_STRUCTURED}.body": ("reduction_position", "passthrough", "elementwise", "contraction"),
    f"{_STRUCTURED}.dim": ("parallel", "reduction"),
    f"{_STRUCTURED}.result": ("any", "single"),
    **dict.fromkeys(_OPERANDS, ("permutation", "projected_permutation")),
}


@rule(_STRUCTURED, code="signature-mismatch")
def _structured(op: Operation) -> Findings:
    yield require(len(op.body.arguments) == 1, f"expected one body argument, got {len(op.body.arguments)}")
    yield require(may_be(op.body.arguments[0].type, OPERATIONS), f"expected body argument to implement {OPERATIONS}")
    yield check_children(op, op.body.ops[:-1], "MatchOpInterface")


@context_rule("StructuredOpPredicateOpTrait", code="wrong-parent")
def _predicate(op: Operation, context: Context) -> Findings:
    parent, handle = context.parent(), op.operands[0]
    if parent is not None and (parent.definition.known or parent.definition.dialect != "transform"):
        yield require(parent.name == _STRUCTURED, f"expects parent op to be '{_STRUCTURED}'")
        if parent.body.arguments and context.owner(handle) and handle is not parent.body.arguments[0]:
            yield problem(op, "expected predicate to apply to the surrounding structured op", At("operand", 0))


@rule(*_EXCLUSIVE)
def _exclusive(op: Operation) -> Findings:
    if len(present := [name for name in _EXCLUSIVE[op.name] if name in op.attributes]) > 1:
        yield problem(op, f"'{present[0]}' and '{present[1]}' are mutually exclusive", At("attribute", present[1]))


@rule("transform.get_operand", "transform.get_result", f"{_STRUCTURED}.dim", *_OPERANDS)
def _positions(op: Operation) -> Findings:
    listed = op.attribute("raw_dim_list" if op.name.endswith(".dim") else "raw_position_list", DenseArrayAttr).values
    if op.name in _OPERANDS and len(listed) > 1 and op.results:
        yield "cannot bind multiple inputs/inits to the same value"
    if "is_all" not in op.attributes:
        yield require(listed, "must request specific values in the list if 'all' is not specified")
    elif "is_inverted" in op.attributes:
        yield "cannot request both 'all' and 'inverted' values in the list"
    elif listed:
        yield "cannot both request 'all' and specific values in the list"
    # MLIR notices a repeat only when the two are side by side.
    if any(a == b for a, b in pairwise(listed)):
        yield f"expected the listed values to be unique, got {list(listed)}"


@rule(f"{_STRUCTURED}.body", code="attribute-constraint")
def _body(op: Operation) -> Findings:
    if (names := op.optional_attribute("contraction", ArrayAttr)) and len(names.items) != 2:
        yield "expects 'contraction' to contain two elements"


@rule(f"{_STRUCTURED}.result", code="result-type")
def _result(op: Operation) -> Findings:
    kinds, wants_users = possible_kinds(op.result.type), "any" in op.attributes or "single" in op.attributes
    if not (OPERATIONS in kinds if wants_users else kinds - {OPERATIONS}):
        yield "expects either the any/single keyword or the type value handle result type"

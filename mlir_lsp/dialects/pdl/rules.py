"""The rules of single pdl ops."""

from mlir_lsp.dialects.pdl.syntax import OPERATION, VALUE, range_element, range_of
from mlir_lsp.ir.attributes import ArrayAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, require, rule, wrong_operand, wrong_result


def _is_in_rewrite(context: Context) -> bool:
    parent = context.parent()
    return parent is not None and parent.name == "pdl.rewrite"


@rule("pdl.apply_native_constraint")
def _constraint(op: Operation) -> Findings:
    yield require(op.operands, "expected at least one argument")
    if OPERATION in op.result_types:
        yield "returning an operation from a constraint is not supported"


@rule("pdl.apply_native_rewrite")
def _native_rewrite(op: Operation) -> Findings:
    yield require(op.operands or op.results, "expected at least one argument or result")


@context_rule("pdl.attribute")
def _attribute(op: Operation, context: Context) -> Findings:
    if "value" in op.attributes and op.operands:
        yield "expected only one of [`type`, `value`] to be set"
    if "value" not in op.attributes and _is_in_rewrite(context):
        yield "expected constant value when specified within a `pdl.rewrite`"


@context_rule("pdl.operation")
def _operation(op: Operation, context: Context) -> Findings:
    if "opName" not in op.attributes and _is_in_rewrite(context):
        yield "must have an operation name when nested within a `pdl.rewrite`"
    names, values = len(op.attribute("attributeValueNames", ArrayAttr).items), len(op.operand_group("attributeValues"))
    if names != values:
        yield f"expected the same number of attribute values and attribute names, got {names} names and {values} values"


@rule("pdl.range", "pdl_interp.create_range")
def _range(op: Operation) -> Findings:
    wanted = range_element(op.result.type)
    for position, type_ in enumerate(map(range_element, op.operand_types)):
        if not may_be_equal(type_, wanted):
            yield wrong_operand(op, position, f"expected operand to have element type '{wanted}', but got '{type_}'")


@rule("pdl.replace")
def _replace(op: Operation) -> Findings:
    if op.operand_group("replOperation") and op.operand_group("replValues"):
        yield "expected no replacement values to be provided when the replacement operation is present"


@rule("pdl.results")
def _results(op: Operation) -> Findings:
    if "index" not in op.attributes and op.result.type is VALUE:
        yield wrong_result(op, "expected `pdl.range<value>` result type when no index is specified", range_of(VALUE))


@rule("pdl.rewrite")
def _rewrite(op: Operation) -> Findings:
    if "name" in op.attributes:
        yield require(not op.regions[0].blocks, "expected rewrite region to be empty when rewrite is external")
    elif not op.regions[0].blocks:
        yield "expected rewrite region to be non-empty if external name is not specified"
    elif op.operand_group("externalArgs"):
        yield "expected no external arguments when the rewrite is specified inline"

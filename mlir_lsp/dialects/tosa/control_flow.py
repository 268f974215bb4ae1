"""Conditions, loops and variables."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared.edges import terminator_of
from mlir_lsp.dialects.tosa.syntax import variable_type
from mlir_lsp.dialects.tosa.tensors import count, element, integer_width
from mlir_lsp.ir.attributes import DenseElementsAttr, StringAttr, SymbolRefAttr, TypeAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, at_op
from mlir_lsp.ir.types import Type, element_or_self, may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, require, rule, wrong_operand
from mlir_lsp.verify.traits import compatible_shapes


def _alike(these: Sequence[Type], this: str, those: Sequence[Type], that: str) -> Findings:
    if len(these) != len(those):
        yield f"require same number of values in {this} ({len(these)}) and {that} ({len(those)})"
    for a, b in zip(these, those, strict=True):
        if not may_be_equal(element_or_self(a), element_or_self(b)):
            yield f"require same element type for {this} ('{a}') and {that} ('{b}')"
        if not compatible_shapes((a, b)):
            yield f"require same shapes for {this} ('{a}') and {that} ('{b}')"


@rule("tosa.cond_if", code="signature-mismatch")
def _if(op: Operation) -> Findings:
    for name, region in zip(("'then_graph'", "'else_graph'"), op.regions, strict=True):
        yield from _alike(region.blocks[0].argument_types, f"{name} arguments", op.operand_types[1:], "'input_list'")
        yield from _alike(terminator_of(region).operand_types, f"{name} results", op.result_types, "'output_list'")
    if count(op.operands[0]) not in (None, 1):
        yield wrong_operand(op, 0, f"'condition' must be a size 1 tensor, got '{op.operands[0].type}'")


@rule("tosa.while_loop", code="signature-mismatch")
def _while(op: Operation) -> Findings:
    (condition, body), inputs = op.regions, op.operand_types
    yield from _alike(inputs, "'input_list'", op.result_types, "'output_list'")
    yield from _alike(condition.blocks[0].argument_types, "'cond_graph' arguments", inputs, "'input_list'")
    yield from _alike(body.blocks[0].argument_types, "'body_graph' arguments", inputs, "'input_list'")
    yield from _alike(terminator_of(body).operand_types, "'body_graph' results", inputs, "'input_list'")
    verdicts = terminator_of(condition).operands
    yield require(len(verdicts) == 1, f"require 'cond_graph' only have one result, got {len(verdicts)}")
    if count(verdicts[0]) not in (None, 1):
        yield f"'cond_graph' result must be a size 1 tensor, got '{verdicts[0].type}'"
    if integer_width(element(verdicts[0])) != 1:
        yield f"'cond_graph' result must be a boolean tensor, got '{verdicts[0].type}'"


@context_rule("tosa.variable_read", "tosa.variable_write", code="type-relation")
def _variable_access(op: Operation, context: Context) -> Findings:
    name = op.attribute("name", StringAttr).value
    variable, missing = context.lookup(SymbolRefAttr((name,)))
    if missing or (variable and variable.name != "tosa.variable"):
        message = f"'{name}' has not been declared by 'tosa.variable'"
        yield problem(op, message, At("text", f"@{name}"), "undefined-symbol")
    if variable:
        held = variable_type(variable.attribute("var_shape", DenseElementsAttr), variable.attribute("type", TypeAttr))
        accessed = op.operand_types or op.result_types
        notes = [(at_op(variable), "declared here")]
        for mismatch in _alike(accessed, "the value", (held,), f"@{name}"):
            yield problem(op, str(mismatch), At("type", accessed[0]), "type-relation", notes)

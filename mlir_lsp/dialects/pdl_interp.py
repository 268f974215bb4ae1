"""The pdl_interp dialect."""

from collections.abc import Sequence

from mlir_lsp.dialects.pdl.syntax import range_of
from mlir_lsp.dialects.shared import functions
from mlir_lsp.ir.attributes import UNIT, ArrayAttr, Attribute, DenseElementsAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import Type, may_be_equal
from mlir_lsp.syntax.draft import Draft, Use
from mlir_lsp.syntax.hooks import parses, parses_directive, prints, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.rules import Findings, require, rule

_SWITCHES = ("attribute", "operand_count", "operation_name", "result_count", "type", "types")

functions.add_syntax("pdl_interp.func")


@parses("pdl_interp.foreach")
def _parse_foreach(p: OpParser, draft: Draft) -> None:
    variable = p.typed_argument()
    p.expect_keyword("in", "after the loop variable")
    draft.add_operand(p.operand(), range_of(variable.type))
    draft.regions.append(p.region([variable]))
    p.attr_dict()
    p.expect("->", "and the block to go on with")
    draft.successors.append(p.successor())


@prints("pdl_interp.foreach")
def _print_foreach(p: Printer, op: Operation) -> None:
    p.write(" ", p.argument(op.body.arguments[0]), " in ", p.value(op.operands[0]), " ")
    p.region(op.regions[0], entry_arguments=False)
    p.attr_dict(op)
    p.write(" -> ", p.reference(op.successors[0]))


@parses_directive("pdl_interp.CreateOperationOpResults")
def _parse_results(p: OpParser) -> tuple[list[Use], list[Type], Attribute | None]:
    if not p.accept("->"):
        return [], [], None
    if p.accept("<"):
        p.expect_keyword("inferred")
        p.expect(">")
        return [], [], UNIT
    return *p.typed_operands(), None


@prints_directive("pdl_interp.CreateOperationOpResults")
def _print_results(
    p: Printer, op: Operation, values: Sequence[Value], types: Sequence[Type], inferred: Attribute | None
) -> None:
    if inferred:
        p.write("-> <inferred>")
    elif values:
        p.write("-> (", p.typed_values(values), ")")


@rule("pdl_interp.create_operation")
def _create_operation(op: Operation) -> Findings:
    if "inferredResultTypes" in op.attributes and op.operand_group("inputResultTypes"):
        yield "with inferred results cannot also have explicit result types"


@rule("pdl_interp.foreach", code="signature-mismatch")
def _foreach(op: Operation) -> Findings:
    variables = op.body.argument_types
    yield require(len(variables) == 1, f"requires exactly one argument, but has {len(variables)}")
    if not may_be_equal(range_of(variables[0]), op.operands[0].type):
        yield f"operand must be a range of loop variable type '{variables[0]}'"


@rule(*(f"pdl_interp.switch_{subject}" for subject in _SWITCHES), code="arity")
def _switch(op: Operation) -> Findings:
    held, cases = op.attributes["caseValues"], len(op.successors) - 1
    if isinstance(held, ArrayAttr | DenseElementsAttr):
        values = len(held.items) if isinstance(held, ArrayAttr) else held.type.count
        if cases != values:
            yield f"expected number of cases to match the number of case values, got {cases} but expected {values}"

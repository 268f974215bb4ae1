"""The cf dialect."""

from mlir_lsp.dialects.shared import branches
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import Type
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.hooks import parses_directive, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.rules import rule

rule("cf.cond_br")(branches.check_weights)
rule("cf.switch")(branches.check_case_values)
branches.forwards("cf.br", "destOperands")
branches.forwards("cf.cond_br", "trueDestOperands", "falseDestOperands")
branches.forwards("cf.switch", "defaultOperands", "caseOperands")


@parses_directive("cf.SwitchOpCases")
def _parse_cases(p: OpParser, flag: Type) -> tuple[object, ...]:
    p.expect_keyword("default")
    p.expect(":")
    default = branches.parse_destination(p)
    for use in default.operands:
        if "#" in p.text[use.start : use.end]:
            p.fail("result number not allowed in the operands of the default case", use.start, use.end)
    cases = []
    while p.accept(","):
        cases.append(branches.parse_case(p))
    return *default, *branches.gather_cases(p, flag, cases)


@prints_directive("cf.SwitchOpCases")
def _print_cases(p: Printer, op: Operation, *_: object) -> None:
    passed = op.operand_group("defaultOperands")
    if "#" in p.values(passed):
        raise Unreadable
    p.write("  default: ", branches.destination_text(p, op.successors[0], passed))
    for case in branches.case_texts(p, op):
        p.write(",")
        p.newline()
        p.write("  ", case)
    p.newline()

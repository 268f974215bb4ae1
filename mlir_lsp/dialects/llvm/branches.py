"""Branches: what they pass on, and the syntax of those with a list of targets."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared import branches
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.types import Type
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.hooks import parses_directive, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.rules import rule

rule("llvm.switch")(branches.check_case_values)
rule("llvm.cond_br", "llvm.switch", "llvm.invoke")(branches.check_weights)
branches.forwards("llvm.br", "destOperands")
branches.forwards("llvm.cond_br", "trueDestOperands", "falseDestOperands")
branches.forwards("llvm.switch", "defaultOperands", "caseOperands")
branches.forwards("llvm.invoke", "normalDestOperands", "unwindDestOperands")
branches.forwards("llvm.indirectbr", "succOperands")


@parses_directive("llvm.SwitchOpCases")
def _parse_cases(p: OpParser, flag: Type) -> branches.Cases:
    return branches.gather_cases(p, flag, p.delimited("[]", lambda: branches.parse_case(p)))


@prints_directive("llvm.SwitchOpCases")
def _print_cases(p: Printer, op: Operation, *_: object) -> None:
    _print_lines(p, branches.case_texts(p, op))


@parses_directive("llvm.IndirectBrOpSucessors")
def _parse_targets(p: OpParser, address: Type) -> tuple[list[Use], list[list[Use]], list[list[Type]]]:
    targets = p.delimited("[]", lambda: branches.parse_destination(p))
    return [t.label for t in targets], [t.operands for t in targets], [t.types for t in targets]


@prints_directive("llvm.IndirectBrOpSucessors")
def _print_targets(
    p: Printer, op: Operation, address: Type, blocks: Sequence[Block], passed: Sequence[Sequence[Value]], *_: object
) -> None:
    _print_lines(p, [branches.destination_text(p, *target) for target in zip(blocks, passed, strict=True)])


def _print_lines(p: Printer, items: Sequence[str]) -> None:
    p.write("[")
    for place, item in enumerate(items, 1):
        p.newline()
        p.write("  ", item, "," * (place < len(items)))
    p.newline()
    p.write("]")

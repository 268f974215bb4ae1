"""The syntax that structured loops and conditionals have in common."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared.branches import parse_case_value
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import I1, I64, INDEX
from mlir_lsp.syntax.draft import Argument, Draft, Use
from mlir_lsp.syntax.hooks import parses, parses_directive, prints, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.definition import counted


def parse_body(p: OpParser, draft: Draft, arguments: Sequence[Argument] = ()) -> None:
    """Parses a region whose terminator may be left out."""
    region = p.region(arguments)
    p.ensure_terminator(region, draft.definition.traits["SingleBlockImplicitTerminator"][0])
    draft.regions.append(region)


def print_body(p: Printer, region: Region) -> None:
    p.space()
    p.region(region, entry_arguments=False, terminator=not p.is_implicit_terminator(region))


def parse_block(p: OpParser) -> Region:
    """Parses a region that has a block even if it is written `{}`."""
    region = p.region()
    if not region.blocks:
        region.append(Block()).length = region.length
    return region


def parse_range(p: OpParser) -> list[Use]:
    """Parses `= %lower to %upper step %step`."""
    p.expect("=")
    lower = p.operand()
    p.expect_keyword("to")
    upper = p.operand()
    p.expect_keyword("step")
    return [lower, upper, p.operand()]


def parse_carried(p: OpParser, draft: Draft) -> tuple[list[Argument], list[Use]]:
    """Parses `(%argument = %operand, ...) -> (types)`. The types are also those of the results."""
    start = p.pos
    arguments, uses = p.assignments()
    if uses and not p.at("->"):
        p.expected("'->' and the types of the loop-carried values", "->")
    draft.result_types += p.optional_arrow_types()
    if len(draft.result_types) != len(uses):
        counts = f"{counted(len(uses), 'value')} and {counted(len(draft.result_types), 'type')}"
        p.fail(f"mismatch between the number of loop-carried values and results: {counts}", start, code="arity")
    for argument, type_ in zip(arguments, draft.result_types, strict=True):
        argument.type = type_
    return arguments, uses


def parse_iter_args(p: OpParser, draft: Draft) -> tuple[list[Argument], list[Use]]:
    if not p.accept_keyword("iter_args"):
        return [], []
    start = p.pos
    carried = parse_carried(p, draft)
    if "->" not in p.text[start : p.end]:
        p.expected("'->'", "->")
    return carried


def print_iter_args(p: Printer, op: Operation, inits: Sequence[Value], keyword: str = "iter_args") -> None:
    if inits:
        arguments = op.body.arguments[-len(inits) :]
        p.write(f" {keyword}{p.assignments(arguments, inits)} -> ({p.types(op.result_types)})")


def parse_branches(p: OpParser, draft: Draft) -> None:
    """Parses `-> (types) {...} else {...} {attributes}`."""
    draft.result_types += p.optional_arrow_types()
    parse_body(p, draft)
    if p.accept_keyword("else"):
        parse_body(p, draft)
    else:
        draft.regions.append(Region())
    p.attr_dict()


def print_branches(p: Printer, op: Operation) -> None:
    print_body(p, op.regions[0])
    if op.regions[1].blocks:
        p.write(" else")
        print_body(p, op.regions[1])


@prints("scf.for", "emitc.for")
def _print_for(p: Printer, op: Operation) -> None:
    variable = op.body.arguments[0]
    lower, upper, step = map(p.value, op.operands[:3])
    p.write(" unsigned" if op.name == "scf.for" and "unsignedCmp" in op.attributes else "")
    p.write(f" {p.value(variable)} = {lower} to {upper} step {step}")
    print_iter_args(p, op, op.operands[3:])
    p.write("" if variable.type is INDEX else f" : {p.type(variable.type)}")
    print_body(p, op.regions[0])
    p.attr_dict(op, op.definition.attributes)


@parses("scf.if", "emitc.if")
def _parse_if(p: OpParser, draft: Draft) -> None:
    draft.add_operand(p.operand(), I1)
    parse_branches(p, draft)


@prints("scf.if", "emitc.if")
def _print_if(p: Printer, op: Operation) -> None:
    p.write(" ", p.value(op.operands[0]), f" -> ({p.types(op.result_types)})" if op.results else "")
    print_branches(p, op)
    p.attr_dict(op)


def parse_while_regions(p: OpParser, draft: Draft, arguments: Sequence[Argument]) -> None:
    """Parses `{...} do {...} attributes {...}`."""
    draft.regions.append(p.region(arguments))
    p.expect_keyword("do")
    draft.regions.append(p.region())
    p.attr_dict_with_keyword()


def print_while_regions(p: Printer, op: Operation) -> None:
    p.region(op.regions[0], entry_arguments=False)
    p.write(" do ")
    p.region(op.regions[1])
    p.attr_dict(op, keyword=True)


@parses_directive("scf.SwitchCases", "emitc.SwitchCases")
def _parse_cases(p: OpParser) -> tuple[DenseArrayAttr, list[Region]]:
    values = []
    regions = []
    while p.accept_keyword("case"):
        values.append(parse_case_value(p))
        regions.append(p.region())
    return DenseArrayAttr(I64, tuple(values)), regions


@prints_directive("scf.SwitchCases", "emitc.SwitchCases")
def _print_cases(p: Printer, op: Operation, values: DenseArrayAttr, regions: Sequence[Region]) -> None:
    for value, region in zip(values.values, regions, strict=True):
        p.newline()
        p.write(f"case {value} ")
        p.region(region)

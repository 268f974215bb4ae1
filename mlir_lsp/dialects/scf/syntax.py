"""The syntax of the scf ops."""

from mlir_lsp.dialects.shared import structured
from mlir_lsp.dialects.shared.index_lists import parse_index_list, print_index_list
from mlir_lsp.ir.attributes import DenseArrayAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import I64, INDEX
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Argument, Draft, Use
from mlir_lsp.syntax.hooks import parses, prints
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.definition import counted

#: The parts of a range over several dimensions, and the token before each.
RANGE_PARTS = {"LowerBound": "=", "UpperBound": "to", "Step": "step"}


@parses("scf.for")
def _parse_for(p: OpParser, draft: Draft) -> None:
    p.unit_keyword("unsigned", "unsignedCmp")
    variable = Argument(p.new_name())
    bounds = structured.parse_range(p)
    carried, inits = structured.parse_iter_args(p, draft)
    variable.type = p.type() if p.accept(":") else INDEX
    draft.add_operands(bounds + inits, [variable.type] * 3 + draft.result_types)
    structured.parse_body(p, draft, [variable, *carried])
    p.attr_dict()


@parses("scf.while")
def _parse_while(p: OpParser, draft: Draft) -> None:
    arguments, inits = p.assignments() if p.at("(") else ([], [])
    p.expect(":", "and a function type")
    start = p.pos
    signature = p.function_type()
    if len(signature.inputs) != len(inits):
        counts = f"expected {len(inits)} got {len(signature.inputs)}"
        p.fail(f"expected as many input types as operands ({counts})", start, code="arity")
    for argument, type_ in zip(arguments, signature.inputs, strict=True):
        argument.type = type_
    draft.add_operands(inits, signature.inputs)
    draft.result_types += signature.results
    structured.parse_while_regions(p, draft, arguments)


@prints("scf.while")
def _print_while(p: Printer, op: Operation) -> None:
    p.write(f" {p.assignments(op.body.arguments, op.operands)}" if op.operands else "")
    p.write(" : ", p.functional_type(op.operand_types, op.result_types), " ")
    structured.print_while_regions(p, op)


@parses("scf.execute_region")
def _parse_execute_region(p: OpParser, draft: Draft) -> None:
    draft.result_types += p.optional_arrow_types()
    p.unit_keyword("no_inline")
    draft.regions.append(p.region())
    p.attr_dict()


@prints("scf.execute_region")
def _print_execute_region(p: Printer, op: Operation) -> None:
    p.write(f" {p.arrow_types(op.result_types)}" if op.results else "")
    p.write(" no_inline " if "no_inline" in op.attributes else " ")
    p.region(op.regions[0], entry_arguments=False)
    p.attr_dict(op, ("no_inline",))


def _expect_lead(p: OpParser, lead: str) -> None:
    (p.expect_keyword if lead.isalpha() else p.expect)(lead)


@parses("scf.parallel")
def _parse_parallel(p: OpParser, draft: Draft) -> None:
    variables = p.delimited("()", lambda: p.argument(INDEX))
    for lead in RANGE_PARTS.values():
        _expect_lead(p, lead)
        start = p.pos
        uses = p.operands("()")
        if len(uses) != len(variables):
            message = f"expected {counted(len(variables), 'operand')}, one for each induction variable"
            p.fail(message, start, code="arity")
        draft.add_operands(uses, INDEX)
    inits = p.operands("()") if p.accept_keyword("init") else []
    draft.result_types += p.optional_arrow_types()
    draft.add_operands(inits, draft.result_types)
    draft.set_segments(*[len(variables)] * 3, len(inits))
    structured.parse_body(p, draft, variables)
    p.attr_dict()


@prints("scf.parallel")
def _print_parallel(p: Printer, op: Operation) -> None:
    groups = [op.operand_group(group.name) for group in op.definition.operands]
    if len(set(map(len, groups[:3]))) > 1 or tuple(value.type for value in groups[3]) != op.result_types:
        raise Unreadable
    lower, upper, step, inits = map(p.values, groups)
    p.write(f" ({p.values(op.body.arguments)}) = ({lower}) to ({upper}) step ({step})")
    p.write(f" init ({inits}) {p.arrow_types(op.result_types)} " if inits else " ")
    p.region(op.regions[0], entry_arguments=False)
    p.attr_dict(op)


@parses("scf.forall")
def _parse_forall(p: OpParser, draft: Draft) -> None:
    variables = p.delimited("()", lambda: p.argument(INDEX))
    lists: list[tuple[list[Use], DenseArrayAttr]] = []
    if p.accept_keyword("in"):
        zeros, ones = (DenseArrayAttr(I64, (value,) * len(variables)) for value in (0, 1))
        lists = [([], zeros), parse_index_list(p, "()"), ([], ones)]
    else:
        for lead in RANGE_PARTS.values():
            _expect_lead(p, lead)
            lists.append(parse_index_list(p, "()"))
    for part, (uses, static) in zip(RANGE_PARTS, lists, strict=True):
        draft.attributes[f"static{part}"] = static
        draft.add_operands(uses, INDEX)
    shared, outputs = structured.parse_carried(p, draft) if p.accept_keyword("shared_outs") else ([], [])
    draft.add_operands(outputs, draft.result_types)
    draft.set_segments(*[len(uses) for uses, _ in lists], len(outputs))
    structured.parse_body(p, draft, variables + shared)
    p.attr_dict()


@prints("scf.forall")
def _print_forall(p: Printer, op: Operation) -> None:
    static = {part: op.attribute(f"static{part}", DenseArrayAttr) for part in RANGE_PARTS}
    is_normalized = set(static["LowerBound"].values) <= {0} and set(static["Step"].values) <= {1}
    p.write(f" ({p.values(op.body.arguments[: len(static['Step'].values)])})")
    for part, lead in ({"UpperBound": "in"} if is_normalized else RANGE_PARTS).items():
        p.write(f" {lead} ")
        print_index_list(p, op.operand_group(f"dynamic{part}"), static[part], "()")
    structured.print_iter_args(p, op, op.operand_group("outputs"), "shared_outs")
    terminator = op.body.ops[-1]
    p.space()
    p.region(op.regions[0], False, terminator=bool(op.results or terminator.attributes or terminator.body.ops))
    p.attr_dict(op, [f"static{part}" for part in RANGE_PARTS])


@parses("scf.forall.in_parallel")
def _parse_in_parallel(p: OpParser, draft: Draft) -> None:
    draft.regions.append(structured.parse_block(p))
    p.attr_dict()


@prints("scf.forall.in_parallel")
def _print_in_parallel(p: Printer, op: Operation) -> None:
    p.space()
    p.region(op.regions[0])
    p.attr_dict(op)

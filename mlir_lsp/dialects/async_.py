"""The async dialect."""

from collections.abc import Iterable

from mlir_lsp.dialects.shared import functions
from mlir_lsp.dialects.shared.accessors import argument_types, is_a, last_op
from mlir_lsp.dialects.shared.expectations import all_equal, has_readable_types
from mlir_lsp.dialects.shared.parameters import Parameters, parses_parameters
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import DialectType, Type
from mlir_lsp.syntax.draft import Argument, Draft
from mlir_lsp.syntax.hooks import parses, parses_directive, prints, prints_directive
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.syntax.literals.printer import LiteralPrinter
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, require, rule

_TOKEN = DialectType("async.token")

functions.add_syntax("async.func")
functions.add_call_rule("async.call", "async.func")


@parses_parameters("!async.value")
def _parse_value(p: LiteralParser) -> Parameters:
    return {"valueType": p.type()}


@hooks.printer("!async.value")
def _print_value(p: LiteralPrinter, type_: DialectType) -> str:
    return f"<{p.type(type_.get('valueType'))}>"


def _held(types: Iterable[object]) -> list[Type]:
    return [type_.get("valueType") for type_ in types if is_a(type_, "async.value")]


@parses_directive("async.AwaitResultType")
def _parse_awaited(p: OpParser) -> tuple[Type, Type | None]:
    awaited = p.type()
    return awaited, next(iter(_held([awaited])), None)


@prints_directive("async.AwaitResultType")
def _print_awaited(p: Printer, op: Operation, awaited: Type, result: Type | None) -> None:
    p.write(p.type(awaited))


@parses("async.execute")
def _parse_execute(p: OpParser, draft: Draft) -> None:
    def unwrapped() -> Argument:
        use = p.operand()
        p.expect_keyword("as")
        argument, start = p.argument(), p.pos
        draft.add_operand(use, p.colon_type())
        argument.type = next(iter(_held(draft.operand_types[-1:])), None) or p.fail("expected !async.value", start)
        return argument

    dependencies = p.optional_operands("[]")
    draft.add_operands(dependencies, _TOKEN)
    arguments = p.optional_delimited("()", unwrapped)
    draft.set_segments(len(dependencies), len(arguments))
    draft.result_types += [_TOKEN, *p.optional_arrow_types()]
    p.attr_dict_with_keyword()
    draft.regions.append(p.region(arguments))


@prints("async.execute")
def _print_execute(p: Printer, op: Operation) -> None:
    def unwrapped(value: Value, argument: Value) -> str:
        return f"{p.value(value)} as {p.value(argument)}: {p.type(value.type)}"

    if dependencies := op.operand_group("dependencies"):
        p.write(f" [{p.values(dependencies)}]")
    if values := op.operand_group("bodyOperands"):
        p.write(f" ({', '.join(map(unwrapped, values, op.body.arguments))})")
    if op.results[1:]:
        p.write(" ", p.arrow_types(op.result_types[1:]))
    p.attr_dict(op, keyword=True)
    p.space()
    p.region(op.regions[0], entry_arguments=False)


@rule("async.execute", when=has_readable_types)
def _execute(op: Operation) -> Findings:
    yield all_equal("the region's arguments", argument_types(op.regions[0]), _held(op.operand_types))
    if last := last_op(op.regions[0]):
        yield all_equal("the yielded types", last.operand_types, _held(op.result_types))


@rule("async.await", when=has_readable_types)
def _await(op: Operation) -> Findings:
    yield all_equal("the results", op.result_types, _held(op.operand_types))


@rule("async.func", when=has_readable_types)
def _function(op: Operation) -> Findings:
    if signature := functions.function_type(op):
        yield require(signature.results, "result is expected to be at least of size 1")
        values = signature.results[signature.results[0] is _TOKEN :]
        yield require(len(_held(values)) == len(values), "results must be async values, after an optional async token")


@context_rule("async.return")
def _return(op: Operation, context: Context) -> Findings:
    if (function := context.parent()) and (signature := functions.function_type(function)):
        yield functions.check_passed(op, op.operand_types, _held(signature.results), "its function returns", function)

"""Syntax and rules for ops that are like functions, calls and returns."""

from collections.abc import Generator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, StringAttr, SymbolRefAttr, TypeAttr
from mlir_lsp.ir.operation import Operation, Region, Value
from mlir_lsp.ir.problems import At, Problem, Why, at_op
from mlir_lsp.ir.types import FunctionType, Type, may_be_equal
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Argument, Draft
from mlir_lsp.syntax.hooks import parses, prints
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.definition import counted
from mlir_lsp.verify.rules import Findings, context_rule, problem, rule

VISIBILITIES = ("public", "private", "nested")
SIGNATURE_ATTRIBUTES = ("sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs")

#: A check of a symbol reference. It returns the op that the reference names, or None if we cannot tell.
Resolution = Generator[Problem, None, Operation | None]
_Typed = tuple[Type, Mapping[str, Attribute]]


class Signature(NamedTuple):
    #: Empty when the inputs are not named.
    arguments: list[Argument]
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]
    is_variadic: bool


def parse_signature(p: OpParser, draft: Draft, allow_variadic: bool = False) -> Signature:
    """Parses `(%a: i32 {attributes}, ...) -> (i32 {attributes})`, and sets `arg_attrs` and `res_attrs`."""
    arguments: list[Argument] = []
    inputs: list[_Typed] = []
    is_variadic = False

    def parameter() -> None:
        nonlocal is_variadic
        if is_variadic:
            p.fail("variadic arguments must be in the end of the argument list")
        if allow_variadic and p.accept("..."):
            is_variadic = True
        elif arguments or (not inputs and p.at("%")):
            arguments.append(p.typed_argument(with_attributes=True))
            inputs.append((arguments[-1].type, arguments[-1].attributes))
        else:
            inputs.append(_type_with_attributes(p))
            p.optional_location()

    p.delimited("()", parameter)
    results: list[_Typed] = []
    if p.accept("->"):
        results = p.delimited("()", lambda: _type_with_attributes(p)) if p.at("(") else [(p.type(), {})]
    for name, entries in (("arg_attrs", inputs), ("res_attrs", results)):
        if any(map(itemgetter(1), entries)):
            draft.attributes[name] = ArrayAttr(tuple(DictionaryAttr(tuple(sorted(a.items()))) for _, a in entries))
    return Signature(arguments, tuple([t for t, _ in inputs]), tuple([t for t, _ in results]), is_variadic)


def _type_with_attributes(p: OpParser) -> _Typed:
    return p.type(), p.dictionary() if p.at("{") else {}


def parse_body(p: OpParser, draft: Draft, arguments: Sequence[Argument]) -> None:
    """Parses `attributes {...} {body}`. Both are optional."""
    if p.accept_keyword("attributes"):
        start = p.pos
        written = p.dictionary()
        if name := next((name for name in ("sym_name", "sym_visibility", "function_type") if name in written), None):
            p.fail(f"'{name}' is an inferred attribute and should not be in the attribute dictionary", start)
        p.add_attributes(written, start)
    start = p.pos
    body = p.optional_region(arguments)
    if body.length and not body.blocks:
        p.fail("expected non-empty function body", start, start + 1)
    draft.regions.append(body)


def parse_function(p: OpParser, draft: Draft) -> None:
    if visibility := p.optional_keyword(VISIBILITIES):
        draft.attributes["sym_visibility"] = StringAttr(visibility)
    p.symbol_definition()
    signature = parse_signature(p, draft)
    draft.attributes["function_type"] = TypeAttr(FunctionType(signature.inputs, signature.results))
    parse_body(p, draft, signature.arguments)


def print_signature(
    p: Printer, op: Operation, inputs: Sequence[Type], results: Sequence[Type], is_variadic: bool = False
) -> None:
    def with_attributes(items: Sequence[Value | Type], name: str) -> list[str]:
        lists = op.optional_attribute(name, ArrayAttr)
        extras = [p.attribute(item) for item in lists.items] if lists else ["{}"] * len(items)
        if lists and (len(extras) != len(items) or set(extras) <= {"{}"}):
            # The signature would read back without this list.
            raise Unreadable
        return [text_of(item, "" if extra == "{}" else f" {extra}") for item, extra in zip(items, extras, strict=True)]

    def text_of(item: Value | Type, attributes: str) -> str:
        return p.argument(item, attributes) if isinstance(item, Value) else p.type(item) + attributes

    body = op.regions[0].blocks if op.regions else ()
    written = body[0].arguments[: len(inputs)] if body else inputs
    p.write("(", ", ".join(with_attributes(written, "arg_attrs") + ["..."] * is_variadic), ")")
    if "res_attrs" in op.attributes:
        p.write(" -> (", ", ".join(with_attributes(results, "res_attrs")), ")")
    elif results:
        p.write(" ", p.arrow_types(results))


def print_body(p: Printer, body: Region) -> None:
    if body.blocks:
        p.space()
        p.region(body, entry_arguments=False)


def _print_function(p: Printer, op: Operation) -> None:
    if visibility := op.optional_attribute("sym_visibility", StringAttr):
        p.write(" ", visibility.value)
    print_name_and_signature(p, op)
    p.attr_dict(op, SIGNATURE_ATTRIBUTES, keyword=True)
    print_body(p, op.regions[0])


def print_name_and_signature(p: Printer, op: Operation) -> None:
    signature = function_type(op)
    assert signature is not None
    p.write(" ", p.symbol(op.symbol_name or ""))
    print_signature(p, op, signature.inputs, signature.results)


def add_syntax(*op_names: str) -> None:
    """Gives these ops the syntax of `func.func`."""
    parses(*op_names)(parse_function)
    prints(*op_names)(_print_function)


def function_type(op: Operation) -> FunctionType | None:
    held = op.attributes.get("function_type")
    return held.value if isinstance(held, TypeAttr) and isinstance(held.value, FunctionType) else None


@rule("FunctionOpInterface")
def _signature_fits(op: Operation) -> Findings:
    if signature := function_type(op):
        yield from check_signature(op, signature.inputs, signature.results)


def check_signature(op: Operation, inputs: Sequence[Type], results: Sequence[Type]) -> Findings:
    for name, noun, count in (("arg_attrs", "argument", len(inputs)), ("res_attrs", "result", len(results))):
        if lists := op.optional_attribute(name, ArrayAttr):
            if len(lists.items) != count:
                yield f"expects '{name}' to have one dictionary for each of its {counted(count, noun)}"
            for key, _ in (entry for item in lists.items if isinstance(item, DictionaryAttr) for entry in item.entries):
                if "." not in key:
                    yield problem(op, f"{noun}s may only have dialect attributes, not '{key}'", At("text", key))
    if not op.regions or not op.regions[0].blocks:
        return
    arguments = op.body.arguments
    # Some functions, such as gpu.func, add arguments of their own.
    if len(arguments) < len(inputs) or (len(arguments) > len(inputs) and op.name not in _WITH_EXTRA_ARGUMENTS):
        yield f"entry block must have {counted(len(inputs), 'argument')} to match function signature"
    for index, (argument, wanted) in enumerate(zip(arguments, inputs, strict=False)):
        if not may_be_equal(argument.type, wanted):
            yield f"type of entry block argument #{index} ('{argument.type}') must match the signature's ('{wanted}')"


_WITH_EXTRA_ARGUMENTS = frozenset({"gpu.func"})


def declaration_is_not_public(op: Operation) -> Findings:
    visibility = op.optional_attribute("sym_visibility", StringAttr)
    if not op.regions[0].blocks and not (visibility and visibility.value != "public"):
        message = "symbol declaration cannot have public visibility: give it a body, or mark it 'private'"
        yield problem(op, message, reason=Why.PUBLIC_DECLARATION)


def check_passed(
    op: Operation,
    passed: Sequence[Type],
    wanted: Sequence[Type],
    receiver: str,
    declared: Operation,
    part: str = "operand",
) -> Problem | None:
    """Checks the op's operands or results against the types that `receiver` ("@f takes", "@f returns") declares."""
    notes = [(at_op(declared), "declared here")]
    if len(passed) != len(wanted):
        message = f"has {counted(len(passed), part)}, but {receiver} {len(wanted)}"
        return problem(op, message, None, "signature-mismatch", notes, wanted)
    for index, (got, expected) in enumerate(zip(passed, wanted, strict=True)):
        if not may_be_equal(got, expected):
            message = f"{part} type mismatch: {part} #{index} has type '{got}', but {receiver} '{expected}'"
            at = At("operand", index) if part == "operand" else At("type", got)
            return problem(op, message, at, "signature-mismatch", notes, wanted)
    return None


def find_symbol(op: Operation, context: Context, attribute: str, *kinds: str, noun: str) -> Resolution:
    """Checks that a reference, if present, names an op with one of these names or traits. Use `yield from`."""
    if attribute not in op.attributes:
        return None
    reference = op.attribute(attribute, SymbolRefAttr)
    found, missing = context.lookup(reference)
    if missing or (found and found.name not in kinds and not any(map(found.has_trait, kinds))):
        notes = [(at_op(found), f"it names this '{found.name}'")] if found else []
        message = f"'{reference}' does not reference a valid {noun}"
        yield problem(op, message, At("attribute", attribute), "undefined-symbol", notes)
    return found


def add_call_rule(call: str, callee_kind: str) -> None:
    """Registers the rule that a call op names a function of this kind, and matches its signature."""

    @context_rule(call)
    def check(op: Operation, context: Context) -> Findings:
        callee = yield from find_symbol(op, context, "callee", callee_kind, noun="function")
        if callee and (signature := function_type(callee)):
            yield check_call(op, op.operand_types, signature, callee)


def check_call(op: Operation, passed: Sequence[Type], signature: FunctionType, callee: Operation) -> Problem | None:
    if signature.inputs == passed and signature.results == op.result_types:
        return None
    name = f"@{callee.symbol_name}"
    found = check_passed(op, passed, signature.inputs, f"{name} takes", callee)
    return found or check_passed(op, op.result_types, signature.results, f"{name} returns", callee, "result")


def check_return(op: Operation, context: Context) -> Findings:
    """The rule of a return op that is directly in its function."""
    if (function := context.parent()) and (signature := function_type(function)):
        yield check_returned(op, signature, function)


def check_returned(op: Operation, signature: FunctionType, function: Operation) -> Problem | None:
    if signature.results == op.operand_types:
        return None
    receiver = f"enclosing function @{function.symbol_name} returns"
    return check_passed(op, op.operand_types, signature.results, receiver, function)

"""The emitc dialect."""

from mlir_lsp.dialects.shared import functions, structured
from mlir_lsp.dialects.shared.accessors import argument_types, is_a, items, part
from mlir_lsp.dialects.shared.expectations import equal, has_readable_types
from mlir_lsp.dialects.shared.parameters import Parameters, parses_parameters, shaped_text
from mlir_lsp.ir.attributes import UNIT, Attribute, IntegerAttr, StringAttr, TypeAttr
from mlir_lsp.ir.definitions import DialectDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import INDEX, DialectType, FloatType, FunctionType, ShapedType, TensorType, Type
from mlir_lsp.syntax.draft import Argument, Draft
from mlir_lsp.syntax.hooks import parses, parses_directive, prints, prints_directive
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.rules import Findings, context_rule, require, rule

_INITIAL_VALUES = ("emitc.EmitCGlobalOpTypeAndInitialValue", "emitc.EmitCFieldOpTypeAndInitialValue")

functions.add_syntax("emitc.func")
context_rule("emitc.return")(functions.check_return)
functions.add_call_rule("emitc.call", "emitc.func")


def amend(dialect: DialectDef) -> None:
    expression = dialect.ops["emitc.expression"]
    expression.traits = {**expression.traits, "ShadowsNames": ()}


@parses_parameters("!emitc.array")
def _parse_array(p: LiteralParser) -> Parameters:
    start = p.pos
    shape = tuple(p.dimensions(allow_dynamic=False))
    element = p.type()
    if not shape:
        p.fail("an array needs a shape", start, code="invalid-type")
    if isinstance(element, ShapedType) or is_a(element, "emitc.array", "emitc.lvalue"):
        p.fail(f"invalid array element type '{element}'", start, code="invalid-type")
    return {"shape": shape, "elementType": element}


hooks.printer("!emitc.array")(shaped_text)


@hooks.verifier("!emitc.lvalue", "!emitc.ptr")
def _wraps_a_value(type_: DialectType) -> str | None:
    banned = ("emitc.lvalue", "emitc.array") if type_.name == "emitc.lvalue" else ("emitc.lvalue",)
    held = type_.parameters[0][1]
    return f"!{type_.name} cannot wrap '{held}'" if is_a(held, *banned) else None


@hooks.verifier("!emitc.opaque")
def _names_a_type(type_: DialectType) -> str | None:
    if not type_.get("value"):
        return "expected non empty string in !emitc.opaque type"
    if type_.get("value")[-1] == "*":
        return "a pointer may not be the outer type of !emitc.opaque: use !emitc.ptr"
    return None


def _initialiser_type(type_: Type) -> Type:
    return TensorType(type_.get("elementType"), type_.get("shape")) if is_a(type_, "emitc.array") else type_


@parses_directive(*_INITIAL_VALUES)
def _parse_initial_value(p: OpParser) -> tuple[Attribute, Attribute | None]:
    type_ = p.type()
    return TypeAttr(type_), p.attribute(_initialiser_type(type_)) if p.accept("=") else None


@prints_directive(*_INITIAL_VALUES)
def _print_initial_value(p: Printer, op: Operation, type_: TypeAttr, value: Attribute | None) -> None:
    p.write(p.type(type_.value), f" = {p.attribute(value, elide_type=True)}" if value else "")


@parses("emitc.include")
def _parse_include(p: OpParser, draft: Draft) -> None:
    is_standard = p.accept("<")
    draft.attributes["include"] = StringAttr(p.string())
    if is_standard:
        p.expect(">", "to end a standard include")
        draft.attributes["is_standard_include"] = UNIT


@parses("emitc.for")
def _parse_for(p: OpParser, draft: Draft) -> None:
    counter = p.argument()
    bounds = structured.parse_range(p)
    counter.type = p.type() if p.accept(":") else INDEX
    draft.add_operands(bounds, counter.type)
    structured.parse_body(p, draft, [counter])
    p.attr_dict()


@parses("emitc.do")
def _parse_do(p: OpParser, draft: Draft) -> None:
    draft.regions.append(structured.parse_block(p))
    p.expect_keyword("while")
    draft.regions.append(p.region())
    p.attr_dict_with_keyword()


@prints("emitc.do")
def _print_do(p: Printer, op: Operation) -> None:
    for word, region in zip((" ", " while "), op.regions, strict=True):
        p.write(word)
        p.region(region)
    p.attr_dict(op, keyword=True)


@parses("emitc.expression")
def _parse_expression(p: OpParser, draft: Draft) -> None:
    uses = p.operands()
    p.unit_keyword("noinline", "do_not_inline")
    signature = p.colon_type()
    if not isinstance(signature, FunctionType) or len(signature.results) != 1:
        p.fail_op("expected a function type with a single return type")
    draft.add_operands(uses, signature.inputs)
    draft.result_types += signature.results
    # The body's arguments take the operands' names.
    draft.regions.append(p.region([*map(Argument, uses, signature.inputs)]))


@rule("emitc.for", when=has_readable_types)
def _for(op: Operation) -> Findings:
    yield require(argument_types(op.regions[0]) == op.operand_types[:1], "expected one argument, of the bounds' type")


@rule("emitc.func", when=has_readable_types)
def _function(op: Operation) -> Findings:
    if signature := functions.function_type(op):
        if any(is_a(type_, "emitc.lvalue") for type_ in signature.inputs):
            yield "cannot have lvalue type as argument"
        yield require(len(signature.results) <= 1, "requires zero or exactly one result")
        yield require(not any(is_a(type_, "emitc.array") for type_ in signature.results), "cannot return array type")


@rule("emitc.call_opaque", when=has_readable_types)
def _opaque_call(op: Operation) -> Findings:
    yield require(op.attribute("callee", StringAttr).value, "callee must not be empty")
    indices = [item.value for item in items(op, "args") if isinstance(item, IntegerAttr) and item.type is INDEX]
    yield require(all(0 <= index < len(op.operands) for index in indices), "index argument is out of range")
    yield require(not any(is_a(type_, "emitc.array") for type_ in op.result_types), "cannot return array type")


@rule("emitc.assign", when=has_readable_types)
def _assign(op: Operation) -> Findings:
    yield equal("the assigned value's", op.operands[1].type, part(op.operands[0].type, "valueType"))


@rule("emitc.add", "emitc.sub", when=has_readable_types)
def _pointer_arithmetic(op: Operation) -> Findings:
    left, right = (is_a(type_, "emitc.ptr") for type_ in op.operand_types)
    yield require(not right or left == (op.name == "emitc.sub"), "has a pointer where C takes none")
    if (left or right) and any(isinstance(t, FloatType) for t in op.operand_types):
        yield "moves a pointer by a float"


@rule("emitc.subscript", when=has_readable_types)
def _subscript(op: Operation) -> Findings:
    base = op.operands[0].type
    indices = len(op.operands) - 1
    if is_a(base, "emitc.array", "emitc.ptr"):
        rank = len(base.get("shape", [0]))
        yield require(indices == rank, f"on '{base}' requires {rank} indices, but has {indices}")
        yield equal("the result's", part(op.result.type, "valueType"), base.get("elementType") or base.get("pointee"))


@rule("emitc.global", when=has_readable_types)
def _global(op: Operation) -> Findings:
    if {"static_specifier", "extern_specifier"} <= op.attributes.keys():
        yield "cannot be both static and extern"

"""The tosa ops that MLIR parses in C++."""

import re

from mlir_lsp.dialects.shared import structured
from mlir_lsp.dialects.shared.enums import enum_case, enum_cases
from mlir_lsp.ir.attributes import Attribute, DenseElementsAttr, TypeAttr, type_of
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.dense import elements, from_values
from mlir_lsp.ir.operation import Operation, Region
from mlir_lsp.ir.types import INDEX, UNKNOWN, FunctionType, OpaqueType, RankedType, TensorType, Type
from mlir_lsp.syntax.cursor import BARE_NAME, Unreadable
from mlir_lsp.syntax.draft import Draft, Use
from mlir_lsp.syntax.hooks import parses, parses_directive, prints, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer

#: Their dictionaries take an enum's case as a bare word: `{nan_mode = IGNORE}`.
_WITH_BARE_ENUMS = [
    f"tosa.{name}"
    for name in (
        *("apply_scale", "argmax", "cast_from_block_scaled", "cast_to_block_scaled", "clamp", "matmul_t_block_scaled"),
        *("max_pool2d", "maximum", "minimum", "reduce_max", "reduce_min", "rescale", "resize"),
    )
]


def _enum_of(definition: OpDef, name: str) -> str | None:
    field = definition.attributes.get(name)
    storage = field.constraint.storage if field else None
    return storage if storage and storage.startswith("tosa.") else None


def _signature(p: OpParser, draft: Draft, uses: list[Use]) -> FunctionType:
    start, signature = p.pos, p.type()
    if not isinstance(signature, FunctionType):
        p.fail("expected a function type such as (tensor<f32>) -> tensor<f32>", start)
    draft.add_operands(uses, signature.inputs)
    draft.result_types += signature.results
    return signature


@parses(*_WITH_BARE_ENUMS)
def _parse_with_enums(p: OpParser, draft: Draft) -> None:
    def entry() -> None:
        start, name = p.pos, p.keyword()
        p.expect("=")
        enum, value_start = _enum_of(draft.definition, name), p.pos
        if enum and (word := p.optional_keyword()):
            cases = enum_cases(enum)
            if word not in cases:
                message = f"invalid {name} value: {word}; expected one of {', '.join(cases)}"
                p.fail(message, value_start, code="attribute-constraint")
            p.add_attributes({name: cases[word]}, start)
        else:
            p.add_attributes({name: p.attribute()}, start)

    uses = p.separated(p.operand)
    p.optional_delimited("{}", entry)
    p.expect(":", "and a function type")
    _signature(p, draft, uses)


@prints(*_WITH_BARE_ENUMS)
def _print_with_enums(p: Printer, op: Operation) -> None:
    def entry(name: str, value: Attribute) -> str:
        if not re.fullmatch(BARE_NAME, name):
            raise Unreadable
        enum = _enum_of(op.definition, name)
        return f"{name} = {(enum and enum_case(value, enum)) or p.attribute(value)}"

    p.write(" ", p.values(op.operands))
    if op.attributes:
        p.write(" {", ", ".join(entry(name, op.attributes[name]) for name in sorted(op.attributes)), "}")
    p.write(" : ", p.functional_type(op.operand_types, op.result_types))


@parses("tosa.cond_if")
def _parse_if(p: OpParser, draft: Draft) -> None:
    condition = p.operand()
    uses = None
    if p.at("("):
        # The names before `=` bind nothing: each region declares its own arguments.
        uses = p.assignments()[1]
    draft.add_operand(condition, p.colon_type())
    if uses is None:
        draft.result_types += p.optional_arrow_types()
    else:
        _signature(p, draft, uses)
    draft.regions.append(p.region())
    draft.regions.append(p.region() if p.accept_keyword("else") else Region())
    p.attr_dict()


@prints("tosa.cond_if")
def _print_if(p: Printer, op: Operation) -> None:
    condition, *inputs = op.operands
    p.write(" ", p.value(condition))
    if inputs:
        p.write(" ", p.assignments(op.body.arguments, inputs), " : ", p.type(condition.type), " ")
        p.write(p.functional_type(op.operand_types[1:], op.result_types), " ")
    else:
        p.write(" : ", p.type(condition.type), " ", p.arrow_types(op.result_types), " ")
    p.region(op.regions[0])
    p.write(" else ")
    p.region(op.regions[1])
    p.attr_dict(op)


@parses("tosa.while_loop")
def _parse_while(p: OpParser, draft: Draft) -> None:
    arguments, uses = p.assignments() if p.at("(") else ([], [])
    p.expect(":", "and a function type")
    for argument, type_ in zip(arguments, _signature(p, draft, uses).inputs, strict=True):
        argument.type = type_
    structured.parse_while_regions(p, draft, arguments)


@prints("tosa.while_loop")
def _print_while(p: Printer, op: Operation) -> None:
    if op.body.argument_types != op.operand_types:
        raise Unreadable
    p.write(" ", p.assignments(op.body.arguments, op.operands), " : ")
    p.write(p.functional_type(op.operand_types, op.result_types), " ")
    structured.print_while_regions(p, op)


def variable_type(shape: DenseElementsAttr, element: TypeAttr) -> TensorType:
    return TensorType(element.value, tuple([None if size < 0 else size for size in elements(shape)]))


@parses_directive("tosa.VariableOpTypeOrInitialValue")
def _parse_variable(p: OpParser) -> tuple[DenseElementsAttr, TypeAttr, Attribute | None]:
    start = p.pos
    initial = p.attribute() if p.accept("=") else None
    type_: Type | None = type_of(initial) if initial else p.colon_type()
    if type_ is UNKNOWN or isinstance(type_, OpaqueType):
        raise Unreadable
    if not isinstance(type_, RankedType):
        p.fail("expected ranked type: a variable is a tensor of known rank", start)
    shape = from_values(TensorType(INDEX, (type_.rank,)), [-1 if size is None else size for size in type_.shape])
    return shape, TypeAttr(type_.element), initial


@prints_directive("tosa.VariableOpTypeOrInitialValue")
def _print_variable(
    p: Printer, op: Operation, shape: DenseElementsAttr, element: TypeAttr, initial: Attribute | None
) -> None:
    type_ = variable_type(shape, element)
    if initial and type_of(initial) is not type_:
        raise Unreadable
    p.write(f"= {p.attribute(initial)}" if initial else f": {p.type(type_)}")

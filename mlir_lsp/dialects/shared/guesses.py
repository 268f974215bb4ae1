"""Guesses the syntax that a project writes in C++, for kinds of op that are written much the same everywhere.

It is only tried: text that does not fit makes the op opaque, and is never an error.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mlir_lsp.dialects.shared.functions import parse_function
from mlir_lsp.dialects.shared.guessed_directives import with_guesses
from mlir_lsp.ir.attributes import DenseElementsAttr, DenseResourceAttr, FloatAttr, IntegerAttr
from mlir_lsp.ir.definitions import OpDef, ValueDef
from mlir_lsp.ir.types import I1, Type
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.braces import STRING
from mlir_lsp.syntax.cursor import ParseError, Unreadable
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.formats.parsing import parser_for
from mlir_lsp.syntax.hooks import OpParse
from mlir_lsp.syntax.literals.classes import is_handwritten
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.recovery import DOTTED_NAME, RESULTS_AND_NAME

_ends_on_its_line = re.compile(r"\}|\Z|loc\b").match
_starts_statement = re.compile(
    rf"\^|{RESULTS_AND_NAME}|{STRING}\s*\(|{DOTTED_NAME}|[#!][\w$.-]+\s*=|\{{-#|(?:module|return)\b"
).match


def guessed_parser(definition: OpDef, registry: Registry) -> OpParse | None:
    """Returns a parser to try for an op that has C++ syntax, or a `custom<>` directive in its format."""
    if definition.format is None:
        required = {name for name, field in definition.attributes.items() if not field.optional}
        parse = next((parse for applies, parse in _CUSTOMS if applies(definition, required)), None)
    else:
        format_ = with_guesses(definition, definition.format)
        parse = parser_for(replace(definition, format=format_, compiled={}), registry) if format_ else None
    return partial(_try, parse) if parse else None


def _try(parse: OpParse, p: OpParser, draft: Draft) -> None:
    try:
        parse(p, draft)
    except ParseError as error:
        p.gave_up_at = max(p.gave_up_at, error.end)
        raise Unreadable from None
    if not (_ends_on_its_line(p.text, p.pos) or _is_followed_by_statement(p)):
        raise Unreadable


def _is_followed_by_statement(p: OpParser) -> bool:
    if p.text.find("\n", p.end, p.pos) < 0:
        return False
    word = p.peek_keyword()
    return bool(_starts_statement(p.text, p.pos) or (word and p.registry.op(f"func.{word}")))


def _require_fit(group: ValueDef, type_: Type) -> None:
    """Gives up on a type that the op would not take: it is a sign that its C++ reads the text in another way."""
    verdict = group.constraint.test(type_)
    if verdict is False or (verdict is None and is_handwritten(group.constraint.storage)):
        raise Unreadable


def _is_function(op: OpDef, required: set[str]) -> bool:
    return (
        "FunctionOpInterface" in op.traits
        and required == {"sym_name", "function_type"}
        and [(region.variadic, region.min_blocks) for region in op.regions] == [(False, 0)]
        and not (op.operands or op.results or "SingleBlockImplicitTerminator" in op.traits)
    )


def _is_constant(op: OpDef, required: set[str]) -> bool:
    return (
        "ConstantLike" in op.traits
        and "value" in op.attributes
        and required <= {"value"}
        and [group.arity for group in op.results] == ["one"]
        and not (op.operands or op.regions)
    )


def _parse_constant(p: OpParser, draft: Draft) -> None:
    """Parses `1 : i32`, `true` or `dense<1> : tensor<2xi32>`, whose type is also that of the result."""
    p.attr_dict()
    start = p.pos
    value = p.attribute()
    if not isinstance(value, IntegerAttr | FloatAttr | DenseElementsAttr | DenseResourceAttr):
        raise Unreadable
    is_typed = value.type is I1 or p.text.find(":", start, p.end) >= 0
    if not is_typed or draft.definition.attributes["value"].constraint.test(value) is False:
        raise Unreadable
    _require_fit(draft.definition.results[0], value.type)
    p.add_attributes({"value": value}, start)
    p.attr_dict()
    draft.result_types.append(value.type)


def _is_yield(op: OpDef, required: set[str]) -> bool:
    return (
        "IsTerminator" in op.traits
        and [group.arity for group in op.operands] == ["variadic"]
        and not (required or op.results or op.regions or op.successors)
    )


def _parse_yield(p: OpParser, draft: Draft) -> None:
    """Parses `%a, %b : i32, f32`, or nothing."""
    p.attr_dict()
    uses = p.operands()
    p.attr_dict()
    types = p.colon_types() if uses else []
    for type_ in types:
        _require_fit(draft.definition.operands[0], type_)
    draft.add_operands(uses, types)


#: Whether an op, with these required attributes, is of a kind; and the syntax of that kind.
_CUSTOMS: list[tuple[Callable[[OpDef, set[str]], bool], OpParse]] = [
    (_is_function, parse_function),
    (_is_constant, _parse_constant),
    (_is_yield, _parse_yield),
]

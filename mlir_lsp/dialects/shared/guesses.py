"""Syntax that a project writes in C++, but that by custom is much the same everywhere.

It is only tried: text that does not fit makes the op opaque, and is never an error.
"""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from mlir_lsp.dialects.shared.functions import VISIBILITIES, parse_function
from mlir_lsp.ir.attributes import StringAttr
from mlir_lsp.ir.types import FunctionType, Type
from mlir_lsp.schema.definitions import OpDef
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.cursor import ParseError, Unreadable
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.formats.elements import nested
from mlir_lsp.syntax.formats.parsing import parser_for
from mlir_lsp.syntax.hooks import OpParse, parses_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.recovery import DOTTED_NAME

_ends_statement = re.compile(rf'[}}^"%]|\Z|{DOTTED_NAME}|[#!][\w$.-]+\s*=|\{{-#|(?:module|return|loc)\b').match


#: Keeps these apart from the directives of bundled dialects.
_GUESS = "guess:"
#: Each directive that is tried, and how many arguments it may have. MLIR itself offers the first to any dialect.
_DIRECTIVES = {"DynamicIndexList": range(2, 6), "SameOperandsAndResultType": range(2, 9), "SymbolVisibility": (1,)}


def guessed_parser(definition: OpDef, registry: Registry) -> OpParse | None:
    """For an op that has C++ syntax, or a `custom<>` directive in its format."""
    if definition.format is not None:
        directives = [element for element in nested(definition.format) if element[0] == "custom"]
        if not all(len(arguments) in _DIRECTIVES.get(name, ()) for _, name, arguments in directives):
            return None
        parse = parser_for(replace(definition, format=_with_guesses(definition.format), compiled={}), registry)
        return partial(_try, parse) if parse else None
    required = {name for name, field in definition.attributes.items() if not field.optional}
    is_function = (
        "FunctionOpInterface" in definition.traits
        and required == {"sym_name", "function_type"}
        and [(region.variadic, region.min_blocks) for region in definition.regions] == [(False, 0)]
        and not (definition.operands or definition.results or "SingleBlockImplicitTerminator" in definition.traits)
    )
    return partial(_try, parse_function) if is_function else None


def _with_guesses(element: Any) -> Any:
    match element:
        case ["custom", str(name), arguments] if name != "DynamicIndexList":
            return ["custom", _GUESS + name, [["code", str(len(arguments))], *arguments]]
        case list():
            return [*map(_with_guesses, element)]
    return element


def _try(parse: OpParse, p: OpParser, draft: Draft) -> None:
    try:
        parse(p, draft)
    except ParseError as error:
        p.gave_up_at = max(p.gave_up_at, error.end)
        raise Unreadable from None
    if not _ends_statement(p.text, p.pos):
        raise Unreadable


@parses_directive(f"{_GUESS}SameOperandsAndResultType")
def _one_type_or_all(p: OpParser, count: str) -> list[Type]:
    """`T`, or `(T, U) -> V`. The last argument is the result."""
    type_ = p.type()
    if not isinstance(type_, FunctionType):
        return [type_] * int(count)
    if len(type_.inputs) != int(count) - 1 or len(type_.results) != 1:
        raise Unreadable
    return [*type_.inputs, *type_.results]


@parses_directive(f"{_GUESS}SymbolVisibility")
def _visibility(p: OpParser, _count: str) -> StringAttr | None:
    word = p.optional_keyword(VISIBILITIES)
    return StringAttr(word) if word else None

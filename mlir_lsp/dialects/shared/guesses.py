"""Syntax that a project writes in C++, but that by custom is much the same everywhere.

It is only tried: text that does not fit makes the op opaque, and is never an error.
"""

import re
from functools import partial

from mlir_lsp.dialects.shared.functions import parse_function
from mlir_lsp.schema.definitions import OpDef
from mlir_lsp.syntax.cursor import ParseError, Unreadable
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.hooks import OpParse
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.recovery import DOTTED_NAME

_ends_statement = re.compile(rf'[}}^"%]|\Z|{DOTTED_NAME}|[#!][\w$.-]+\s*=|\{{-#|(?:module|return|loc)\b').match


def guessed_parser(definition: OpDef) -> OpParse | None:
    required = {name for name, field in definition.attributes.items() if not field.optional}
    is_function = (
        definition.format is None
        and "FunctionOpInterface" in definition.traits
        and required == {"sym_name", "function_type"}
        and [(region.variadic, region.min_blocks) for region in definition.regions] == [(False, 0)]
        and not (definition.operands or definition.results or "SingleBlockImplicitTerminator" in definition.traits)
    )
    return partial(_try, parse_function) if is_function else None


def _try(parse: OpParse, p: OpParser, draft: Draft) -> None:
    try:
        parse(p, draft)
    except ParseError as error:
        p.gave_up_at = max(p.gave_up_at, error.end)
        raise Unreadable from None
    if not _ends_statement(p.text, p.pos):
        raise Unreadable

"""Stands in for the `custom<>` directives of a project's formats, whose C++ we cannot run."""

import re
from collections.abc import Sequence
from typing import Any

from mlir_lsp.dialects.shared.functions import VISIBILITIES
from mlir_lsp.ir.attributes import StringAttr
from mlir_lsp.ir.definitions import FormatElement, OpDef
from mlir_lsp.ir.types import UNKNOWN, FunctionType, Type
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.formats.elements import SPACING, nested, unqualified
from mlir_lsp.syntax.hooks import parses_directive
from mlir_lsp.syntax.literals.parser import parse_type
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.recovery import looks_like_region

#: Keeps these apart from the directives of bundled dialects.
_GUESS = "guess:"
#: MLIR itself offers these to any dialect. With each, how many arguments it may have.
_OFFERED = {"DynamicIndexList": range(2, 6), "DimensionList": (1,)}
#: Projects copy these from one another, or from MLIR's dialects.
_COPIED = {"SameOperandsAndResultType": range(2, 9), "SymbolVisibility": (1,), "AsyncDependencies": (2,)}
#: Up to the end of the line, or to anything that may be a value, a block, a region, a string or a comment.
_plain_text = re.compile(r'[^\n%^{}"/]*').match
_CONTINUATIONS = (",", ":", "=", "(", "<", "[", "->")


def with_guesses(definition: OpDef, format_: Sequence[FormatElement]) -> list[Any] | None:
    """Returns the format with a guess for each directive. None if an unknown one reads values, regions or the name."""
    directives = [element for element in nested(format_) if element[0] == "custom"]
    if not all(_is_customary(found) or _can_pass_over(definition, found[2]) for found in directives):
        return None
    written = [e for e in format_ if e != ["attr-dict"] and not (e[0] == "literal" and e[1] in SPACING)]
    last = written[-1] if written else None

    def guessed(element: Any) -> Any:
        match element:
            case ["custom", str(name), arguments] if not _is_customary(element):
                types = [argument for argument in arguments if unqualified(argument)[0][0] == "type"]
                facts = len(types), ["attr-dict"] in arguments, element is last
                return ["custom", _GUESS, [*(["code", fact] for fact in facts), *types]]
            case ["custom", str(name), arguments] if name in _COPIED:
                return ["custom", _GUESS + name, [["code", len(arguments)], *arguments]]
            case list():
                return [*map(guessed, element)]
        return element

    return [*map(guessed, format_)]


def _is_customary(directive: FormatElement) -> bool:
    _, name, arguments = directive
    return len(arguments) in (_OFFERED | _COPIED).get(name, ()) and ["attr-dict"] not in arguments


def _can_pass_over(definition: OpDef, arguments: Sequence[FormatElement]) -> bool:
    for argument in arguments:
        match unqualified(argument)[0]:
            case ["var", name] if name in definition.attributes and name != "sym_name":
                pass
            case ["type", ["var", _] | ["results"]] | ["attr-dict" | "prop-dict" | "ref" | "code", *_]:
                pass
            case _:
                return False
    return True


@parses_directive(_GUESS)
def _pass_over(p: OpParser, type_count: int, has_dictionary: bool, is_last: bool) -> Type | list[Type] | None:
    """Skips a directive of attributes and types: as empty, or as the rest of the line if it comes last.

    The op stays opaque, but the rest of its format gives its operands, regions and stated types.
    """
    p.draft.is_untyped = True
    if has_dictionary:
        if not looks_like_region(p.text, p.pos):
            p.attr_dict()
        p.attr_dict_with_keyword()
    is_on_the_line = p.text.find("\n", p.end, p.pos) < 0
    if is_last and is_on_the_line:
        text = _plain_text(p.text, p.pos)[0].rstrip()  # type: ignore[index]
        if text.endswith(_CONTINUATIONS):
            raise Unreadable
        if text:
            p.seek(p.pos + len(text))
    elif p.draft.definition.regions and not looks_like_region(p.text, p.pos) and (p.at("{") or not is_on_the_line):
        # What the directive reads would be taken for the region.
        raise Unreadable
    return UNKNOWN if type_count == 1 else [UNKNOWN] * type_count or None


@parses_directive(f"{_GUESS}SameOperandsAndResultType")
def _one_type_or_all(p: OpParser, count: int) -> list[Type]:
    """Parses `T` or `(T, U) -> V`. The last argument is the result."""
    type_ = p.type()
    if not isinstance(type_, FunctionType):
        return [type_] * count
    if len(type_.inputs) != count - 1 or len(type_.results) != 1:
        raise Unreadable
    return [*type_.inputs, *type_.results]


@parses_directive(f"{_GUESS}SymbolVisibility")
def _visibility(p: OpParser, _count: int) -> StringAttr | None:
    word = p.optional_keyword(VISIBILITIES)
    return StringAttr(word) if word else None


@parses_directive(f"{_GUESS}AsyncDependencies")
def _async(p: OpParser, _count: int) -> tuple[Type | None, list[Use]]:
    """Parses `async [%token, ...]` as the gpu dialect does, but with the type of the op's own optional result."""
    token = None
    if p.accept_keyword("async"):
        spellings = [group.constraint.buildable for group in p.draft.definition.results if group.arity == "optional"]
        token = parse_type(spellings[0], p.registry) if len(spellings) == 1 and spellings[0] else UNKNOWN
    return token, p.optional_operands("[]")

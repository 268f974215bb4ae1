"""An op's syntax as a flat row of pieces, for snippets, signature help and completion."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from mlir_lsp.ide import written_forms
from mlir_lsp.ir.definitions import AttrField, EnumDef, FormatElement, OpDef, ParametricDef
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.formats.elements import (
    SPACING,
    dialect_storage,
    find_part,
    is_list,
    nested,
    subject,
    unqualified,
)
from mlir_lsp.syntax.literals.classes import DENSE_ARRAYS

Kind = Literal[
    "literal", "operand", "type", "attribute", "symbol", "successor", "region", "dictionary", "binding", "custom"
]

_SIGILS: dict[str, Kind] = {
    "%": "operand",
    "!": "type",
    "#": "attribute",
    "@": "symbol",
    "^": "successor",
    "&": "binding",
    "?": "custom",
    "{}": "region",
    "{=}": "dictionary",
}
_LABELS = {"operand": "%{}", "type": "type({})", "symbol": "@{}", "successor": "^{}", "binding": "%{}"}
_written_piece = re.compile(
    r"( ?)(?:(?:([%!#@^&?])(\w+)(?!\.?\w)(\.\.\.)?|(\{=?\}))(?:⟨([^⟩]*)⟩)?|(->|#?[\w.]+|[^«» ]))|[«»]"
).finditer
_TYPES: list[FormatElement] = [["literal", ":"], ["functional-type", ["operands"], ["results"]]]
#: A value of each kind of attribute, by its storage class. What is between backticks is to be filled in.
_EXAMPLES: dict[str | None, str] = {
    **{storage: f"array<{element}: `0`>" for storage, element in DENSE_ARRAYS.items()},
    **dict.fromkeys(("FlatSymbolRefAttr", "SymbolRefAttr"), "@`name`"),
    "AffineMapAttr": "affine_map<(`d0`) -> (`d0`)>",
    "ArrayAttr": "[`0`]",
    "BoolAttr": "`true`",
    "DenseBoolArrayAttr": "array<i1: `true`>",
    "DenseIntElementsAttr": "dense<`1`> : tensor<`2`xi64>",
    "FloatAttr": "`0.0`",
    "IntegerAttr": "`0`",
    "StringAttr": '"`text`"',
    "TypeAttr": "`type`",
}


class Piece(NamedTuple):
    kind: Kind
    #: A literal's text, or the name of what fills a slot.
    name: str
    #: Whether a space comes before it. None only while a format is being read, where it leaves that open.
    is_spaced: bool | None = None
    is_list: bool = False
    #: On the first piece of an optional group: how many pieces the group has.
    group: int = 0
    #: What a snippet has here, as `written_forms` explains.
    example: str = ""

    @property
    def label(self) -> str:
        if self.kind in ("region", "dictionary"):
            return f"{{{self.name or '…'}}}"
        return _LABELS.get(self.kind, "{}").format(self.name)

    @property
    def choices(self) -> list[str]:
        return self.example.split("|") if "|" in self.example else []


def form_of(definition: OpDef, is_generic: bool = False) -> Sequence[Piece] | None:
    """What follows the op's name. None where only C++ knows, or the op has only the generic form."""
    key = "generic form" if is_generic else "form"
    if key not in definition.compiled:
        definition.compiled[key] = (_generic_form if is_generic else _custom_form)(definition)
    found: Sequence[Piece] | None = definition.compiled[key]
    return found


def _generic_form(definition: OpDef) -> Sequence[Piece]:
    if not definition.known:
        first, *rest = _written_out(written_forms.GENERIC)
        return [first._replace(is_spaced=False), *rest]
    successors = [Piece("successor", each.name, is_list=each.variadic) for each in definition.successors]
    regions = [Piece("region", "", is_list=each.variadic) for each in definition.regions]
    needed = _dictionary(definition, ())
    properties = [Piece("literal", "<", True), *(needed or [Piece("dictionary", "")]), Piece("literal", ">")]
    return _spaced(
        [
            *_bracketed("()", _each("operand", "operands", definition)),
            *(_bracketed("[]", _listed(successors)) if successors else ()),
            *(properties if needed else _optional(properties) if definition.attributes else ()),
            *(_bracketed("()", _listed(regions), is_spaced=True) if regions else ()),
            *_pieces(_TYPES, definition),
        ]
    )


def _custom_form(definition: OpDef) -> Sequence[Piece] | None:
    text, elements = written_forms.OPS.get(definition.hook_key), definition.format
    if text is None and elements is None and definition.has_cpp_syntax:
        dialect = definition.hook_key.partition(".")[0]
        if "FunctionOpInterface" in definition.traits:
            text = written_forms.FUNCTION
        elif dialect == "linalg" and [group.name for group in definition.operands] == ["inputs", "outputs"]:
            text = written_forms.STRUCTURED
        elif dialect == "tosa" and not definition.regions:
            # These have C++ syntax only to let an enum's case stand bare in the dictionary.
            elements = [["operands"], ["attr-dict"], *_TYPES]
    if text is not None:
        return _written_out(text)
    try:
        return None if elements is None else _spaced(_pieces(elements, definition))
    except Unreadable:
        return None


@cache
def _written_out(text: str) -> tuple[Piece, ...]:
    pieces, first = list[Piece](), 0
    for found in _written_piece(f" {text}"):
        space, sigil, name, dots, braces, example, literal = found.groups("")
        if found[0] == "«":
            first = len(pieces)
        elif found[0] == "»":
            pieces[first:] = _optional(pieces[first:])
        elif literal:
            pieces.append(Piece("literal", literal, bool(space)))
        else:
            name = name or ", ".join(re.findall(r"(\w+) =", example) if braces == "{=}" else ())
            pieces.append(Piece(_SIGILS[sigil or braces], name, bool(space), bool(dots), example=example))
    return tuple(pieces)


def _optional(pieces: Sequence[Piece]) -> list[Piece]:
    return [pieces[0]._replace(group=len(pieces)), *pieces[1:]] if pieces else []


def _listed(pieces: Sequence[Piece]) -> list[Piece]:
    return [each for piece in pieces for each in (Piece("literal", ","), piece)][1:]


def _bracketed(brackets: str, pieces: Sequence[Piece], is_spaced: bool | None = None) -> list[Piece]:
    return [Piece("literal", brackets[0], is_spaced), *pieces, Piece("literal", brackets[1])]


def _each(kind: Kind, name: str, definition: OpDef) -> list[Piece]:
    """For a part, or for "operands" or "results": those are spelt out where their number is fixed."""
    groups = {"operands": definition.operands, "results": definition.results}.get(name)
    if groups is None:
        return [Piece(kind, name, is_list=is_list(find_part(definition, name)[1]))]
    if all(group.arity == "one" and group.name for group in groups):
        return _listed([Piece(kind, group.name) for group in groups])
    return [Piece(kind, name, is_list=True)]


def _pieces(elements: Sequence[FormatElement], definition: OpDef) -> list[Piece]:
    pieces, is_spaced = list[Piece](), None
    for element in elements:
        if element[0] == "literal" and element[1] in SPACING:
            is_spaced = bool(element[1])
        elif made := list(_element(element, definition)):
            pieces += [made[0] if is_spaced is None else made[0]._replace(is_spaced=is_spaced), *made[1:]]
            is_spaced = None
    return pieces


def _element(element: FormatElement, definition: OpDef) -> Iterator[Piece]:
    element, is_qualified = unqualified(element)
    match element:
        case ["literal", text]:
            yield Piece("literal", text)
        case ["var", name] if is_qualified and name in definition.attributes:
            yield Piece("attribute", name, example=f"#{name}")
        case ["var", name]:
            yield from _variable(name, definition)
        case ["type", inner]:
            yield from _each("type", subject(inner), definition)
        case ["functional-type", inputs, outputs]:
            results = _each("type", subject(outputs), definition)
            yield from (*_bracketed("()", _each("type", subject(inputs), definition)), Piece("literal", "->"))
            yield from results if len(results) == 1 else _bracketed("()", results)
        case ["optional", then, otherwise, _]:
            yield from (*_optional(_pieces(then, definition)), *_optional(_pieces(otherwise, definition)))
        case ["oilist", clauses]:
            for clause in clauses:
                yield from _optional(_pieces(clause, definition))
        case ["custom", name, arguments]:
            yield from _directive(name, arguments, definition)
        case ["attr-dict"]:
            yield from _dictionary(definition, definition.format or ())
        case ["attr-dict-with-keyword"]:
            keyword, needed = Piece("literal", "attributes"), _dictionary(definition, definition.format or ())
            yield from [keyword, *needed] if needed else _optional([keyword, Piece("dictionary", "")])
        case ["operands"]:
            yield from _each("operand", "operands", definition)
        case ["successors"]:
            yield Piece("successor", "successors", is_list=True)
        case ["regions"]:
            yield Piece("region", "", is_list=True)


def _directive(name: str, arguments: Sequence[FormatElement], definition: OpDef) -> Sequence[Piece]:
    first = subject(arguments[0]) if arguments and arguments[0][0] != "code" else name
    text = written_forms.DIRECTIVES.get(f"{definition.dialect}.{name}", written_forms.DIRECTIVES.get(name))
    if text is None:
        is_region = any(region.name == first for region in definition.regions)
        return [Piece("region", "") if is_region else Piece("custom", first)]
    if any(argument[0] == "code" and "Paren" in argument[1] for argument in arguments):
        text = text.replace("[", "(").replace("]", ")")
    return _written_out(text.replace("{0}", first))


def _dictionary(definition: OpDef, elements: Sequence[FormatElement]) -> list[Piece]:
    """With the attributes that are required, and that have no place among the elements."""
    placed = {element[1] for element in nested(elements) if element[0] == "var"}
    placed |= {group.segments for group in definition.operands if elements}
    fields = [field for field in definition.attributes.values() if not field.optional and field.name not in placed]
    example = ", ".join(f"{field.name} = {example_of(field) or '`0`'}" for field in fields)
    return [Piece("dictionary", ", ".join(field.name for field in fields), example=example)] if fields else []


def example_of(field: AttrField) -> str:
    """As it is written in a dictionary. Empty where there is no one shape."""
    storage, type_ = field.constraint.storage, field.constraint.value_type
    is_typed = storage in ("IntegerAttr", "FloatAttr") and type_ not in (None, "i64", "f64")
    return _EXAMPLES.get(storage, "") + f" : {type_}" * is_typed


def _variable(name: str, definition: OpDef) -> Iterator[Piece]:
    kind, part = find_part(definition, name)
    if kind != "attribute":
        yield Piece("type" if kind == "result" else kind, "" if kind == "region" else name, is_list=is_list(part))
        return
    constraint = definition.attributes[name].constraint
    if constraint.kind == "SymbolNameAttr" or (constraint.storage or "").endswith("SymbolRefAttr"):
        yield Piece("symbol", name)
    elif constraint.storage in (*DENSE_ARRAYS, "ArrayAttr"):
        yield from _bracketed("[]", [Piece("attribute", name, is_list=True)], is_spaced=True)
    elif name == "sym_visibility":
        yield Piece("attribute", name, example='"private"|"public"|"nested"')
    elif constraint.kind != "UnitAttr":
        yield Piece("type" if constraint.kind == "TypeAttrBase" else "attribute", name)


def _spaced(pieces: list[Piece]) -> list[Piece]:
    def is_spaced(before: Piece | None, piece: Piece) -> bool:
        left, right = (each.name if each and each.kind == "literal" else "" for each in (before, piece))
        if left in ("(", "[", "<") or right in (")", "]", ">", ","):
            return False
        if right.isidentifier() or (before is None and not right):
            return True
        if piece.is_spaced is not None:
            return piece.is_spaced
        return right not in ("(", "[", "<") or left in (",", ":", "=", "->", "]")

    return [
        piece._replace(is_spaced=is_spaced(before, piece))
        for before, piece in zip([None, *pieces], pieces, strict=False)
    ]


def wrapped_enum(field: AttrField, registry: Registry) -> tuple[ParametricDef, EnumDef, bool] | None:
    """The dialect attribute that holds an enum, the enum, and whether it stands in angle brackets."""
    definition = registry.attribute(dialect_storage(field.constraint.storage) or "")
    if definition is None or len(definition.parameters) != 1 or definition.parameters[0].enum is None:
        return None
    return definition, definition.parameters[0].enum, is_bracketed(definition)


def enum_in_format(field: AttrField, registry: Registry) -> tuple[EnumDef | None, str]:
    """Returns the attribute's enum, if it has one, and how a format writes a case, which `{}` stands for."""
    if wrapped := wrapped_enum(field, registry):
        return wrapped[1], "<{}>" if wrapped[2] else "{}"
    keyword = field.constraint.keyword
    return field.constraint.enum, f"{keyword}<{{}}>" if keyword else "{}"


def is_bracketed(definition: ParametricDef) -> bool:
    return ["literal", "<"] in map(list, definition.format or ())


def required(pieces: Sequence[Piece]) -> Iterator[Piece]:
    index = 0
    while index < len(pieces):
        if not pieces[index].group:
            yield pieces[index]
        index += pieces[index].group or 1

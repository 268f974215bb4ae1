"""Attributes: their names in a dictionary, their values, and what stands in the angle brackets of one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mlir_lsp.ide.completion.items import Item, Request
from mlir_lsp.ide.forms import example_of, wrapped_enum
from mlir_lsp.ide.snippets import with_stops
from mlir_lsp.ide.statements import Statement
from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.ir.definitions import EnumDef, ParametricDef
from mlir_lsp.syntax.formats.elements import nested
from mlir_lsp.syntax.literals.strings import keyword_or_string

_BUILTIN = {
    "true": "true",
    "false": "false",
    "dense": "dense<`0`>",
    "array": "array<`i64`: `0`>",
    "affine_map": "affine_map<(`d0`) -> (`d0`)>",
    "affine_set": "affine_set<(`d0`) : (`d0 >= 0`)>",
    "strided": "strided<[`1`], offset: `0`>",
    "dense_resource": "dense_resource<`name`>",
    "sparse": "sparse<`[[0]]`, `[1]`>",
    "unit": "unit",
}
#: Attributes that no definition lists, by where they go. One with a value has its ` = `.
_DISCARDABLE = {
    "builtin.module": (
        "gpu.container_module",
        "transform.with_named_sequence",
        "dlti.dl_spec = ",
        "llvm.data_layout = ",
    ),
    "alias": ("indexing_maps = ", "iterator_types = "),
    "func.func": ("llvm.emit_c_interface",),
    "argument": (
        "llvm.noalias",
        "llvm.align = ",
        "bufferization.writable = ",
        "transform.readonly",
        "transform.consumed",
    ),
}
#: What the strings of an attribute may say.
STRINGS = {"iterator_types": ("parallel", "reduction"), "sym_visibility": ("private", "public", "nested")}
#: The first word of the items of an attribute that is a list.
_ITEMS = {"indexing_maps": "affine_map", "in_bounds": "true"}
_AFFINE_OPERATORS = ("floordiv", "ceildiv", "mod")
_is_name = re.compile(r"[A-Za-z_]\w*").fullmatch


def cases(enum: EnumDef, shape: str = "{}") -> Iterator[Item]:
    for case in map(keyword_or_string, enum.cases):
        yield Item(case, "case", enum.name, "" if shape == "{}" else shape.replace("{}", case))


def key_of(statement: Statement) -> str:
    """The name of the attribute whose value, or an item of it, is at the cursor."""
    at = statement.opened[-1] if statement.bracket == "[" else len(statement.words)
    return statement.word_before(at - 1) if statement.word_before(at) == "=" else ""


def attribute_values(request: Request, statement: Statement) -> Iterator[Item]:
    key = key_of(statement)
    field = statement.op.definition.attributes.get(key) if statement.last == "=" else None
    if field and (wrapped := wrapped_enum(field, request.registry)):
        name, is_bare = wrapped[0].name, statement.op.definition.dialect == "tosa" and not statement.is_generic
        shape = f"#{name}<{{}}>" if wrapped[2] else f"#{name.replace('.', '<', 1)} {{}}>"
        yield from cases(wrapped[1], "{}" if is_bare else shape)
    elif field and (enum := field.constraint.enum):
        yield from (Item(case, "case", enum.name, f"{value} : i{enum.width}") for case, value in enum.cases.items())
    else:
        yield from (Item(f'"{text}"', "case") for text in STRINGS.get(key, ()))
        example = example_of(field) if field else _BUILTIN.get(_ITEMS.get(key, ""), "")
        if (head := example.partition("<")[0].strip("`")) in _BUILTIN:
            yield _keyword(request, head, example)
        yield from builtin_attributes(request)


def builtin_attributes(request: Request) -> Iterator[Item]:
    return (_keyword(request, name, example) for name, example in _BUILTIN.items())


def _keyword(request: Request, name: str, example: str) -> Item:
    return Item(name, "keyword", snippet=with_stops(example) if "<" in example and request.rest[:1] != "<" else "")


def attribute_names(request: Request, statement: Statement) -> Iterator[Item]:
    op, start = statement.op, statement.opened[-1]
    given = {word for before, word in pairwise(statement.words[start:]) if before in "{,"}
    given |= set(re.findall(r",\s*([\w$.]+)", statement.rest.partition("}")[0]))
    has_value = request.rest.lstrip().startswith("=")
    is_of_argument = is_function(op) and statement.words[statement.opened[0]] == "("
    is_own = len(statement.opened) == 1 or statement.words[statement.opened[0] : start] == ["<"]
    found: dict[str, tuple[str, bool]] = {}
    if is_own:
        placed = {piece.name for piece in statement.form if piece.kind in ("attribute", "type", "symbol")}
        placed |= {each[1] for each in nested(op.definition.format or ()) if each[0] == "var"}
        placed |= {"function_type", "arg_attrs", "res_attrs", "sym_visibility"} if "sym_name" in placed else set()
        for field in sorted(op.definition.attributes.values(), key=lambda field: field.optional):
            if statement.is_generic or field.name not in placed:
                found[field.name] = field.constraint.summary, field.constraint.kind != "UnitAttr"
    for name in request.nearby.keys(op.name) if request.prefix or not found else ():
        found.setdefault(name, ("", False))
    for name in _DISCARDABLE.get("argument" if is_of_argument else op.name if is_own else "", ()):
        found[name.removesuffix(" = ")] = "", name.endswith(" = ")
    for name, (about, takes_value) in found.items():
        if name not in given:
            yield Item(name, "attribute", about, f"{name} = " if takes_value and not has_value else "")


def parameters(definition: ParametricDef, statement: Statement) -> Iterator[Item]:
    """In the angle brackets of a dialect's type or attribute."""
    inside = statement.inside
    elements = list(nested(definition.format or ()))
    named = [parameter for parameter in definition.parameters if inside[-2:] == [parameter.name, "="]]
    if not named and any(element[0] == "struct" for element in elements):
        unused = (parameter for parameter in definition.parameters if parameter.name not in inside)
        yield from (Item(each.name, "attribute", each.cpp, f"{each.name} = ") for each in unused)
    for parameter in named or definition.parameters:
        if parameter.enum:
            yield from cases(parameter.enum)
    yield from (Item(each[1], "keyword") for each in elements if each[0] == "literal" and _is_name(each[1]))


def affine_words(statement: Statement, start: int) -> Iterator[Item]:
    """In a map or a set whose list of dimensions opens at `start`."""
    words = statement.words[start:]
    end = next((index for index, word in enumerate(words) if word in ("->", ":")), len(words))
    declared = [*filter(_is_name, words[:end])]
    if end == len(words):
        letter = "s" if statement.bracket == "[" else "d"
        if statement.last in ("(", "[", ",") and all(re.fullmatch("[ds][0-9]+", name) for name in declared):
            yield Item(f"{letter}{sum(name[0] == letter for name in declared)}", "value")
    elif statement.last in declared or statement.last == ")" or statement.last.isdigit():
        yield from affine_operators()
    else:
        yield from (Item(name, "value") for name in sorted(declared, key=lambda name: name in words[end:]))


def affine_operators() -> Iterator[Item]:
    return (Item(name, "keyword") for name in _AFFINE_OPERATORS)

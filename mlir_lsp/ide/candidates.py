"""What completion offers besides ops and values. Each source yields its best first, and only as far as it is read."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from mlir_lsp.ide.fitting import operand_types
from mlir_lsp.ide.forms import wrapped_enum
from mlir_lsp.ide.markdown import clipped
from mlir_lsp.ide.op_docs import dialect_summary
from mlir_lsp.ide.referents import declares_symbol, symbol_in, tables_around
from mlir_lsp.ide.signatures import function_type
from mlir_lsp.ide.statements import Statement, progress_of
from mlir_lsp.ir.attributes import LocationAttr
from mlir_lsp.ir.operation import Region
from mlir_lsp.schema.definitions import AttrField, EnumDef, ParametricDef
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.directives import alias_name, alias_value
from mlir_lsp.syntax.literals.strings import keyword_or_string
from mlir_lsp.workspace.places import Places

LONGEST_DETAIL = 80
_SCALARS = ("index", "i1", "i8", "i16", "i32", "i64", "f16", "bf16", "f32", "f64", "si32", "ui8", "ui32", "none")
_CONTAINERS = {
    **{name: f"{name}<${{1:4}}x${{2:f32}}>" for name in ("memref", "tensor", "vector")},
    **{name: f"{name}<${{1:f32}}>" for name in ("complex", "tuple")},
}
_ATTRIBUTES = {
    "true": "",
    "false": "",
    "dense": "dense<${1:0}> : ${2:type}",
    "array": "array<${1:i64}: ${2:0}>",
    "affine_map": "affine_map<(${1:d0}) -> (${2:d0})>",
    "affine_set": "affine_set<(${1:d0}) : (${2:d0 >= 0})>",
}
#: Telling whether a dialect has types means loading it.
_MOST_LOADED = 3
_outer_symbols = re.compile(r"(?:@[\w$.]+::)*@$").search

Kind = Literal["value", "op", "dialect", "literal", "symbol", "block", "alias", "type", "attribute", "case", "keyword"]


class Item(NamedTuple):
    label: str
    kind: Kind
    detail: str
    #: What is inserted, where that is not the label.
    text: str = ""
    #: The same for an editor that takes snippets.
    snippet: str = ""


def _brief(thing: object) -> str:
    return clipped(str(thing), LONGEST_DETAIL)


def symbols(statement: Statement, places: Places, lead: str, prefix: str) -> Iterator[Item]:
    """`lead` is the line through the `@`. For a call, functions come first."""
    op, form = statement.op, statement.form
    if any(form[index].name == "sym_name" for index in progress_of(statement).expected):
        return
    regions = list(tables_around(op))
    path = _outer_symbols(lead[-400:])
    for name in path[0].replace("@", "").split("::")[:-1] if path else ():
        outer = (symbol_in(region, name, places) for region in regions)
        regions = [found.regions[0] for found in outer if found and found.regions][:1]
    later: list[Item] = []
    for region in regions:
        for name, ops in places.part.verifier.context.symbols.table(region).items():
            if name.startswith(prefix) and (
                found := next((o for o in ops if o is not op and declares_symbol(o)), None)
            ):
                item = Item(f"@{keyword_or_string(name)}", "symbol", _brief(function_type(found) or found.name))
                if found.has_trait("FunctionOpInterface") or not op.has_trait("CallOpInterface"):
                    yield item
                else:
                    later.append(item)
    yield from later


def blocks(region: Region, prefix: str) -> Iterator[Item]:
    """Nothing may branch to the first."""
    for block in region.blocks[1:]:
        if block.label and block.label != "^" and block.label.startswith(prefix):
            yield Item(block.label, "block", _brief(", ".join(map(str, block.argument_types))))


def aliases(places: Places, offset: int, prefix: str, is_location: bool) -> Iterator[Item]:
    """Only a location's alias may be defined further down."""
    for name, op in places.part.aliases.definitions.items():
        if name.startswith(prefix) and isinstance(alias_value(op), LocationAttr) == is_location:
            start, end = places.span(op)
            if is_location or end < offset:
                written = places.text(Span(start, min(end, start + len(name) + 2 * LONGEST_DETAIL)))
                yield Item(name, "alias", _brief(" ".join(written.partition("=")[2].split())))


def dialects(registry: Registry, sigil: str, prefix: str) -> Iterator[Item]:
    names = [name for name in registry.dialect_names() if name.startswith(prefix) and name != "builtin"]
    for name in names:
        dialect = registry.dialect(name) if len(names) <= _MOST_LOADED else None
        if dialect is None or (dialect.types if sigil == "!" else dialect.attributes):
            yield Item(sigil + name, "dialect", dialect_summary(name))


def words(statement: Statement, registry: Registry) -> Iterator[Item]:
    """What has no sigil: attribute names, enum cases, types and keywords."""
    typed, bracket = statement.words, statement.bracket
    last, opener = typed[-1] if typed else "", typed[statement.opened[-1] - 1] if statement.opened else ""
    if bracket == "<" and opener in _CONTAINERS:
        yield from _types(_SCALARS, ("vector", "complex"))
    elif bracket == "<" and opener[0] in "#!":
        # `#gpu<dim x>` is `#gpu.dim<x>`.
        name = ".".join([opener[1:], *typed[statement.opened[-1] + 1 :][: "." not in opener]])
        yield from _parameters((registry.type if opener[0] == "!" else registry.attribute)(name), typed)
    elif bracket == "{" and last in ("{", ","):
        yield from _attribute_names(statement)
    elif bracket == "{" and last == "=":
        yield from _attribute_values(statement.op.definition.attributes.get(typed[-2]), registry)
    else:
        yield from _by_form(statement, registry, last)


def _by_form(statement: Statement, registry: Registry, last: str) -> Iterator[Item]:
    op, form = statement.op, statement.form
    expected = [form[index] for index in progress_of(statement).expected] if statement.bracket != "{" else []
    for piece in expected:
        if piece.kind == "attribute" and (field := op.definition.attributes.get(piece.name)):
            yield from _cases_of_slot(field, registry, statement.bracket == "<")
        elif piece.kind == "literal" and piece.name.isidentifier():
            yield Item(piece.name, "keyword", "")
    if last in (":", "->") or any(piece.kind == "type" for piece in expected) or _is_in_type_list(statement):
        likely = (text for text in map(str, operand_types(statement)) if len(text) <= 4 * LONGEST_DETAIL)
        yield from _types([*likely, *_SCALARS], _CONTAINERS)
    elif not last and (name := alias_name(op)):
        is_type = name[0] == "!"
        yield from builtin_types() if is_type else _attribute_values(None, registry)


def _is_in_type_list(statement: Statement) -> bool:
    """Going by punctuation alone, for an op whose syntax is not known."""
    if statement.form or statement.words[-1:] not in (["("], [","]):
        return False
    return any(word in (":", "->") for word in statement.words) and statement.bracket in ("", "(")


def builtin_types() -> Iterator[Item]:
    return _types(_SCALARS, _CONTAINERS)


def _types(plain: Iterable[str], containers: Iterable[str]) -> Iterator[Item]:
    yield from (Item(name, "type", "") for name in plain)
    yield from (Item(name, "type", "", snippet=_CONTAINERS[name]) for name in containers)


def _cases(enum: EnumDef, shape: str = "{}") -> Iterator[Item]:
    for case in map(keyword_or_string, enum.cases):
        yield Item(case, "case", enum.name, "" if shape == "{}" else shape.replace("{}", case))


def _parameters(definition: ParametricDef | None, typed: list[str]) -> Iterator[Item]:
    parameters = definition.parameters if definition else ()
    named = [parameter for parameter in parameters if typed[-2:] == [parameter.name, "="]]
    for parameter in named or parameters:
        if parameter.enum:
            yield from _cases(parameter.enum)


def _cases_of_slot(field: AttrField, registry: Registry, is_in_brackets: bool) -> Iterator[Item]:
    if wrapped := wrapped_enum(field, registry):
        yield from _cases(wrapped[1], "<{}>" if wrapped[2] and not is_in_brackets else "{}")
    elif enum := field.constraint.enum:
        keyword = field.constraint.keyword
        yield from _cases(enum, f"{keyword}<{{}}>" if keyword and not is_in_brackets else "{}")


def _attribute_values(field: AttrField | None, registry: Registry) -> Iterator[Item]:
    if field and (wrapped := wrapped_enum(field, registry)):
        name = wrapped[0].name
        yield from _cases(wrapped[1], f"#{name}<{{}}>" if wrapped[2] else f"#{name.replace('.', '<', 1)} {{}}>")
    elif field and (enum := field.constraint.enum):
        yield from (Item(case, "case", enum.name, f"{value} : i{enum.width}") for case, value in enum.cases.items())
    else:
        yield from (Item(name, "keyword", "", snippet=snippet) for name, snippet in _ATTRIBUTES.items())


def _attribute_names(statement: Statement) -> Iterator[Item]:
    op = statement.op
    if sum(statement.words[index] == "{" for index in statement.opened) > 1:
        return
    has_value = re.match(r"[\w$.]*\s*=", statement.rest)
    given = {*statement.words, *re.findall(r"[,{]\s*([\w$.]+)", statement.rest)}
    given |= {piece.name for piece in statement.form if piece.kind not in ("literal", "operand")}
    for field in sorted(op.definition.attributes.values(), key=lambda field: field.optional):
        if field.name not in given:
            is_bare = has_value or field.constraint.kind == "UnitAttr"
            yield Item(field.name, "attribute", field.constraint.summary, "" if is_bare else f"{field.name} = ")

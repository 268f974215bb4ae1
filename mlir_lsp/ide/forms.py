"""An op's syntax as a flat row of pieces, for snippets, signature help and completion."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mlir_lsp.schema.definitions import AttrField, EnumDef, FormatElement, OpDef, ParametricDef
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.formats.elements import DENSE_ARRAYS, dialect_storage, find_part, is_list, subject, unqualified

Kind = Literal["literal", "operand", "type", "attribute", "symbol", "successor", "region", "custom"]

#: Slots are `%operand`, `!type`, `#attribute`, `@symbol`, `?anything` and `{}`. `...` makes a list, and «» an option.
_FUNCTION = "@sym_name(?arguments)« -> !results» {}"
_CARRIED = "« iter_args(?carried) -> (!results...)»"
_INS_AND_OUTS = "ins(%inputs... : !inputs...) outs(%outputs... : !outputs...)"
_MAPS = "{indexing_maps = [?maps], iterator_types = [?iterators]}"
_GENERIC = "(%operands...)«[^successors...]»« ({})» : (!operands...) -> !results"
#: For ops whose syntax is not declarative, or whose format says little.
_WRITTEN_OUT = {
    "affine.apply": "#map(%mapOperands...)«[%symbols...]»",
    "affine.for": f"?%i = ?lowerBound to ?upperBound« step #step»{_CARRIED} {{}}",
    "affine.if": "#condition(%dimensions...)«[%symbols...]»« -> !results» {}« else {}»",
    "affine.load": "%memref[?indices] : !memref",
    "affine.max": "#map(%operands...)«[%symbols...]»",
    "affine.min": "#map(%operands...)«[%symbols...]»",
    "affine.parallel": "(?%i) = (?lowerBounds) to (?upperBounds)« step (?steps)» {}",
    "affine.store": "%value, %memref[?indices] : !memref",
    "affine.vector_load": "%memref[?indices] : !memref, !result",
    "affine.vector_store": "%value, %memref[?indices] : !memref, !value",
    "arith.constant": "#value : !result",
    "arith.select": "%condition, %true_value, %false_value : !result",
    "scf.for": f"?%i = %lowerBound to %upperBound step %step{_CARRIED} {{}}",
    "scf.forall": "(?%i) in (?upperBounds)« shared_outs(?outputs) -> (!results...)» {}",
    "scf.if": "%condition« -> (!results...)» {}« else {}»",
    "scf.parallel": "(?%i) = (%lowerBound...) to (%upperBound...) step (%step...)« init (%initVals...)» {}",
    "scf.while": "(?carried) : (!inits...) -> !results {} do {}",
    "vector.transfer_read": "%base[%indices...], %padding«, %mask» : !base, !vector",
    "vector.transfer_write": "%valueToStore, %base[%indices...]«, %mask» : !valueToStore, !base",
    **dict.fromkeys(("affine.yield", "linalg.yield", "scf.yield"), "«%values... : !values...»"),
    "linalg.generic": f"{_MAPS} {_INS_AND_OUTS} {{}}« -> !results»",
}
_SIGILS: dict[str, Kind] = {"%": "operand", "!": "type", "#": "attribute", "@": "symbol", "^": "successor"}
_written_piece = re.compile(r"( ?)(?:([%!#@^?])(%?\w+)(\.\.\.)?|(\{\}|->|\w+|[^«» ]))|[«»]").finditer


class Piece(NamedTuple):
    kind: Kind
    #: A literal's text, or the name of what fills a slot.
    name: str
    is_spaced: bool = True
    is_list: bool = False
    #: On the first piece of an optional group: how many pieces the group has.
    group: int = 0

    @property
    def label(self) -> str:
        shapes = {"operand": "%{}", "type": "type({})", "symbol": "@{}", "successor": "^{}", "region": "{{…}}"}
        return shapes.get(self.kind, "{}").format(self.name)


def form_of(definition: OpDef, is_generic: bool = False) -> Sequence[Piece] | None:
    """What follows the op's name. None where only C++ knows."""
    if is_generic:
        return _written_out(_GENERIC)
    if "form" not in definition.compiled:
        definition.compiled["form"] = _custom_form(definition)
    found: Sequence[Piece] | None = definition.compiled["form"]
    return found


def _custom_form(definition: OpDef) -> Sequence[Piece] | None:
    if text := _WRITTEN_OUT.get(definition.hook_key):
        return _written_out(f"« {text[1:]}" if text[0] == "«" else f" {text}")
    if definition.format is not None:
        try:
            return _spaced(list(_pieces(definition.format, definition)))
        except Unreadable:
            return None
    if "FunctionOpInterface" in definition.traits:
        return _written_out(f" {_FUNCTION}")
    if definition.dialect == "linalg" and [group.name for group in definition.operands] == ["inputs", "outputs"]:
        return _written_out(f" {_INS_AND_OUTS}« -> !results»")
    return None


def _written_out(text: str) -> list[Piece]:
    pieces, first = list[Piece](), 0
    for found in _written_piece(text):
        space, sigil, name, dots, literal = found.groups()
        if found[0] == "«":
            first = len(pieces)
        elif found[0] == "»":
            pieces[first:] = _optional(pieces[first:])
        elif sigil:
            pieces.append(Piece(_SIGILS.get(sigil, "custom"), name, bool(space), bool(dots)))
        else:
            pieces.append(Piece("region" if literal == "{}" else "literal", literal, bool(space)))
    return pieces


def _optional(pieces: Sequence[Piece]) -> list[Piece]:
    return [pieces[0]._replace(group=len(pieces)), *pieces[1:]] if pieces else []


def _pieces(elements: Sequence[FormatElement], definition: OpDef) -> Iterator[Piece]:
    def listed(element: FormatElement) -> Piece:
        name = subject(element)
        return Piece("type", name, is_list=name in ("operands", "results") or is_list(find_part(definition, name)[1]))

    for element in elements:
        match unqualified(element)[0]:
            case ["literal", text] if text.strip():
                yield Piece("literal", text)
            case ["var", name]:
                yield from _variable(name, definition)
            case ["type", inner]:
                yield listed(inner)
            case ["functional-type", inputs, results]:
                yield from (Piece("literal", "("), listed(inputs), Piece("literal", ")"), Piece("literal", "->"))
                yield listed(results)
            case ["optional", then, otherwise, _]:
                yield from _optional(list(_pieces(then, definition)))
                yield from _optional(list(_pieces(otherwise, definition)))
            case ["oilist", clauses]:
                for clause in clauses:
                    yield from _optional(list(_pieces(clause, definition)))
            case ["custom", "DynamicIndexList", arguments]:
                yield from (Piece("literal", "["), Piece("custom", subject(arguments[0])), Piece("literal", "]"))
            case ["custom", name, arguments]:
                yield Piece("custom", subject(arguments[0]) if arguments and arguments[0][0] != "code" else name)
            case ["operands" | "successors" | "regions" as name]:
                kinds: dict[str, Kind] = {"operands": "operand", "successors": "successor", "regions": "region"}
                yield Piece(kinds[name], name, is_list=True)


def _variable(name: str, definition: OpDef) -> Iterator[Piece]:
    kind, part = find_part(definition, name)
    if kind != "attribute":
        yield Piece("type" if kind == "result" else kind, name, is_list=is_list(part))
        return
    constraint = definition.attributes[name].constraint
    if constraint.kind == "SymbolNameAttr" or (constraint.storage or "").endswith("SymbolRefAttr"):
        yield Piece("symbol", name)
    elif constraint.storage in DENSE_ARRAYS:
        yield from (Piece("literal", "["), Piece("attribute", name, is_list=True), Piece("literal", "]"))
    elif constraint.kind != "UnitAttr":
        yield Piece("type" if constraint.kind == "TypeAttrBase" else "attribute", name)


def _spaced(pieces: list[Piece]) -> list[Piece]:
    def is_spaced(before: Piece | None, piece: Piece) -> bool:
        left, right = (each.name if each and each.kind == "literal" else "" for each in (before, piece))
        if left in ("(", "[", "<") or right in (")", "]", ">", ","):
            return False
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
    return definition, definition.parameters[0].enum, ["literal", "<"] in map(list, definition.format or ())


def required(pieces: Sequence[Piece]) -> Iterator[Piece]:
    index = 0
    while index < len(pieces):
        if not pieces[index].group:
            yield pieces[index]
        index += pieces[index].group or 1

"""Renames a value, block, symbol or alias, unless the new name would mean something else."""

from mlir_lsp.document.document import Document
from mlir_lsp.ide.navigation import references_to
from mlir_lsp.ide.referents import (
    AliasReferent,
    BlockReferent,
    Mention,
    Referent,
    SymbolReferent,
    ValueReferent,
    is_suffix,
    mention_at,
    symbol_in,
)
from mlir_lsp.ide.tokens import Token, unquoted
from mlir_lsp.ir.operation import Value
from mlir_lsp.source.diagnostics import Span, TextEdit
from mlir_lsp.source.faults import Checkpoint, Refused
from mlir_lsp.syntax.literals.strings import keyword_or_string, quoted
from mlir_lsp.verify.names import Names, enclosing, is_defined_before, region_of


def _mention(document: Document, offset: int) -> Mention:
    mention = mention_at(document, offset)
    if mention is None:
        raise Refused("only a value, block, symbol or alias that is defined in this file can be renamed")
    return mention


def prepare_rename(document: Document, offset: int) -> tuple[Span, str]:
    """The name's place, and the name."""
    token = _mention(document, offset).token
    return token.span, token.name


def rename(document: Document, offset: int, new_name: str, checkpoint: Checkpoint | None = None) -> list[TextEdit]:
    """The new name may leave its sigil out."""
    token, referent = _mention(document, offset)
    bare = new_name.strip().removeprefix(token.sigil)
    if token.sigil == "@" and len(bare) > 1 and bare[0] == bare[-1] == '"':
        bare = unquoted(bare)
    name = token.sigil + bare
    if name == token.name:
        return []
    if not bare or not (token.sigil == "@" or is_suffix(bare)):
        raise Refused(f"'{name}' is not a valid name: use letters, digits and $._- with no digit first, or a number")
    if token.sigil in "#!" and "." in bare:
        raise Refused("an alias's name cannot contain a '.': such names are reserved for dialects")
    if isinstance(referent, ValueReferent) and _shares_its_name(referent.first):
        raise Refused(f"'{token.name}' names both an op's operand and its body's argument: rename it by hand")
    if clash := _clash(referent, name):
        place = clash.definition()
        line = f" on line {document.buffer.position(place.start)[0] + 1}" if place else ""
        raise Refused(f"'{name}' is already defined{line}")
    return [TextEdit(use.token.span, _spelt(use.token, bare)) for use in references_to(referent, checkpoint)]


def _shares_its_name(value: Value) -> bool:
    holder = None if value.defining_op else region_of(value).parent
    return any(op and op.has_trait("ShadowsNames") for op in (holder, *value.users))


def _spelt(token: Token, bare: str) -> str:
    if token.is_string:
        return quoted(bare)
    return token.sigil + (keyword_or_string(bare) if token.sigil == "@" else bare)


def _clash(referent: Referent, name: str) -> Referent | None:
    places = referent.places
    match referent:
        case ValueReferent():
            value = _clashing_value(referent, name)
            return ValueReferent.of(places, value) if value else None
        case BlockReferent(block=block) if block.parent:
            return next((BlockReferent(places, other) for other in block.parent.blocks if other.label == name), None)
        case SymbolReferent(op=op):
            other = symbol_in(next(enclosing(op))[0], name[1:], places)
            return SymbolReferent(places, other) if other else None
        case AliasReferent() if name in places.part.aliases.definitions:
            return AliasReferent(places, name, places.part.aliases.definitions[name])
    return None


def _clashing_value(referent: ValueReferent, name: str) -> Value | None:
    value = referent.first
    for other in referent.places.part.names.definitions.get(name, ()):
        if region_of(other) is region_of(value) or _is_seen_by(other, value) or _is_seen_by(value, other):
            return other
    # What is left: names that an op we cannot read may bind.
    for user in referent.users():
        found, _, is_doubtful = Names.find(name, user)
        if found and is_doubtful:
            return found
        if user.source.loose and name in user.source.loose:
            return user.source.loose[name]
    return None


def _is_seen_by(outer: Value, inner: Value) -> bool:
    """Whether `outer`'s name is taken, or already in use, where `inner` is defined in a region below it."""
    holder = region_of(inner).parent
    for region, op in enclosing(holder) if holder else ():
        if region is region_of(outer):
            return is_defined_before(outer, op) or any(user.start < op.span.end for user in outer.users)
    return False

"""Reads and writes `loc(...)`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mlir_lsp.ir.attributes import UNKNOWN_ATTR, UNKNOWN_LOCATION, LocationAttr, OpaqueAttr
from mlir_lsp.syntax.cursor import SUFFIX, token
from mlir_lsp.syntax.literals.numbers import natural

if TYPE_CHECKING:
    from mlir_lsp.syntax.literals.parser import LiteralParser
    from mlir_lsp.syntax.literals.printer import LiteralPrinter

_plain_file = token(r'loc\("([^"\\\n]*)":([0-9]{1,9}):([0-9]{1,9})\)')
_alias = token(f"#{SUFFIX}")


def read(p: LiteralParser, allow_forward: bool) -> LocationAttr:
    if plain := p.match(_plain_file):
        return LocationAttr.at(plain[2], int(plain[3]), int(plain[4]))
    p.expect_keyword("loc")
    p.expect("(", "in location")
    alias = _alias(p.text, p.pos) if allow_forward else None
    if alias and "." not in alias[1] and p.alias(alias[1]) is None:
        p.match(_alias)
        found = LocationAttr("alias", (alias[1],))
    else:
        found = _instance(p)
    p.expect(")", "in location")
    return found


def _instance(p: LiteralParser) -> LocationAttr:
    start = p.pos
    if p.at("#"):
        found = p.attribute()
        # A dialect may define locations of its own.
        if found is UNKNOWN_ATTR or isinstance(found, OpaqueAttr):
            return UNKNOWN_LOCATION
        if not isinstance(found, LocationAttr):
            p.fail(f"expected location attribute, but got '{found}'", start, code="invalid-attribute")
        return found
    name = p.optional_string()
    if name is not None:
        return _file(p, name) if p.accept(":") else _named(p, name)
    if p.accept_keyword("callsite"):
        return p.nested(_callsite)
    if p.accept_keyword("fused"):
        return p.nested(_fused)
    if not p.accept_keyword("unknown"):
        p.expected("a location: a string, 'unknown', 'callsite' or 'fused'")
    return UNKNOWN_LOCATION


def _file(p: LiteralParser, name: str) -> LocationAttr:
    def number(what: str) -> int:
        return natural(p, f"an integer {what} number", 2**32 - 1)

    line = end_line = number("line")
    has_column = p.accept(":")
    column = end_column = number("column") if has_column else 0
    if has_column and p.accept_keyword("to"):
        end_line = line if p.at(":") else number("line")
        p.expect(":", "before the column that the range ends at")
        end_column = number("column")
    return LocationAttr("file", (name, line, column, end_line, end_column))


def _named(p: LiteralParser, name: str) -> LocationAttr:
    child = UNKNOWN_LOCATION
    if p.accept("("):
        child = p.nested(_instance)
        p.expect(")", "after the child location")
    return LocationAttr("name", (name, child))


def _callsite(p: LiteralParser) -> LocationAttr:
    p.expect("(", "in callsite location")
    callee = _instance(p)
    p.expect_keyword("at", "in callsite location")
    caller = _instance(p)
    p.expect(")", "in callsite location")
    return LocationAttr("callsite", (callee, caller))


def _fused(p: LiteralParser) -> LocationAttr:
    metadata = None
    if p.accept("<"):
        metadata = p.attribute()
        p.expect(">", "after fused location metadata")
    return LocationAttr("fused", (metadata, tuple(p.delimited("[]", lambda: _instance(p)))))


def text(printer: LiteralPrinter, location: LocationAttr) -> str:
    """Returns the text between `loc(` and `)`."""
    inner = printer.inner_location
    match location.kind, location.parts:
        case "file", (name, line, column, end_line, end_column):
            start = f"{printer.string(name)}:{line}:{column}"
            if (line, column) == (end_line, end_column):
                return start
            return f"{start} to {'' if line == end_line else end_line}:{end_column}"
        case "name", (name, child):
            return printer.string(name) + ("" if child is UNKNOWN_LOCATION else f"({inner(child)})")
        case "callsite", (callee, caller):
            return f"callsite({inner(callee)} at {inner(caller)})"
        case "fused", (metadata, members):
            return f"fused{f'<{printer.attribute(metadata)}>' if metadata else ''}[{printer.joined(members, inner)}]"
        case "alias", (name,):
            return str(name)
    return "unknown"

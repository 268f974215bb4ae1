"""Fast paths for two kinds of line that fill large files and never recur: constants, and aliases of locations.

Each returns the op that the parser would, or None to leave the line to the parser.
"""

import re
from collections.abc import Hashable
from typing import TYPE_CHECKING

from mlir_lsp.ir.attributes import LocationAttr, StringAttr
from mlir_lsp.ir.operation import Operation, Source, Status, Value
from mlir_lsp.syntax.cursor import SUFFIX, TRIVIA
from mlir_lsp.syntax.directives import ALIAS
from mlir_lsp.syntax.literals import attributes
from mlir_lsp.syntax.literals.numbers import NUMBER

if TYPE_CHECKING:
    from mlir_lsp.syntax.parser import Parser

#: This op's rules look at the kind of its type and at the element type, but not at the sizes or the number.
_CONSTANT = "arith.constant"
#: Numbers of one or two digits do recur, and templates are quicker.
_constant = re.compile(
    rf"(%{SUFFIX}) = {re.escape(_CONSTANT)} (?![0-9]{{1,2}} )(dense<)?(-?{NUMBER})(?(2)>)"
    r" : ((\w+<)?(?:[0-9]+x)*(?![0-9]+x)(\w+)(?(5)>))"
).fullmatch
_location_alias = re.compile(
    rf'(#\w+) = loc\("([^"\\\n]*)":([0-9]{{1,9}}):([0-9]{{1,9}})(\))\n{TRIVIA}(?=#[A-Za-z_]\w* =)', re.ASCII
).match
_DIRECTIVE = Source(Status.DIRECTIVE)


def constant(parser: "Parser", line: re.Match[str], sources: dict[Hashable, Source]) -> Operation | None:
    """Reads an `arith.constant` of one number. Constants with the same verdict share a Source from `sources`."""
    found = _constant(line[1])
    definition = found and parser.registry.op(_CONSTANT)
    if not (found and definition and definition.uses_hooks) or definition.is_reshaped:
        return None
    name, dense, number, spelling, container, element = found.groups()
    type_ = parser.plain_type(spelling)
    value = type_ and attributes.plain(number, type_, bool(dense))
    if not (type_ and value):
        return None
    key = container, element
    op = Operation(definition, {"value": value}, sources.get(key) or sources.setdefault(key, Source()))
    op.results = (Value(type_, op, name),)
    parser.end = line.end(1)
    parser.pos = line.end()
    return op


def location_alias(parser: "Parser") -> Operation | None:
    """Reads `#name = loc("file":line:column)`, where another alias follows it."""
    found = _location_alias(parser.text, parser.pos)
    if not found or found[1][1].isdigit() or parser.defined_aliases.find(found[1]) is not None:
        return None
    value = parser.defined_aliases[found[1]] = LocationAttr.at(found[2], int(found[3]), int(found[4]))
    parser.end = found.end(5)
    parser.pos = found.end()
    return Operation(ALIAS, {"name": StringAttr(found[1], None), "value": value}, _DIRECTIVE)

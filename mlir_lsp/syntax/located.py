"""Lets ops that differ in their trailing `loc(...)` share a template, as those of a dump with debug information do.

They then share a Source too, whose `location` is the first one's. Aliases of locations are mostly defined at the end
of the file, so a stamped op is taken on trust, and gets its flaw afterwards if the alias never came.
"""

import re
from copy import copy

from mlir_lsp.ir.attributes import LocationAttr
from mlir_lsp.ir.operation import Operation, Source
from mlir_lsp.ir.problems import At, Problem, Undefined
from mlir_lsp.syntax.directives import Aliases

_trailing = re.compile(r' loc\((?:(?P<alias>#[A-Za-z_]\w*)|"[\w./ <>-]*":[0-9]{1,9}:[0-9]{1,9})\)', re.ASCII).fullmatch


def undefined_location(name: str) -> Problem:
    message = f"alias '{name}' was never defined as a location"
    return Problem("undefined-alias", message, At("text", name), reason=Undefined(name))


class Located:
    """For one parse of a whole text."""

    def __init__(self, aliases: Aliases) -> None:
        self._aliases = aliases
        self._trusted: list[tuple[Operation, str]] = []

    def find(self, line: str) -> re.Match[str] | None:
        """The location that ends the line, unless it is sure to be wrong."""
        found = _trailing(line, line.rfind(" loc("))
        is_wrong = found and found["alias"] and not isinstance(self._aliases.find(found["alias"]), LocationAttr | None)
        return None if is_wrong else found

    def trust(self, op: Operation, location: re.Match[str]) -> None:
        if location["alias"] and op.source.location:
            self._trusted.append((op, location["alias"]))

    def settle(self) -> None:
        for op, name in self._trusted:
            if not isinstance(self._aliases.find(name), LocationAttr):
                op.source = copy(op.source)
                op.source.flaws = [*op.source.flaws, undefined_location(name)]


def shared_source(source: Source, location: re.Match[str]) -> Source:
    """Without the flaw of that location."""
    shared = copy(source)
    if source.location and source.flaws and source.flaws[-1].reason == Undefined(location["alias"]):
        shared.flaws = source.flaws[:-1]
    return shared

"""Lets ops that differ in their trailing `loc(...)` share a template, as those of a dump with debug information do.

Aliases of locations are mostly defined at the end of the file. So a stamped op's alias is taken on trust, and the op
gets its flaw afterwards if the definition never came.
"""

import re
from copy import copy

from mlir_lsp.ir.attributes import LocationAttr
from mlir_lsp.ir.operation import Operation, Source
from mlir_lsp.ir.problems import At, Problem, Undefined
from mlir_lsp.syntax.directives import Aliases

_trailing = re.compile(
    r' loc\((?P<text>(?P<alias>#[A-Za-z_]\w*)|"[\w./ <>-]*":[0-9]{1,9}:[0-9]{1,9})\)', re.ASCII
).fullmatch


def undefined_location(name: str) -> Problem:
    message = f"alias '{name}' was never defined as a location"
    return Problem("undefined-alias", message, At("text", name), reason=Undefined(name))


class TrailingLocations:
    """Gives stamped ops their locations, during one parse of a whole text."""

    def __init__(self, aliases: Aliases) -> None:
        self._aliases = aliases
        self._trusted: list[tuple[Operation, str]] = []

    def find(self, line: str) -> re.Match[str] | None:
        """Returns the location that ends the line, unless it names an alias of something else."""
        found = _trailing(line, line.rfind(" loc("))
        is_wrong = found and found["alias"] and not isinstance(self._aliases.find(found["alias"]), LocationAttr | None)
        return None if is_wrong else found

    def give(self, op: Operation, location: re.Match[str]) -> None:
        """Sets a stamped op's location to the one on its own line. An op that we cannot parse has none."""
        if not op.source.is_parsed:
            return
        text = location["text"]
        defined = self._aliases.find(text)
        op.location = defined if isinstance(defined, LocationAttr) else text
        if location["alias"] and defined is None:
            self._trusted.append((op, text))

    def settle(self) -> None:
        """At the end of the text, gives a flaw to each op whose alias was never defined."""
        for op, name in self._trusted:
            if not isinstance(self._aliases.find(name), LocationAttr):
                op.source = copy(op.source)
                op.source.flaws = [*op.source.flaws, undefined_location(name)]


def shared_source(op: Operation, location: re.Match[str]) -> Source:
    """A copy of the op's Source for its template, without the flaw that the op's own location caused."""
    source = op.source
    shared = copy(source)
    if op.location and source.flaws and source.flaws[-1].reason == Undefined(location["alias"]):
        shared.flaws = source.flaws[:-1]
    return shared

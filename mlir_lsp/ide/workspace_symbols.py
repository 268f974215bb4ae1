"""Symbols by name: in open documents from their outlines, and in other files from a glance at their text."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mlir_lsp.ide.outline import Entry, Kind
from mlir_lsp.ide.tokens import unquoted
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.braces import STRING
from mlir_lsp.syntax.cursor import BARE_NAME

_declarations = re.compile(
    rf"\n(?P<lead>[ \t]*(?P<op>{BARE_NAME})(?:[ \t]+(?:\w+|{STRING}))*[ \t]+)(?P<name>@(?:{BARE_NAME}|{STRING}))"
    rf'|\n(?P<before>[ \t]*"(?P<generic>{BARE_NAME})"\(\)[^\n]{{0,2000}}?\bsym_name = )(?P<string>{STRING})'
).finditer
_KINDS: dict[str, Kind] = {"func": "function", "module": "module", "global": "variable"}


class Glimpse(NamedTuple):
    name: str
    kind: Kind
    line: int
    #: The line up to the name, and the name as it is written.
    lead: str
    written: str


def score(query: str, name: str) -> int | None:
    """Lower is better: the name, its start, a part of it, its letters in order. None if it is none of those."""
    query, name = query.casefold().lstrip("@#!"), name.casefold().lstrip("@#!")
    if query in name:
        return 0 if query == name else 1 if name.startswith(query) else 2
    letters = iter(name)
    return 3 if all(letter in letters for letter in query) else None


def flattened(entries: Iterable[Entry], container: str = "") -> Iterator[tuple[Entry, str]]:
    """Each that has a name of its own, with its container's."""
    for entry in entries:
        is_named = entry.name[0] in "@#!"
        if is_named:
            yield entry, container
        yield from flattened(entry.children, entry.name if is_named else container)


def glimpses(text: str, registry: Registry) -> Iterator[Glimpse]:
    """The symbols that are declared on the first line of their op."""
    text, line, counted = f"\n{text}", 0, 0
    for found in _declarations(text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        op, written = found["op"] or found["generic"], found["name"] or found["string"]
        opens_region = text.endswith("{", 0, text.find("\n", found.end()))
        if kind := _kind(op, registry, opens_region or bool(found["generic"])):
            name = f"@{unquoted(written.removeprefix('@'))}"
            yield Glimpse(name, kind, line, found["lead"] or found["before"], written)


def _kind(op: str, registry: Registry, looks_declared: bool) -> Kind | None:
    definition = registry.op(op if "." in op else f"builtin.{op}")
    if definition is None:
        mnemonic = op.rpartition(".")[2]
        return _KINDS.get(mnemonic, "function" if looks_declared else None)
    if "sym_name" not in definition.attributes:
        return None
    if "SymbolTable" in definition.traits:
        return "module"
    return "function" if "function_type" in definition.attributes else "variable"

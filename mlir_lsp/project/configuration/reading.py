"""Checks the shape of values from the file. What is wrong is noted and left out; the rest still applies."""

import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from mlir_lsp.source.similarity import spelling_hint

#: The keys and list indices that lead to a value.
KeyPath = tuple[str | int, ...]

REGISTERED = "registered_dialects"
LOWERINGS = "lowerings"
DEPENDENT = "dependent_dialects"
_is_dialect_name = re.compile(r"[A-Za-z_][A-Za-z0-9_$]*").fullmatch


class Mistake(NamedTuple):
    message: str
    path: KeyPath = ()
    #: Whether the key is at fault, and not its value.
    in_key: bool = False
    #: The line and column, from 0, in a file that is not TOML and so has no keys.
    position: tuple[int, int] | None = None


def table_at(value: Any, path: KeyPath, holding: str, mistakes: list[Mistake]) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    mistakes.append(Mistake(f"'{path[-1]}' must be a table of {holding}", path))
    return {}


def unknown_keys(table: Collection[str], path: KeyPath, known: Collection[str]) -> Iterator[Mistake]:
    for key in table:
        if key not in known:
            hint = spelling_hint(key, known) or f"; the keys here are {', '.join(known)}"
            yield Mistake(f"unknown key '{key}'{hint}", (*path, key), in_key=True)


def dialect_list(value: Any, path: KeyPath, mistakes: list[Mistake]) -> tuple[str, ...] | None:
    if not isinstance(value, list):
        mistakes.append(Mistake(f"""'{path[-1]}' must be a list of dialects, such as ["func", "arith"]""", path))
        return None
    names = []
    for index, name in enumerate(value):
        if isinstance(name, str) and _is_dialect_name(name):
            names.append(name)
        else:
            message = f"{name!r} is not a dialect's name, which is what its ops' names have before the first dot"
            mistakes.append(Mistake(message, (*path, index)))
    return tuple(names)

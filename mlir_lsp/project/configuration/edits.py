"""Adds names to a list in a TOML text, leaving its comments and layout as they are."""

import json
import re
import tomllib
from collections.abc import Sequence
from functools import reduce
from operator import getitem

from mlir_lsp.project.configuration.places import Place, find_places
from mlir_lsp.project.configuration.reading import KeyPath
from mlir_lsp.source.diagnostics import Span, TextEdit

#: What may follow an item on its line, if the list goes on below.
_rest_of_line = re.compile(r"[ \t]*(,)?[ \t]*(?:#[^\n]*)?(?=\n)").match


def add_to_list(text: str, path: Sequence[str], names: Sequence[str]) -> list[TextEdit]:
    """A list that a table lacks is made. No edits if the names are there, or the text has no place for them."""
    try:
        table = reduce(getitem, path[:-1], tomllib.loads(text))
        listed = table.get(path[-1], [])
    except (ValueError, LookupError, TypeError, AttributeError):
        return []
    if not isinstance(listed, list) or not (items := [json.dumps(name) for name in names if name not in listed]):
        return []
    places = find_places(text)
    if (place := places.get(tuple(path))) is None:
        return _add_pair(text, places, tuple(path), f"[{', '.join(items)}]")
    if place.value is None:
        return []
    if not listed:
        return [_insert(place.value.start + 1, ", ".join(items))]
    return _append(text, places[*path, len(listed) - 1].key, items)


def _insert(at: int, text: str) -> TextEdit:
    return TextEdit(Span(at, at), text)


def _before(text: str, at: int) -> str:
    """On its line."""
    return text[text.rfind("\n", 0, at) + 1 : at]


def _append(text: str, last: Span, items: Sequence[str]) -> list[TextEdit]:
    indent, rest = _before(text, last.start), _rest_of_line(text, last.end)
    if indent.strip() or not rest:
        return [_insert(last.end, "".join(f", {item}" for item in items))]
    lines = ",".join(f"\n{indent}{item}" for item in items)
    if rest[1]:
        return [_insert(rest.end(), f"{lines},")]
    if rest.end() == last.end:
        return [_insert(last.end, f",{lines}")]
    return [_insert(last.end, ","), _insert(rest.end(), lines)]


def _add_pair(text: str, places: dict[KeyPath, Place], path: tuple[str, ...], value: str) -> list[TextEdit]:
    """A table is written in braces, as dotted keys, under a header, or only in the headers of its own tables."""
    pair, table = f"{path[-1]} = {value}", places.get(path[:-1])
    if table is None:
        return [_insert(0, f"{pair}\n")]
    if table.value:
        is_empty = not text[table.value.start + 1 : table.value.end - 1].strip()
        return [_insert(table.value.start + 1, f" {pair}{' ' if is_empty else ','}")]
    start = table.key.start - len(_before(text, table.key.start))
    line_end = (text + "\n").index("\n", start)
    written = text[start : table.key.end]
    if not written.lstrip().startswith("["):
        prefix = re.split(r"[{,]", written)[-1]
        return [_insert(table.key.end - len(prefix), f"{prefix}.{pair}" + ("\n" if prefix == written else ","))]
    if text[table.key.end : line_end].lstrip().startswith("]"):
        return [_insert(line_end, f"\n{pair}")]
    own_header = re.compile(rf"(?m)^[ \t]*{re.escape(written.lstrip())}[ \t]*\].*").search(text, start)
    return [_insert(own_header.end(), f"\n{pair}") if own_header else _insert(start, f"{written}]\n{pair}\n\n")]

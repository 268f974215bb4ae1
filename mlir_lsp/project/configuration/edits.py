"""Adds names to a list in a TOML text, leaving its comments and layout as they are."""

from collections.abc import Sequence
from functools import reduce
from operator import getitem
from typing import Any

from mlir_lsp.source.diagnostics import Span, TextEdit, difference


def add_to_list(text: str, path: Sequence[str], names: Sequence[str]) -> list[TextEdit]:
    """Returns the edits that add the names, and the list if its table lacks it.

    There are none if the names are there, or the text has no place for them.
    """
    import tomlkit

    try:
        document: Any = tomlkit.parse(text)
        table = reduce(getitem, path[:-1], document)
        listed = table.get(path[-1], [])
    except (ValueError, LookupError, TypeError, AttributeError, tomlkit.exceptions.TOMLKitError):
        return []
    # tomlkit regroups the tables of a `[[list]]` that are written apart.
    if not isinstance(listed, list) or isinstance(listed, tomlkit.items.AoT) or document.as_string() != text:
        return []
    added = [name for name in names if name not in listed]
    if not added:
        return []
    if path[-1] in table:
        listed.extend(added)
        return [difference(text, document.as_string())]
    table[path[-1]] = added
    return [_above_comments(text, difference(text, document.as_string()))]


def _above_comments(text: str, edit: TextEdit) -> TextEdit:
    """Moves a new key above the comments that end its table, as those belong to the next table."""
    start, end = edit.span
    if start < end or start == len(text) or not text.endswith("\n", 0, start):
        return edit
    for line in reversed(text[:start].split("\n")[:-1]):
        ends_string = '"""' in line or "'''" in line
        if ends_string or line.strip()[:1] not in ("", "#"):
            break
        start -= len(line) + 1
    return TextEdit(Span(start, start), edit.text.rstrip() + "\n" if text[start] == "\n" else edit.text)

"""What is inserted for an op, in the TextMate snippet syntax that editors share."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from mlir_lsp.ide.forms import Piece, enum_in_format, form_of, is_bracketed, required
from mlir_lsp.ir.definitions import AttrField, OpDef
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.formats.elements import dialect_storage
from mlir_lsp.syntax.literals.strings import keyword_or_string


def literally(text: str) -> str:
    return re.sub(r"[$}\\]", r"\\\g<0>", text)


def with_stops(example: str, numbers: Iterator[int] | None = None) -> str:
    """What is between backticks becomes a placeholder."""
    numbers = numbers or count(1)
    parts = map(literally, example.split("`"))
    return "".join(_stop(part, numbers) if index % 2 else part for index, part in enumerate(parts))


def _stop(default: str, numbers: Iterator[int]) -> str:
    return f"${{{next(numbers)}:{default}}}" if default else f"${next(numbers)}"


def op_snippet(name: str, definition: OpDef, registry: Registry) -> str:
    """`name` is as it will be written. Optional groups are left out. Empty if there is only the name."""
    is_generic = definition.format is None and not definition.has_cpp_syntax
    rest = snippet_of(required(form_of(definition, is_generic) or ()), definition, registry)
    return rest and literally(f'"{definition.name}"' if is_generic else name) + rest


def snippet_of(pieces: Iterable[Piece], definition: OpDef, registry: Registry) -> str:
    numbers = count(1)
    return "".join(" " * bool(piece.is_spaced) + _piece(piece, definition, registry, numbers) for piece in pieces)


def _piece(piece: Piece, definition: OpDef, registry: Registry, numbers: Iterator[int]) -> str:
    if piece.kind == "literal":
        return literally(piece.name)
    if piece.kind == "dictionary":
        return f"{{{with_stops(piece.example or '``', numbers)}\\}}"
    if piece.kind == "region":
        body = with_stops(piece.example or "``", numbers)
        return f"{{\n{body}\n\\}}" if body[0] == "^" else f"{{\n\t{body}\n\\}}"
    field = definition.attributes.get(piece.name) if piece.kind == "attribute" else None
    if choices := piece.choices or (_cases(field, registry) if field else []):
        escaped = (re.sub(r"[,|\\]", r"\\\g<0>", choice) for choice in choices)
        return f"${{{next(numbers)}|{','.join(escaped)}|}}"
    text = piece.example or (_type(piece.name, definition) if piece.kind == "type" else piece.label)
    # A new name is typed over the placeholder, and an old one is completed from its sigil.
    if (piece.kind, piece.name) == ("symbol", "sym_name") or (piece.kind == "binding" and text[1:].isidentifier()):
        return f"{text[0]}${{{next(numbers)}:{'name' if piece.kind == 'symbol' else text[1:]}}}"
    marks = _marks(field, registry) if field and not piece.example else ""
    return f"{marks[:1]}${{{next(numbers)}:{literally(text)}}}{marks[1:]}"


def _marks(field: AttrField, registry: Registry) -> str:
    """What stands on either side of its value, in a format."""
    storage = field.constraint.storage
    holder = registry.attribute(dialect_storage(storage) or "")
    return '""' if storage == "StringAttr" else "<>" if holder and is_bracketed(holder) else ""


def _cases(field: AttrField, registry: Registry) -> list[str]:
    enum, shape = enum_in_format(field, registry)
    if enum is None or field.constraint.keyword:
        return []
    return [shape.format(case) for case in map(keyword_or_string, enum.cases)]


def _type(name: str, definition: OpDef) -> str:
    groups = (*definition.operands, *definition.results)
    return next((group.constraint.buildable for group in groups if group.name == name), None) or "type"

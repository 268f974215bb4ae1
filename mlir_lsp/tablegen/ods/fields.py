"""Typed access to a record's fields, in which a missing, unset or ill-typed field is simply empty."""

from collections.abc import Iterator
from typing import Any

from mlir_lsp.tablegen.records import Dag, Record, Value


def text(record: Record, name: str) -> str:
    value = record.get(name)
    return value if isinstance(value, str) else ""


def number(record: Record, name: str) -> int:
    value = record.get(name)
    return value if isinstance(value, int) else 0


def flag(record: Record, name: str) -> bool:
    return bool(number(record, name))


def child(record: Record, name: str) -> Record | None:
    value = record.get(name)
    return value if isinstance(value, Record) else None


def children(record: Record, name: str) -> list[Record]:
    value = record.get(name)
    return [item for item in value if isinstance(item, Record)] if isinstance(value, list) else []


def strings(record: Record, name: str) -> list[str]:
    value = record.get(name)
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def arguments(record: Record, name: str) -> list[tuple[Value, str]]:
    value = record.get(name)
    return [(item, label or "") for item, label in value.arguments] if isinstance(value, Dag) else []


def constraints(record: Record, name: str) -> list[tuple[Record, str]]:
    """Returns each argument's constraint, out of its `Arg<...>` or `Res<...>`, and its name."""
    parts = arguments(record, name)
    return [(child(part, "constraint") or part, label) for part, label in parts if isinstance(part, Record)]


def wrapped(record: Record, name: str) -> Iterator[Record]:
    """The record, the one that it wraps in the named field, and so on."""
    current: Record | None = record
    while current is not None:
        yield current
        current = child(current, name)


def compact(**entries: Any) -> dict[str, Any]:
    """The entries that are not empty. A zero is kept."""
    return {key: value for key, value in entries.items() if value or (value == 0 and value is not False)}

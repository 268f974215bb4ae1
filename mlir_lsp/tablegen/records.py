"""What reading a TableGen file gives: fully resolved records."""

from dataclasses import dataclass, field
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    line: int  # from 1
    column: int  # from 1


@dataclass(frozen=True, slots=True)
class Dag:
    operator: "Value"
    #: Each argument with its `$name`, if it has one.
    arguments: tuple[tuple["Value", str | None], ...]


class Record:
    """A `def`, named or anonymous. `record[field]` raises KeyError when there is no such field."""

    name: str
    #: Every superclass, direct or not, most basic first.
    classes: tuple[str, ...]
    place: Place
    anonymous: bool

    def __getitem__(self, name: str) -> "Value":
        raise NotImplementedError

    def get(self, name: str, default: "Value" = None) -> "Value":
        raise NotImplementedError

    def field_names(self) -> list[str]:
        raise NotImplementedError

    def is_a(self, class_name: str) -> bool:
        return class_name in self.classes


#: None is `?`. A bit is an int, code is a str, and `bits` is a list of ints, lowest first.
Value: TypeAlias = "int | str | list[Value] | Dag | Record | None"


@dataclass
class Records:
    defs: dict[str, Record] = field(default_factory=dict)

    def derived_from(self, class_name: str) -> list[Record]:
        return [record for record in self.defs.values() if record.is_a(class_name)]

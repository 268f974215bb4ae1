"""What reading a TableGen file gives: fully resolved records."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    line: int  # from 1
    column: int  # from 1


class TableGenError(Exception):
    def __init__(self, message: str, place: Place) -> None:
        super().__init__(message, place)
        self.message = message
        self.place = place

    def __str__(self) -> str:
        return f"{self.place.path}:{self.place.line}:{self.place.column}: {self.message}"


class MalformedError(TableGenError):
    """Wrong whatever the included files define: bad syntax, recursion without end, or a value that is too large."""


class UndefinedError(TableGenError):
    """A name, class or field that is missing here, but that another version of MLIR may have."""


class MissingFileError(UndefinedError):
    def __init__(self, included: str, place: Place) -> None:
        super().__init__(f"cannot find the included file '{included}'", place)
        self.included = included


class ExhaustedError(Exception):
    """The read is past a limit on its work. Even a tolerant reader stops."""

    def __init__(self, message: str, place: Place) -> None:
        super().__init__(message, place)
        self.message = message
        self.place = place


#: A class of each record that stands in for an undefined name, or that has a parent which is undefined.
UNDEFINED = "?"


@dataclass(frozen=True, slots=True)
class Dag:
    operator: "Value"
    #: Each argument with its `$name`, if it has one.
    arguments: tuple[tuple["Value", str | None], ...]
    operator_name: str | None = None


class Record:
    """A `def`, named or anonymous. `record[field]` raises KeyError when there is no such field.

    A field is computed when first asked for, so `record[field]` and `get` raise TableGenError if its value is faulty.
    """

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
    #: What `def` and `defm` made, in order. A `Class<...>` inside a value is reached through that value only.
    defs: dict[str, Record] = field(default_factory=dict)
    #: Every file that was read, the main one first.
    files: list[Path] = field(default_factory=list)
    #: What a tolerant reader passed over.
    errors: list[TableGenError] = field(default_factory=list)
    #: Where the statements are, among those, that would have defined records.
    dropped: list[Place] = field(default_factory=list)
    #: What `dump` statements said.
    notes: list[tuple[str, Place]] = field(default_factory=list)

    def derived_from(self, class_name: str) -> list[Record]:
        return [record for record in self.defs.values() if record.is_a(class_name)]

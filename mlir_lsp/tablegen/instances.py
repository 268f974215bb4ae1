"""Classes, and records whose fields are computed on demand.

Fields, template arguments and a body's variables are all slots of the record. A slot's code reads other slots
through the final record, which is what makes a `let` reach the fields that were defined before it.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TypeAlias

from mlir_lsp.tablegen.records import (
    UNDEFINED,
    ExhaustedError,
    MalformedError,
    Place,
    Record,
    Records,
    TableGenError,
    Value,
)
from mlir_lsp.tablegen.values import BUILTIN_TYPES, MAX_LENGTH, TooLargeError, ValueType, freeze, size_of

#: Computes a value, given the record and the variables of the enclosing `!foreach`, `!filter` and `!foldl`.
Code: TypeAlias = Callable[["Instance", tuple[Value, ...]], Value]

#: How long a chain of anonymous records, each made by the one before, may grow.
_MAX_DEPTH = 500
#: What handling a value costs, and each of its items and characters, as a share of one step.
_VALUE_COST = 1 / 8
_ITEM_COST = 1 / 128
_CHARACTER_COST = 1 / 2048
TOO_DEEP = "the recursion here is endless or too deep"


@dataclass(frozen=True, slots=True)
class Parameter:
    slot: str
    type: ValueType
    required: bool


@dataclass(eq=False, slots=True)
class Shape:
    """A class, or the body of one `def`, with all that it inherits."""

    name: str
    place: Place
    parameters: dict[str, Parameter] = field(default_factory=dict)
    classes: tuple[str, ...] = ()
    fields: dict[str, ValueType] = field(default_factory=dict)
    slots: dict[str, Code] = field(default_factory=dict)
    #: The `assert` and `dump` statements, which run for each record.
    checks: list[Code] = field(default_factory=list)

    def inherit(self, parent: "Shape", arguments: dict[str, Code]) -> None:
        self.classes = tuple(dict.fromkeys((*self.classes, *parent.classes, parent.name)))
        self.fields |= parent.fields
        self.slots |= parent.slots
        self.slots |= arguments
        self.checks = [*dict.fromkeys((*self.checks, *parent.checks))]


class Instance(Record):
    def __init__(self, name: str, shape: Shape, place: Place, horizon: int, *, anonymous: bool) -> None:
        self.name = name
        self.shape = shape
        self.classes = shape.classes
        self.place = place
        self.anonymous = anonymous
        #: How many defs came before. `!exists` and `!instances` see no later ones, however late they run.
        self.horizon = horizon
        self.depth = 0
        self.values: dict[str, Value] = {}
        self._computing: set[str] = set()

    def __repr__(self) -> str:
        return f"<def {self.name}>"

    def slot(self, name: str) -> Value:
        if name in self.values:
            return self.values[name]
        if name in self._computing:
            raise MalformedError(f"'{name}' of '{self.name}' is defined in terms of itself", self.place)
        if name not in self.shape.slots:
            raise TableGenError(f"'{self.shape.name}' is instantiated before its parameters are declared", self.place)
        self._computing.add(name)
        try:
            value = self.values[name] = self.shape.slots[name](self, ())
        finally:
            self._computing.remove(name)
        return value

    def __getitem__(self, name: str) -> Value:
        if name not in self.shape.fields:
            raise KeyError(name)
        try:
            return self.slot(name)
        except RecursionError:
            raise MalformedError(f"cannot compute '{name}' of '{self.name}': {TOO_DEEP}", self.place) from None

    def get(self, name: str, default: Value = None) -> Value:
        return self[name] if name in self.shape.fields else default

    def field_names(self) -> list[str]:
        return list(self.shape.fields)

    def run_checks(self) -> None:
        for check in self.shape.checks:
            check(self, ())


@dataclass(frozen=True, slots=True)
class Leniency:
    """For files that were written against other includes than those at hand. What is undefined gets a stand-in."""

    #: Whether what was defined at a place gives way to a later definition of the same name.
    is_provisional: Callable[[Place], bool]
    #: How many steps one read may take. A statement or an instantiation is one, and a large value is many.
    steps: int


class World:
    """All that one read has defined so far."""

    def __init__(self, *, tolerant: bool, leniency: Leniency | None = None) -> None:
        self.leniency = leniency
        self._steps = 0.0
        self.records = Records()
        self.classes: dict[str, Shape] = {}
        self.types: dict[str, ValueType] = dict(BUILTIN_TYPES)
        self.defs: dict[str, Instance] = {}
        self.variables: dict[str, Code] = {}
        self._tolerant = tolerant
        self._reported: set[tuple[str, Place]] = set()
        self._instances: dict[Hashable, Instance] = {}
        self._anonymous_count = 0

    def report(self, error: TableGenError) -> None:
        if not self._tolerant:
            raise error
        if (error.message, error.place) not in self._reported:
            self._reported.add((error.message, error.place))
            self.records.errors.append(error)

    def step(self, place: Place, cost: float = 1) -> None:
        self._steps += cost
        if self.leniency and self._steps > self.leniency.steps:
            raise ExhaustedError(f"this takes more than {self.leniency.steps:,} steps to evaluate", place)

    def measure(self, value: Value, place: Place, width: int = 0) -> Value:
        """Counts the work of making or reading a value, and refuses one that is too large.

        A part that is shared counts each time it occurs. Each item is about to become `width` bits, if that is given.
        """
        items, characters = size_of(value)
        items += (items or 1) * width
        is_too_large = items + characters > MAX_LENGTH
        self.step(
            place, _VALUE_COST + min(items, MAX_LENGTH) * _ITEM_COST + min(characters, MAX_LENGTH) * _CHARACTER_COST
        )
        if is_too_large:
            raise MalformedError(str(TooLargeError()), place)
        return value

    def gives_way(self, earlier: Shape | Instance | None) -> bool:
        return bool(earlier and self.leniency and self.leniency.is_provisional(earlier.place))

    def stand_in(self, name: str, error: TableGenError) -> Instance:
        if not self.leniency:
            raise error
        self.report(error)
        return Instance(name, Shape(name, error.place, classes=(UNDEFINED,)), error.place, 0, anonymous=True)

    def anonymous_name(self) -> str:
        self._anonymous_count += 1
        return f"anonymous_{self._anonymous_count - 1}"

    def outside_records(self, place: Place) -> Instance:
        """What code runs against when it belongs to no record."""
        return Instance("", Shape("", place), place, len(self.defs), anonymous=True)

    def instantiate(self, shape: Shape, arguments: dict[str, Value], maker: Instance, place: Place) -> Instance:
        key = shape, *arguments, *map(freeze, arguments.values())
        if known := self._instances.get(key):
            return known
        self.step(place)
        if maker.depth >= _MAX_DEPTH:
            raise MalformedError(f"cannot instantiate '{shape.name}': {TOO_DEEP}", place)
        record = Instance(self.anonymous_name(), shape, place, maker.horizon, anonymous=True)
        record.classes = (*shape.classes, shape.name)
        record.depth = maker.depth + 1
        record.values = arguments
        self._instances[key] = record
        try:
            record.run_checks()
        except (TableGenError, RecursionError):
            del self._instances[key]
            raise
        return record

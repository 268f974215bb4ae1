"""TableGen's types, and how values convert to them and to text."""

from collections.abc import Hashable
from dataclasses import dataclass

from mlir_lsp.tablegen.records import UNDEFINED, Dag, Record, Value

#: The most characters and items in one value, so that a slip in a range or a recursion cannot exhaust the memory.
MAX_LENGTH = 1 << 20


class BadValueError(Exception):
    """A value that does not fit its use. Whoever knows the place turns it into a TableGenError."""


class TooLargeError(BadValueError):
    def __init__(self) -> None:
        super().__init__(f"this value is too large: it has more than {MAX_LENGTH:,} characters or items")


class Bits(list[Value]):
    """A `bits<n>` value, lowest bit first."""


def wrap(number: int) -> int:
    """Reduce to a signed 64-bit integer."""
    return (number + (1 << 63)) % (1 << 64) - (1 << 63)


def bits_of(number: int, width: int) -> Bits:
    return Bits((number >> index) & 1 for index in range(width))


def check_length(length: int) -> int:
    if length < 0:
        raise BadValueError(f"a length must be between 0 and {MAX_LENGTH}, but this one is {length}")
    if length > MAX_LENGTH:
        raise TooLargeError
    return length


def size_of(value: Value) -> tuple[int, int]:
    """Its items and its characters, at any depth. Counting stops once the items are past the limit."""
    items = characters = 0
    pending = [value]
    while pending and items <= MAX_LENGTH:
        part = pending.pop()
        if isinstance(part, str):
            characters += len(part)
        elif isinstance(part, list):
            items += len(part)
            kinds = set(map(type, part))
            if kinds == {str}:
                characters += sum(map(len, part))  # type: ignore[arg-type]
            elif not kinds.isdisjoint((str, list, Bits, Dag)):
                pending += part
        elif isinstance(part, Dag):
            items += 1 + len(part.arguments)
            pending += [part.operator, *(argument for argument, _ in part.arguments)]
    return items, characters


def substituted(text: str, old: str, new: str) -> str:
    check_length(len(text) + text.count(old) * (len(new) - len(old)))
    return text.replace(old, new)


def mismatch(expected: str, value: Value) -> BadValueError:
    return BadValueError(f"expected {expected}, but got {show(value)[:80]}")


def as_int(value: Value) -> int:
    if isinstance(value, int):
        return value
    if isinstance(value, Bits):
        return wrap(sum(as_int(bit) << index for index, bit in enumerate(value)))
    raise mismatch("an integer", value)


def as_string(value: Value) -> str:
    if isinstance(value, str):
        return value
    raise mismatch("a string", value)


def as_list(value: Value) -> list[Value]:
    if type(value) is list:
        return value
    raise mismatch("a list", value)


def as_dag(value: Value) -> Dag:
    if isinstance(value, Dag):
        return value
    raise mismatch("a dag", value)


def as_text(value: Value) -> str:
    """What pasting or casting to a string gives."""
    if isinstance(value, str):
        return value
    if isinstance(value, Record):
        return value.name
    if isinstance(value, int | Bits):
        return str(as_int(value))
    raise mismatch("a string, an integer or a record", value)


def show(value: Value) -> str:
    """The value as TableGen source."""
    match value:
        case None:
            return "?"
        case str():
            return f'"{value}"'
        case Bits():
            return "{ " + ", ".join(map(show, reversed(value))) + " }"
        case list():
            return "[" + ", ".join(map(show, value)) + "]"
        case Dag():
            items = [(value.operator, value.operator_name), *value.arguments]
            operator, *arguments = (show(item) + (f":${name}" if name else "") for item, name in items)
            return f"({operator} {', '.join(arguments)})" if arguments else f"({operator})"
    return as_text(value)


def freeze(value: Value) -> Hashable:
    """A key that is equal for equal values."""
    if isinstance(value, list):
        return tuple(map(freeze, value))
    if isinstance(value, Dag):
        arguments = tuple((freeze(item), name) for item, name in value.arguments)
        return Dag, freeze(value.operator), value.operator_name, arguments
    return value


@dataclass(frozen=True, slots=True)
class ValueType:
    #: `bit`, `bits`, `int`, `string`, `dag`, `list`, or the name of a class.
    name: str
    width: int = 0
    element: "ValueType | None" = None

    def __str__(self) -> str:
        if self.element:
            return f"list<{self.element}>"
        return f"bits<{self.width}>" if self.name == "bits" else self.name

    @property
    def is_class(self) -> bool:
        return self.name not in ("bit", "bits", "int", "string", "dag", "list")

    @property
    def innermost(self) -> "ValueType":
        return self.element.innermost if self.element else self

    def convert(self, value: Value) -> Value:
        name = self.name
        if isinstance(value, Record):
            if name in value.classes or name == UNDEFINED or (UNDEFINED in value.classes and self.is_class):
                return value
        elif isinstance(value, str):
            if name == "string":
                return value
        elif value is None:
            return Bits([None] * self.width) if name == "bits" else None
        elif isinstance(value, Dag):
            if name == "dag":
                return value
        elif isinstance(value, int):
            if name == "int" or (name == "bit" and value in (0, 1)):
                return value
            if name == "bits" and (value >> self.width == 0 or value >> max(self.width - 1, 0) == -1):
                return bits_of(value, self.width)
        elif isinstance(value, Bits):
            if name == "int":
                return as_int(value)
            if name == "bit" and len(value) == 1:
                return value[0]
            if name == "bits" and len(value) == self.width:
                return value
        elif self.element:
            return [self.element.convert(item) for item in value]
        raise mismatch(f"a value of type '{self}'", value)

    def admits(self, value: Value) -> bool:
        if isinstance(value, Record):
            return self.name in value.classes
        try:
            self.convert(value)
        except BadValueError:
            return False
        return value is not None


BUILTIN_TYPES = {name: ValueType(name) for name in ("bit", "int", "string", "dag")} | {"code": ValueType("string")}

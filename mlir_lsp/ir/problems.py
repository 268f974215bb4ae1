"""Problems found in the IR, and their reasons. A problem names parts of ops, not offsets, so it outlives edits."""

from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

if TYPE_CHECKING:
    from mlir_lsp.ir.operation import Block, Node, Value
    from mlir_lsp.ir.types import Type


class At(NamedTuple):
    """A place in the text. One that is not written there falls back on the op's name.

    | part      | key                                        |
    |-----------|--------------------------------------------|
    | name      | none: the op's name, or a block's label    |
    | operand   | its index                                  |
    | subscript | (the memref's index, which subscript)      |
    | result    | its index                                  |
    | successor | its index                                  |
    | type      | a Type written in the op (the last one)    |
    | attribute | its name                                   |
    | value     | a Value: where it is defined               |
    | text      | a string: its first occurrence in the op   |
    | range     | (start, end), from the node's start        |
    """

    part: Literal[
        "name", "operand", "subscript", "result", "successor", "type", "attribute", "value", "text", "range"
    ] = "name"
    key: Any = None
    #: None for the node that the problem was found on.
    node: "Node | None" = None


def at_op(node: "Node") -> At:
    return At(node=node)


def at_value(value: "Value") -> At:
    return At("value", value)


class Reason:
    """The cause of a problem, as data. Advice and fixes read this, so that messages can be reworded freely."""

    __slots__ = ()


class Why(Reason, Enum):
    """The reasons that need no fields."""

    EXPECTED_ATTRIBUTE = auto()
    EXPECTED_END_OF_STATEMENT = auto()
    EXPECTED_OP_NAME = auto()
    EXPECTED_OPERAND = auto()
    EXPECTED_SYMBOL = auto()
    EXPECTED_TYPE = auto()
    FOREIGN_AFFINE_OPERATOR = auto()
    INTEGER_FOR_FLOAT = auto()
    NO_RESULT_TO_NAME = auto()
    NUMBER_FOR_OTHER_TYPE = auto()
    PUBLIC_DECLARATION = auto()
    TYPED_POINTER = auto()


@dataclass(frozen=True)
class ExpectedToken(Reason):
    token: str


@dataclass(frozen=True)
class ExpectedOneOf(Reason):
    keywords: tuple[str, ...]


@dataclass(frozen=True)
class ExpectedTypes(Reason):
    #: What the op's results, or the values that it passes on, should have.
    types: "tuple[Type, ...]"


@dataclass(frozen=True)
class Unsatisfied(Reason):
    #: The class of type or attribute that the constraint asks for, such as "MemRefType".
    storage: str | None


@dataclass(frozen=True)
class Undefined(Reason):
    #: The value, block, location alias or dialect.
    name: str


@dataclass(frozen=True)
class NoTerminator(Reason):
    block: "Block"


R = TypeVar("R", bound=Reason)


class Problem(NamedTuple):
    #: A key of `source.codes.CODES`.
    code: str
    message: str
    at: At = At()
    notes: tuple[tuple[At, str], ...] = ()
    #: Problems with one key have one cause, and only the first in the text is shown.
    group: Hashable = None
    reason: Reason | None = None

    def reason_as(self, kind: type[R]) -> R:
        """Returns the reason, for a code that always has one of this kind."""
        assert isinstance(self.reason, kind)
        return self.reason

    @property
    def identity(self) -> Hashable:
        """A key that is equal for the same problem in two parses, wherever it is in the text."""
        return self.code, self.message

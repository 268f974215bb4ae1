"""What is wrong with the IR. A problem names parts of ops, not offsets, so it outlives edits elsewhere."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from mlir_lsp.ir.operation import Node, Value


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


class Problem(NamedTuple):
    #: A key of `source.codes.CODES`.
    code: str
    message: str
    at: At = At()
    notes: tuple[tuple[At, str], ...] = ()
    #: Problems with one key have one cause, and only the first in the text is shown.
    group: Hashable = None
    #: Whatever a fix needs to know.
    data: Any = None

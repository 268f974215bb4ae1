"""The syntax tree of a TableGen file. Trees are shared between reads and never changed."""

from dataclasses import dataclass
from typing import TypeAlias

from mlir_lsp.tablegen.records import Place, Value


@dataclass(slots=True)
class TypeName:
    name: str
    place: Place
    width: int = 0
    element: "TypeName | None" = None


@dataclass(slots=True)
class Literal:
    value: Value


@dataclass(slots=True)
class Name:
    name: str
    place: Place


@dataclass(slots=True)
class Instantiation:
    """`Class<arguments>`, as a value or as a parent. A positional argument has no name."""

    name: str
    arguments: list[tuple[str | None, "Expression"]]
    place: Place


@dataclass(slots=True)
class Operation:
    """A bang operator. The operands of `!cond` alternate between conditions and results."""

    name: str
    type: TypeName | None
    operands: list["Expression"]
    place: Place


@dataclass(slots=True)
class Paste:
    parts: list["Expression"]
    place: Place


@dataclass(slots=True)
class ListLiteral:
    items: list["Expression"]
    element: TypeName | None
    place: Place


@dataclass(slots=True)
class Span:
    """`first...last`, with both ends included."""

    first: "Expression"
    last: "Expression"


@dataclass(slots=True)
class BitsLiteral:
    """`{...}`: bits, or after `foreach` a list of ranges."""

    pieces: list["Piece"]
    place: Place


@dataclass(slots=True)
class DagLiteral:
    #: The operator, then the arguments.
    items: list[tuple["Expression", str | None]]


@dataclass(slots=True)
class FieldAccess:
    record: "Expression"
    name: str
    place: Place


@dataclass(slots=True)
class Slice:
    sequence: "Expression"
    pieces: list["Piece"]
    trailing_comma: bool
    place: Place


@dataclass(slots=True)
class BitSlice:
    bits: "Expression"
    pieces: list["Piece"]
    place: Place


Expression: TypeAlias = (
    Literal
    | Name
    | Instantiation
    | Operation
    | Paste
    | ListLiteral
    | BitsLiteral
    | DagLiteral
    | FieldAccess
    | Slice
    | BitSlice
)
Piece: TypeAlias = Expression | Span


@dataclass(slots=True)
class Declaration:
    """A field or a template parameter."""

    type: TypeName
    name: str
    value: Expression | None
    place: Place


@dataclass(slots=True)
class Binding:
    """The `name = value` or `name{bits} = value` of a `let`."""

    name: str
    bits: list[Piece] | None
    value: Expression
    place: Place


@dataclass(slots=True)
class Defvar:
    name: str
    value: Expression
    place: Place


@dataclass(slots=True)
class Assert:
    condition: Expression
    message: Expression
    place: Place


@dataclass(slots=True)
class Dump:
    message: Expression
    place: Place


BodyItem: TypeAlias = Declaration | Binding | Defvar | Assert | Dump


@dataclass(slots=True)
class Include:
    place: Place


@dataclass(slots=True)
class Class:
    name: str
    parameters: list[Declaration]
    parents: list[Instantiation]
    body: list[BodyItem]
    place: Place


@dataclass(slots=True)
class Def:
    name: Paste | None
    parents: list[Instantiation]
    body: list[BodyItem]
    place: Place


@dataclass(slots=True)
class Multiclass:
    name: str
    parameters: list[Declaration]
    parents: list[Instantiation]
    body: list["Statement"]
    place: Place


@dataclass(slots=True)
class Defm:
    name: Paste | None
    parents: list[Instantiation]
    place: Place


@dataclass(slots=True)
class Defset:
    type: TypeName
    name: str
    body: list["Statement"]
    place: Place


@dataclass(slots=True)
class Deftype:
    name: str
    type: TypeName
    place: Place


@dataclass(slots=True)
class Let:
    bindings: list[Binding]
    body: list["Statement"]
    place: Place


@dataclass(slots=True)
class Foreach:
    name: str
    items: Piece
    body: list["Statement"]
    place: Place


@dataclass(slots=True)
class If:
    condition: Expression
    then: list["Statement"]
    otherwise: list["Statement"]
    place: Place


Statement: TypeAlias = (
    Include | Class | Def | Multiclass | Defm | Defset | Deftype | Defvar | Let | Foreach | If | Assert | Dump
)

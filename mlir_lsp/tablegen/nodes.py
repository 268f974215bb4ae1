"""The syntax tree of a TableGen file. Trees are shared between reads and never changed."""

from typing import NamedTuple, TypeAlias

from mlir_lsp.tablegen.records import Place, Value


class TypeName(NamedTuple):
    name: str
    place: Place
    width: int = 0
    element: "TypeName | None" = None


class Literal(NamedTuple):
    value: Value


class Name(NamedTuple):
    name: str
    place: Place


class Instantiation(NamedTuple):
    """`Class<arguments>`, as a value or as a parent. A positional argument has no name."""

    name: str
    arguments: list[tuple[str | None, "Expression"]]
    place: Place


class Operation(NamedTuple):
    """A bang operator. The operands of `!cond` alternate between conditions and results."""

    name: str
    type: TypeName | None
    operands: list["Expression"]
    place: Place


class Paste(NamedTuple):
    parts: list["Expression"]
    place: Place


class ListLiteral(NamedTuple):
    items: list["Expression"]
    element: TypeName | None
    place: Place


class Span(NamedTuple):
    """`first...last`, with both ends included."""

    first: "Expression"
    last: "Expression"


class BitsLiteral(NamedTuple):
    """`{...}`: bits, or after `foreach` a list of ranges."""

    pieces: list["Piece"]
    place: Place


class DagLiteral(NamedTuple):
    #: The operator, then the arguments.
    items: list[tuple["Expression", str | None]]


class FieldAccess(NamedTuple):
    record: "Expression"
    name: str
    place: Place


class Slice(NamedTuple):
    sequence: "Expression"
    pieces: list["Piece"]
    trailing_comma: bool
    place: Place


class BitSlice(NamedTuple):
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


class Declaration(NamedTuple):
    """A field or a template parameter."""

    type: TypeName
    name: str
    value: Expression | None
    place: Place


class Binding(NamedTuple):
    """The `name = value` or `name{bits} = value` of a `let`."""

    name: str
    bits: list[Piece] | None
    value: Expression
    place: Place


class Defvar(NamedTuple):
    name: str
    value: Expression
    place: Place


class Assert(NamedTuple):
    condition: Expression
    message: Expression
    place: Place


class Dump(NamedTuple):
    message: Expression
    place: Place


BodyItem: TypeAlias = Declaration | Binding | Defvar | Assert | Dump


class Include(NamedTuple):
    place: Place


class Class(NamedTuple):
    name: str
    parameters: list[Declaration]
    parents: list[Instantiation]
    body: list[BodyItem]
    place: Place


class Def(NamedTuple):
    name: Paste | None
    parents: list[Instantiation]
    body: list[BodyItem]
    place: Place


class Multiclass(NamedTuple):
    name: str
    parameters: list[Declaration]
    parents: list[Instantiation]
    body: list["Statement"]
    place: Place


class Defm(NamedTuple):
    name: Paste | None
    parents: list[Instantiation]
    place: Place


class Defset(NamedTuple):
    type: TypeName
    name: str
    body: list["Statement"]
    place: Place


class Deftype(NamedTuple):
    name: str
    type: TypeName
    place: Place


class Let(NamedTuple):
    bindings: list[Binding]
    body: list["Statement"]
    place: Place


class Foreach(NamedTuple):
    name: str
    items: Piece
    body: list["Statement"]
    place: Place


class If(NamedTuple):
    condition: Expression
    then: list["Statement"]
    otherwise: list["Statement"]
    place: Place


Statement: TypeAlias = (
    Include | Class | Def | Multiclass | Defm | Defset | Deftype | Defvar | Let | Foreach | If | Assert | Dump
)

"""Types: first those that the statement calls for, then those of the text around it, then the builtin ones."""

from collections.abc import Iterable, Iterator
from itertools import islice

from mlir_lsp.ide.completion.fitting import likely_types, operand_types, suits, value_named
from mlir_lsp.ide.completion.items import Item, Request
from mlir_lsp.ide.signatures import callee_type
from mlir_lsp.ide.snippets import with_stops
from mlir_lsp.ide.statements import Statement
from mlir_lsp.ide.tokens import named_by
from mlir_lsp.ir.floats import FORMATS
from mlir_lsp.ir.operation import Block
from mlir_lsp.ir.types import UNKNOWN, ShapedType, Type
from mlir_lsp.syntax.literals.parser import parse_type

_COMMON = ("index", "f32", "i32", "i64", "i1", "f64", "f16", "bf16", "i8", "i16")
_RARE = (*(f"{sign}i{width}" for sign in "su" for width in (32, 64, 8, 16)), "i4", "i128", *FORMATS, "none")
CONTAINERS = {
    **{name: f"{name}<`4`x`f32`>" for name in ("memref", "tensor", "vector")},
    **{name: f"{name}<`f32`>" for name in ("complex", "tuple")},
}
_LONGEST = 320
#: How many of the whole types that stand nearby are offered.
_MOST_NEARBY = 8


def types(request: Request, statement: Statement | None) -> Iterator[Item]:
    if statement:
        yield from whole(request, called_for(request, statement))
        yield from _scalars_called_for(request, statement)
    seen = (text for text in request.nearby.shaped_types() if text.startswith(request.prefix))
    yield from whole(request, islice(seen, _MOST_NEARBY))
    yield from _builtin(request, CONTAINERS)


def _scalars_called_for(request: Request, statement: Statement) -> Iterator[Item]:
    """After a number, or in an op that works on scalars here: those that the op allows."""
    number = statement.word_before(len(statement.words) - 1) if statement.last == ":" else ""
    operands = operand_types(statement)
    if number[:1].isdigit():
        yield from (item for item in _builtin(request, ()) if ("f" in item.label) == ("." in number))
    elif operands and statement.op.has_trait("Elementwise") and not any(isinstance(t, ShapedType) for t in operands):
        named = ((name, parse_type(name, request.registry)) for name in _COMMON)
        yield from (Item(name, "type") for name, type_ in named if suits(type_, statement))


def argument_types(request: Request, block: Block) -> Iterator[Item]:
    """In a block's label. The body of a linalg op takes an element of each operand."""
    holder, index = block.parent_op, request.lead.count("%") - 1
    if holder and holder.definition.dialect == "linalg" and 0 <= index < len(holder.operands):
        type_ = holder.operands[index].type
        yield from whole(request, [str(type_.element)] if isinstance(type_, ShapedType) else ())
    yield from types(request, None)


def signature(request: Request, statement: Statement) -> Iterator[Item]:
    """All of a function type: the callee's, or one from the operands' types."""
    if request.rest.strip() or not (statement.form or statement.is_generic):
        return
    if callee := callee_type(statement, request.places):
        yield from whole(request, [str(callee)])
        return
    operands = operand_types(statement)
    if UNKNOWN not in operands:
        spelt = ", ".join(_spelling(type_, request, statement) for type_ in operands)
        yield from whole(request, [f"({spelt}) -> "])


def element_types(request: Request, statement: Statement) -> Iterator[Item]:
    likely = likely_types(statement, request.places)
    elements = (str(type_.element if isinstance(type_, ShapedType) else type_) for type_ in likely)
    yield from whole(request, elements)
    yield from _builtin(request, ("vector", "complex"))


def _builtin(request: Request, containers: Iterable[str]) -> Iterator[Item]:
    yield from (Item(name, "type") for name in (*request.nearby.scalar_types(), *_COMMON))
    has_body = request.rest.startswith("<")
    yield from (Item(name, "type", snippet="" if has_body else with_stops(CONTAINERS[name])) for name in containers)
    yield from (Item(name, "type") for name in (_RARE if request.prefix else ()))


def whole(request: Request, texts: Iterable[str]) -> Iterator[Item]:
    """Only their names, where a body follows the cursor already."""
    for text in texts:
        if len(text) <= _LONGEST and "\n" not in text:
            yield Item(text.partition("<")[0] if request.rest.startswith("<") else text, "type")


def called_for(request: Request, statement: Statement) -> Iterator[str]:
    return (_spelling(type_, request, statement) for type_ in likely_types(statement, request.places)[:_MOST_NEARBY])


def _spelling(type_: Type, request: Request, statement: Statement) -> str:
    """With the aliases that it is written with where an operand of that type is defined."""
    places = request.places
    if not places.part.aliases.definitions:
        return str(type_)
    operands = (value_named(word, statement.op) for word in statement.words if word[0] == "%")
    holder = next((named_by(value) for value in operands if value and value.type is type_), None)
    spans = [span for found, span in places.layout(holder).types if found is type_] if holder else []
    return places.text(spans[-1].shifted(places.start(holder))) if holder and spans else str(type_)

"""Signature help: the syntax of the op at the cursor, or the parameters of the function that it calls."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from mlir_lsp.dialects.shared.functions import function_type
from mlir_lsp.document.document import Document
from mlir_lsp.ide import op_docs
from mlir_lsp.ide.forms import Piece
from mlir_lsp.ide.markdown import clipped
from mlir_lsp.ide.referents import SymbolReferent, resolve
from mlir_lsp.ide.statements import Statement, statement_at
from mlir_lsp.ide.tokens import NAME_CHARACTERS, own_spans, own_tokens
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import FunctionType, Type
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.braces import STRING
from mlir_lsp.verify.places import Places

_LONGEST_TYPE, _LONGEST_HEAD = 80, 10_000
_punctuation = re.compile(rf"{STRING}|->|[<>]=|[][(){{}}<>,]").finditer


class Parameter(NamedTuple):
    #: Within the label.
    span: Span
    about: str


class Signature(NamedTuple):
    """All of it is plain text."""

    label: str
    about: str
    parameters: list[Parameter]
    active: int | None


class Call(NamedTuple):
    callee: Operation
    type: FunctionType
    #: Which argument the cursor is at.
    argument: int


def signature_at(document: Document, offset: int) -> Signature | None:
    part = document.part_at(offset)
    if part is None:
        return None
    places = Places(part)
    word = places.text(Span(max(part.start, offset - 200), offset))
    start = offset - (len(word) - len(word.rstrip(NAME_CHARACTERS).rstrip("%^@!#")))
    start -= word.rpartition("\n")[2].count('"') % 2 and places.text(Span(start - 1, start)) == '"'
    statement = statement_at(places, start)
    if statement is None or (statement.may_be_over and statement.op.source.is_parsed):
        return None
    call = call_in(statement, places)
    return _of_callee(call) if call else _of_unread_callee(statement, places) or _of_op(statement)


def _named(statement: Statement, places: Places) -> SymbolReferent | None:
    """What the last symbol before the cursor names, unless this op declares it."""
    count = sum(word.startswith("@") for word in statement.words)
    named = list(islice((token for token in own_tokens(statement.op, places) if token.sigil == "@"), count))
    referent = resolve(named[-1], places) if named else None
    return referent if isinstance(referent, SymbolReferent) and referent.op is not statement.op else None


def callee_of(statement: Statement, places: Places) -> tuple[Operation, FunctionType] | None:
    referent = _named(statement, places)
    type_ = function_type(referent.op) if referent else None
    return (referent.op, type_) if referent and type_ else None


def _argument_at(statement: Statement) -> int | None:
    """When the cursor is in the parentheses after a function's name, or in those of a launch's `args`."""
    opener = statement.word_before(statement.opened[-1]) if statement.bracket == "(" else ""
    if not (opener.startswith("@") or opener == "args"):
        return None
    return len(_separators(" ".join(statement.words[statement.opened[-1] :])))


def _separators(text: str) -> list[int]:
    """In a text that starts with a bracket: the places of its own commas, and of its partner if that is there."""
    found, depth = list[int](), 0
    for mark in _punctuation(text):
        depth += (mark[0] in ("(", "[", "{", "<")) - (mark[0] in (")", "]", "}", ">"))
        if not depth or (depth == 1 and mark[0] == ","):
            found.append(mark.start())
        if not depth:
            break
    return found


def call_in(statement: Statement, places: Places) -> Call | None:
    argument = _argument_at(statement)
    callee = None if argument is None else callee_of(statement, places)
    return Call(*callee, argument) if callee and argument is not None else None


def _of_unread_callee(statement: Statement, places: Places) -> Signature | None:
    """The parameters of a function that is opaque or broken, as they are written."""
    argument = _argument_at(statement)
    referent = None if argument is None else _named(statement, places)
    name = referent.definition() if referent else None
    if referent is None or name is None or argument is None:
        return None
    end = next(own_spans(referent.op, places)).end
    text = " ".join(places.text(Span(name.end, min(end, name.end + _LONGEST_HEAD))).split())
    if not text.startswith("("):
        return None
    marks = _separators(text)
    written = [text[start + 1 : end].strip() for start, end in pairwise([0, *marks])]
    parameters = [clipped(each, 2 * _LONGEST_TYPE) for each in written if each]
    return _listing(places.text(name), parameters, "", argument)


def _listing(name: str, written: Iterable[str], tail: str, active: int) -> Signature:
    label, parameters = f"{name}(", list[Parameter]()
    for index, text in enumerate(written):
        label += ", " * bool(index)
        parameters.append(Parameter(Span(len(label), len(label) + len(text)), ""))
        label += text
    return Signature(f"{label}){tail}", "", parameters, active if active < len(parameters) else None)


def _brief(type_: Type) -> str:
    return clipped(str(type_), _LONGEST_TYPE)


def _of_callee(call: Call) -> Signature:
    blocks = call.callee.regions[0].blocks if call.callee.regions else []
    names = [value.name for value in blocks[0].arguments] if blocks else []
    types = list(map(_brief, call.type.inputs))
    written = [f"{name}: {type_}" for name, type_ in zip(names, types, strict=False)] + types[len(names) :]
    results = ", ".join(map(_brief, call.type.results))
    tail = "" if not results else f" -> {results}" if len(call.type.results) == 1 else f" -> ({results})"
    return _listing(f"@{call.callee.symbol_name}", written, tail, call.argument)


def _of_op(statement: Statement) -> Signature | None:
    definition, form = statement.op.definition, statement.form
    if not form or not definition.known:
        return None
    label = f'"{definition.name}"' if statement.is_generic else definition.name
    parameters, group_ends = dict[int, Parameter](), list[int]()
    for index, piece in enumerate(form):
        # Two names must not run together, as those of `overflow<nsw>` would.
        is_spaced = piece.is_spaced or (label[-1].isalpha() and piece.label[0].isalpha())
        label += " " * is_spaced + "(" * bool(piece.group)
        group_ends += [index + piece.group - 1] * bool(piece.group)
        text = piece.label + "…" * piece.is_list
        if piece.kind != "literal":
            parameters[index] = Parameter(Span(len(label), len(label) + len(text)), _about(piece, definition))
        label += text + ")?" * group_ends.count(index)
    active = _active_slot(statement, form)
    summary = definition.summary or op_docs.our_summary(definition.name)
    return Signature(label, summary, [*parameters.values()], None if active is None else [*parameters].index(active))


def _active_slot(statement: Statement, form: Sequence[Piece]) -> int | None:
    current, expected = statement.progress[:2]
    if statement.bracket == "{":
        return current if current is not None and form[current].kind == "dictionary" else None
    # Past a keyword or punctuation, the next slot; past a slot, that one until something else is typed.
    is_between = current is None or form[current].kind == "literal"
    ahead = range(expected[-1], len(form)) if expected and is_between else ()
    behind = () if current is None else range(current, -1, -1)
    return next((index for index in (*expected, *ahead, *behind) if form[index].kind != "literal"), None)


def _about(piece: Piece, definition: OpDef) -> str:
    if field := definition.attributes.get(piece.name):
        return field.constraint.summary
    groups = (*definition.operands, *definition.results)
    return next((group.constraint.summary for group in groups if group.name == piece.name), "")

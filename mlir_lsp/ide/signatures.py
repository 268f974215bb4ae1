"""Signature help: the syntax of the op at the cursor, or the parameters of the function that it calls."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from mlir_lsp.dialects.shared.functions import function_type
from mlir_lsp.document.document import Document
from mlir_lsp.ide import op_docs
from mlir_lsp.ide.forms import Piece
from mlir_lsp.ide.markdown import LONGEST_DETAIL, brief, clipped
from mlir_lsp.ide.referents import SymbolReferent, resolve
from mlir_lsp.ide.statements import Statement, statement_at
from mlir_lsp.ide.tokens import NAME_CHARACTERS, own_spans, own_tokens
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import FunctionType
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.braces import STRING
from mlir_lsp.verify.places import Places

_LONGEST_HEAD = 10_000
_punctuation = re.compile(rf"{STRING}|->|[<>]=|[][(){{}}<>,]").finditer


class Parameter(NamedTuple):
    #: Within the label.
    span: Span
    about: str


class Signature(NamedTuple):
    """What signature help shows. All of it is plain text."""

    label: str
    about: str
    parameters: list[Parameter]
    active: int | None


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
    argument = argument_at(statement)
    if argument is not None and (callee := _named(statement, places)):
        return _of_callee(callee.op, argument) or _of_unread_callee(callee, argument) or _of_op(statement)
    return _of_op(statement)


def _named(statement: Statement, places: Places) -> SymbolReferent | None:
    """Returns what the last symbol before the cursor names, unless this op declares it."""
    count = sum(word.startswith("@") for word in statement.words)
    named = list(islice((token for token in own_tokens(statement.op, places) if token.sigil == "@"), count))
    referent = resolve(named[-1], places) if named else None
    return referent if isinstance(referent, SymbolReferent) and referent.op is not statement.op else None


def callee_type(statement: Statement, places: Places) -> FunctionType | None:
    referent = _named(statement, places)
    return function_type(referent.op) if referent else None


def argument_at(statement: Statement) -> int | None:
    """Returns which argument the cursor is at, in the parentheses after a function's name or a launch's `args`."""
    if statement.bracket != "(" or not (statement.opener.startswith("@") or statement.opener == "args"):
        return None
    return len(_separators(" ".join(["(", *statement.inside])))


def _separators(text: str) -> list[int]:
    """Returns the offsets of the commas directly in the bracket that starts the text, and of its closing bracket."""
    found: list[int] = []
    depth = 0
    for mark in _punctuation(text):
        depth += (mark[0] in ("(", "[", "{", "<")) - (mark[0] in (")", "]", "}", ">"))
        if not depth or (depth == 1 and mark[0] == ","):
            found.append(mark.start())
        if not depth:
            break
    return found


def _of_callee(callee: Operation, argument: int) -> Signature | None:
    if (signature := function_type(callee)) is None:
        return None
    blocks = callee.regions[0].blocks if callee.regions else []
    names = [value.name for value in blocks[0].arguments] if blocks else []
    types = list(map(brief, signature.inputs))
    written = [f"{name}: {type_}" for name, type_ in zip(names, types, strict=False)] + types[len(names) :]
    results = ", ".join(map(brief, signature.results))
    tail = "" if not results else f" -> {results}" if len(signature.results) == 1 else f" -> ({results})"
    return _listing(f"@{callee.symbol_name}", written, tail, argument)


def _of_unread_callee(callee: SymbolReferent, argument: int) -> Signature | None:
    """Returns the parameters of a function that is opaque or broken, as they are written."""
    if (name := callee.definition()) is None:
        return None
    places = callee.places
    end = next(own_spans(callee.op, places)).end
    text = " ".join(places.text(Span(name.end, min(end, name.end + _LONGEST_HEAD))).split())
    if not text.startswith("("):
        return None
    marks = _separators(text)
    written = [text[start + 1 : end].strip() for start, end in pairwise([0, *marks])]
    parameters = [clipped(each, 2 * LONGEST_DETAIL) for each in written if each]
    return _listing(places.text(name), parameters, "", argument)


def _listing(name: str, written: Iterable[str], tail: str, active: int) -> Signature:
    label = f"{name}("
    parameters: list[Parameter] = []
    for index, text in enumerate(written):
        label += ", " * bool(index)
        parameters.append(Parameter(Span(len(label), len(label) + len(text)), ""))
        label += text
    return Signature(f"{label}){tail}", "", parameters, active if active < len(parameters) else None)


def _of_op(statement: Statement) -> Signature | None:
    definition = statement.op.definition
    form = statement.form
    if not form or not definition.known:
        return None
    label = f'"{definition.name}"' if statement.is_generic else definition.name
    parameters: dict[int, Parameter] = {}
    group_ends: list[int] = []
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

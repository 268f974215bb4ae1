"""Fixes a written type: a result's that can be computed, or an operand's that its value has."""

import re
from collections.abc import Iterator

from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.ide.fixes.layouts import casts_retyped, goes_by_the_type, only_states_layout
from mlir_lsp.ide.fixes.trial import has_room_for
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.problems import ExpectedToken, ExpectedTypes
from mlir_lsp.ir.types import UNKNOWN, FunctionType, Type
from mlir_lsp.source.diagnostics import Span, TextEdit
from mlir_lsp.syntax.cursor import VALUE
from mlir_lsp.verify.definition import quoted

_values = re.compile(VALUE).findall
_list_start = re.compile(r"[^:{}]*(?:\{[^{}]*\}\s*)?:\s*(\(?)").match


def _written(site: Site, op: Operation, type_: Type) -> list[Span]:
    return [span.shifted(site.places.start(op)) for found, span in site.places.layout(op).types if found is type_]


def _retyped_uses(site: Site, value: Value, new: Type) -> Iterator[TextEdit]:
    """Yields edits to the value's type in its users. One type that stands for several operands changes too."""
    for user in dict.fromkeys(value.users):
        spans, alike = _written(site, user, value.type), [other for other in user.operands if other.type is value.type]
        if len(spans) >= len(alike):
            spans = [span for span, operand in zip(spans, alike, strict=False) if operand is value]
        yield from (TextEdit(span, str(new)) for span in spans)


@fixes("result-type", "type-relation", "signature-mismatch", "arity")
def _computed_result(site: Site) -> Iterator[Fix]:
    if not isinstance(site.problem.reason, ExpectedTypes):
        return
    op = site.op
    wanted = site.problem.reason.types
    if len(wanted) != len(op.results) or site.problem.at.part == "operand":
        return
    changed = [(value, type_) for value, type_ in zip(op.results, wanted, strict=True) if value.type is not type_]
    signatures = [found for found, _ in site.places.layout(op).types if isinstance(found, FunctionType)]
    edits = []
    for value, type_ in changed:
        later = op.result_types[value.index :].count(value.type)
        if len(spans := _written(site, op, value.type)) >= later:
            edits.append(TextEdit(spans[-later], str(type_)))
    if signatures and len(edits) < len(changed):
        edits = [TextEdit(_written(site, op, signatures[-1])[-1], str(FunctionType(op.operand_types, wanted)))]
    retyped = dict(changed) | dict(cast for value, type_ in changed for cast in casts_retyped(value, type_))
    users = [user for value in retyped for user in value.users]
    if edits and has_room_for(site, users):
        for value, type_ in retyped.items():
            edits += _retyped_uses(site, value, type_)
            if (cast := value.defining_op) and cast is not op:
                edits.append(TextEdit(_written(site, cast, value.type)[-1], str(type_)))
        is_safe = all(only_states_layout(value.type, type_) for value, type_ in changed)
        # The type was computed from the operands' types as they are written here, which may be the mistake.
        is_safe &= all(operand.target is operand for operand in op.operands)
        is_safe &= all(goes_by_the_type(site, user) for user in users)
        yield Fix(f"Change the result type to {quoted(wanted)}", edits, is_safe)


@fixes("type-mismatch")
def _type_of_the_value(site: Site) -> Iterator[Fix]:
    op, operand = site.op, site.op.operands[site.problem.at.key]
    if operand.target and (spans := _written(site, op, operand.type)):
        new = operand.target.type
        title = f"Write '{new}', the type of {operand.name}"
        nth = op.operand_types[: site.problem.at.key].count(operand.type)
        edits = [TextEdit(spans[min(nth, len(spans) - 1)], str(new))]
        yield Fix(title, edits)
        alike = [value for value in op.results if value.type is operand.type]
        if has_room_for(site, (user for value in alike for user in value.users)):
            yield Fix(title, edits + [edit for value in alike for edit in _retyped_uses(site, value, new)])


def _types_of(site: Site, text: str) -> list[str]:
    """Returns the types of the values that the text names, or none if one is unknown."""
    values = [site.part.names.find(name.removesuffix("#0"), site.op)[0] for name in _values(text)]
    types = [str(value.type) for value in values if value and value.type is not UNKNOWN]
    return types if len(types) == len(values) else []


@fixes("arity")
def _one_type_each(site: Site) -> Iterator[Fix]:
    if site.op.is_read:
        return
    op_span, name_end = site.places.span(site.op), site.places.name(site.op).end
    is_generic = site.text(site.span).startswith("(")
    listed = ", ".join(_types_of(site, site.text(Span(name_end, site.span.start) if is_generic else site.span)))
    start = site.span.start + 1 if is_generic else site.span.end
    if not is_generic and (found := _list_start(site.text(Span(start, op_span.end)))):
        start += found.end()
    if listed:
        end = start + _list_length(site.text(Span(start, op_span.end)))
        yield Fix(f"Write a type for each operand: {listed}", [TextEdit(Span(start, end), listed)])


def _list_length(text: str) -> int:
    """Returns the length of the list of types that the text starts with."""
    depth = 0
    for mark in re.finditer(r" *->|[(<\[]|[)>\]]| *(?:\{|\bloc\(|\bto\b|\n)", text):
        depth += (mark[0] in ("(", "<", "[")) - (mark[0] in (")", ">", "]"))
        if depth < 0 or (depth == 0 and mark[0] not in (")", ">", "]")):
            return mark.start()
    return len(text)


@fixes("syntax")
def _missing_types(site: Site) -> Iterator[Fix]:
    end = site.places.span(site.op).end
    if site.problem.reason == ExpectedToken(":") and site.span.end == end:
        types = _types_of(site, site.text(Span(site.places.name(site.op).end, end)))
        for listed in dict.fromkeys([*types[:2], ", ".join(types)] if types else ()):
            yield Fix(f"Add ': {listed}'", [TextEdit(Span(end, end), f" : {listed}")])

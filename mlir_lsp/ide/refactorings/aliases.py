"""Gives a type or an attribute a name, or writes out what a name stands for."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from mlir_lsp.ide.formatting.spacing import token_spans
from mlir_lsp.ide.refactorings.base import Refactoring, require_same_ir
from mlir_lsp.ide.referents import AliasReferent, resolve
from mlir_lsp.ide.rewriting.edits import removal
from mlir_lsp.ide.tokens import own_spans, token_at
from mlir_lsp.ir.attributes import LocationAttr
from mlir_lsp.ir.base import Attribute, Opaque, Type
from mlir_lsp.ir.operation import Block, Operation, Status
from mlir_lsp.source.diagnostics import Span, TextEdit
from mlir_lsp.source.faults import Checkpoint, Refused
from mlir_lsp.syntax.cursor import SUFFIX, TRIVIA
from mlir_lsp.syntax.directives import ALIAS, alias_value
from mlir_lsp.verify.places import Places

#: Listing reads the statement at the cursor again, unless it is longer than this.
_LONGEST = 100_000
_LONGEST_LINE = 1_000
_without_numbers = re.compile(rf"%{SUFFIX}|[0-9]+").sub
_is_worth_a_name = re.compile(r"[<({\[]|\A[#!]\w+\.").search
_head = re.compile(r"(?:affine_|[#!]\w+\.)?([A-Za-z]\w*)<").match
_before_value = re.compile(rf"[^\s=/]+{TRIVIA}={TRIVIA}").match
_is_about_the_next_line = re.compile(r"[ \t]*//(?! -----)(?!.*(?:RUN:|REQUIRES:))").match


def _is_understood(node: Operation | Block) -> bool:
    return not node.is_broken if isinstance(node, Block) else node.is_read or node.source.status is Status.DIRECTIVE


def _is_short(node: Operation | Block, places: Places) -> bool:
    return sum(end - start for start, end in own_spans(node, places)) <= _LONGEST


def _literals(node: Operation | Block, places: Places) -> list[tuple[Span, Type | Attribute]]:
    if not _is_understood(node):
        return []
    layout, start = places.layout(node), places.start(node)
    written: list[tuple[Type | Attribute, Span]] = [*layout.types, *layout.attributes]
    # The parser may have got some way into a literal before it gave up on it.
    opaque = [span for value, span in written if isinstance(value, Opaque)]
    return [
        (span.shifted(start), value)
        for value, span in written
        if not any(outer.start < span.start < outer.end for outer in opaque)
    ]


def extractions(places: Places, node: Operation | Block, selection: Span) -> Iterator[Refactoring]:
    if not _is_short(node, places):
        return
    around = [
        (span, value)
        for span, value in _literals(node, places)
        if span.start <= selection.start <= selection.end <= span.end
        and (span == selection or _is_worth_a_name(places.text(span)))
        and not (isinstance(node, Operation) and node.definition is ALIAS and value is alias_value(node))
    ]
    if around:
        span, value = min(around, key=lambda entry: entry[0].end - entry[0].start)
        what = "type" if isinstance(value, Type) else "attribute"
        for everywhere in (True, False):
            title = f"Extract this {what} into an alias, {'wherever it is written' if everywhere else 'here only'}"
            yield Refactoring(title, "extract", partial(_extract, places, span, value, everywhere))


def _extract(
    places: Places, span: Span, value: Type | Attribute, everywhere: bool, checkpoint: Checkpoint
) -> list[TextEdit]:
    part, text = places.part, places.text(span)
    found = part.buffer.find_all(text) if everywhere and len(text) < 1_000 else []
    kinds = _kinds([Span(at, at + len(text)).shifted(part.start) for at in found] or [span], places, checkpoint)
    kinds = [kind for kind in kinds if (kind.uses[0], value) in _literals(kind.node, places)]
    uses = sorted({span, *(use for kind in kinds for use in kind.uses)})
    head = _head(text)
    sigil, stem = ("!", "type") if isinstance(value, Type) else ("#", "attr")
    names = (f"{sigil}{head[1] if head else stem}{number or ''}" for number in count())
    name = next(name for name in names if not part.buffer.find_all(name))
    at = _place_for_alias(places, uses[0].start)
    edits = [TextEdit(Span(at, at), f"{name} = {text}\n"), *(TextEdit(use, name) for use in uses)]
    _check(edits, [places.node_at(span.start), *(kind.node for kind in kinds)], places, checkpoint)
    return edits


class _Kind(NamedTuple):
    """Uses on lines that differ only in names and numbers. What is true of the first is true of all."""

    #: That of the first.
    node: Operation | Block
    uses: list[Span]


def _kinds(uses: Sequence[Span], places: Places, checkpoint: Checkpoint) -> list[_Kind]:
    kinds: dict[Hashable, _Kind] = {}
    buffer, base = places.part.buffer, places.part.start
    for index, use in enumerate(uses):
        if not index % 200:
            checkpoint(0.4 * index / len(uses))
        node, (start, end) = places.node_at(use.start + 1), use.shifted(-base)
        key: Hashable = use
        first, last = buffer.line_start(start), buffer.line_end(end)
        if isinstance(node, Operation) and last - first <= _LONGEST_LINE:
            around = _without_numbers("", f"{buffer.slice(first, start)}\n{buffer.slice(end, last)}")
            key = node.definition, node.source.status, around
        kinds.setdefault(key, _Kind(node, [])).uses.append(use)
    return list(kinds.values())


def _check(edits: list[TextEdit], nodes: Iterable[Operation | Block], places: Places, checkpoint: Checkpoint) -> None:
    ops = (node if isinstance(node, Operation) else node.parent_op for node in nodes)
    require_same_ir(places.part, edits, checkpoint, own_text_of=list(filter(None, ops)))


def _place_for_alias(places: Places, first_use: int) -> int:
    """Below the last alias above it; with none, above the first op and its comments."""
    part, buffer = places.part, places.part.buffer
    above = [op for op in part.root.body.ops if op.length and places.start(op) <= first_use]
    last = max((index for index, op in enumerate(above[:-1]) if op.definition is ALIAS), default=-1)
    start = above[last + 1].start
    floor = buffer.line_end(above[last].span.end) + 1 if last >= 0 else 0
    if last >= 0 or buffer.line_before(start).strip():
        return part.start + min(floor or start, start)
    return part.start + (buffer.start_of_run(start, _is_about_the_next_line) if buffer.line_start(start) else start)


def inlinings(places: Places, node: Operation | Block, selection: Span) -> Iterator[Refactoring]:
    token = token_at(selection.start, places) if _is_short(node, places) else None
    alias = resolve(token, places) if token and token.sigil in "#!" else None
    if token and isinstance(alias, AliasReferent) and _is_understood(alias.op):
        if token.span != alias.definition() and _is_understood(node):
            yield Refactoring(f"Inline {alias.name} here", "inline", partial(_inline, alias, token.span))
        yield Refactoring(f"Inline {alias.name} everywhere", "inline", partial(_inline, alias, None))


def _inline(alias: AliasReferent, only: Span | None, checkpoint: Checkpoint) -> list[TextEdit]:
    """The definition goes with its last use. Uses in text that we cannot read stay, as what fits there is unknown."""
    places, edits = alias.places, list[TextEdit]()
    definition = places.text(places.span(alias.op))
    lead = _before_value(definition)
    text = definition[lead.end() if lead else 0 :]
    is_location = isinstance(alias_value(alias.op), LocationAttr) and text.startswith("loc")
    uses = [t.span for t in alias.candidates() if t.span != alias.definition() and resolve(t, places) == alias]
    kinds = _kinds([only] if only else uses, places, checkpoint)
    for kind in kinds:
        if (before := _tokens_before(kind.uses[0], places)) is not None:
            new = text[text.index("(") + 1 : -1] if is_location and _is_in_location(before) else text
            edits += (TextEdit(use, new) for use in kind.uses)
    if uses and not edits:
        raise Refused(f"{alias.name} is used inside an op, type or attribute whose syntax is not known")
    if len(edits) == len(uses):
        deleted = removal(places.part.buffer, alias.op.span).span
        edits.append(TextEdit(deleted.shifted(places.part.start), ""))
    _check(edits, [alias.op, *(kind.node for kind in kinds)], places, checkpoint)
    return edits


def _tokens_before(use: Span, places: Places) -> list[str] | None:
    """In its statement. None if the use is in text that we cannot read."""
    node = places.node_at(use.start + 1)
    own = next((span for span in own_spans(node, places) if span.start <= use.start < span.end), None)
    if own is None or not _is_understood(node):
        return None
    text = places.text(own)
    spans = [Span(*span) for span in token_spans(text) if span[0] <= use.start - own.start]
    is_plain = spans[-1].shifted(own.start) == use or any(span == use for span, _ in _literals(node, places))
    return [text[start:end] for start, end in spans[:-1]] if is_plain else None


def _is_in_location(tokens: list[str]) -> bool:
    openers = []
    for previous, token in zip(["", *tokens], tokens, strict=False):
        if token in ("(", "<"):
            openers.append(previous)
        elif token in (")", ">") and openers:
            openers.pop()
    return "loc" in openers and openers[-1] != "fused"

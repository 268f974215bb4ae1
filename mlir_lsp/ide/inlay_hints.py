"""The types of results and block arguments that an op's syntax leaves out."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from mlir_lsp.document.document import Document
from mlir_lsp.ide.markdown import clipped
from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.types import UNKNOWN, FunctionType, Type
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.syntax.naming import result_groups
from mlir_lsp.verify.places import Places

_LONGEST = 40
_group_size = re.compile(r"(?:\s*:\s*[0-9]+)?").match


class Hint(NamedTuple):
    offset: int
    label: str


def inlay_hints(document: Document, span: Span, checkpoint: Checkpoint | None = None) -> list[Hint]:
    found: list[Hint] = []
    for part in document.parts:
        if part.start <= span.end and span.start <= part.start + len(part.buffer):
            places = Places(part)
            for op, start in _ops_in(part.root.body, part.start, span):
                if checkpoint:
                    checkpoint(max(0, start - span.start) / max(1, span.end - span.start))
                found += (hint for hint in _hints(op, start, span, places) if span.start <= hint.offset <= span.end)
    return sorted(found)


def _ops_in(block: Block, start: int, span: Span) -> Iterator[tuple[Operation, int]]:
    """Those that overlap the span, each with where it starts."""
    first = bisect_right(block.ops, span.start - start, key=lambda op: op.local_start)
    for index in range(max(0, first - 2), len(block.ops)):
        op = block.ops[index]
        at = start + op.local_start
        if at > span.end:
            return
        if op.length and at + op.length >= span.start:
            yield op, at
            for region in op.regions:
                inside = at + region.offset
                skipped = bisect_right(region.blocks, span.start - inside, key=lambda inner: inner.local_start)
                for inner in region.blocks[max(0, skipped - 1) :]:
                    if inside + inner.local_start > span.end:
                        break
                    yield from _ops_in(inner, inside + inner.local_start, span)


def _hints(op: Operation, start: int, span: Span, places: Places) -> Iterator[Hint]:
    if not op.is_read:
        return
    entries = [region for region in op.regions if region.blocks and not region.blocks[0].label]
    arguments = [value for r in entries if start + r.offset >= span.start for value in r.blocks[0].arguments]
    is_head_in_view = not op.regions or start + op.regions[0].offset >= span.start or not op.regions[0].length
    groups = [group for group in result_groups(op.results) if group[0].name] if is_head_in_view else []
    if is_function(op) or not (groups or arguments):
        return
    # Most ops end with their result's type, and need not be read again.
    tail = places.text(Span(start + max(0, op.length - 200), start + op.length))
    if not arguments and len(op.results) == 1 and tail.endswith(f" {op.result.type}"):
        return
    written = _written_types(op, places)
    for group in (*groups, *([value] for value in arguments)):
        if any(value.type not in written for value in group) and (hint := _hint(group, places)):
            yield hint


def _hint(group: list[Value], places: Places) -> Hint | None:
    name = places.definition(group[0])
    if name is None or any(value.type is UNKNOWN for value in group):
        return None
    size = _group_size(places.text(Span(name.end, name.end + 20)))
    types = ", ".join(str(value.type) for value in group[:_LONGEST])
    return Hint(
        name.end + (size.end() if size else 0), clipped(f": ({types})" if group[1:] else f": {types}", _LONGEST)
    )


def _written_types(op: Operation, places: Places) -> set[Type]:
    """The `f32` in `memref<4xf32>` does not count, but those in `(f32) -> f32` do."""
    written, covered_from = set[Type](), op.length + 1
    for type_, span in reversed(places.layout(op).types):
        if span.start < covered_from:
            covered_from = span.start
            written |= {type_, *((*type_.inputs, *type_.results) if isinstance(type_, FunctionType) else ())}
    return written

"""Tries a fix on a scratch copy. Of a large file, the copy has only the lines that bear on the edits."""

import re
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from mlir_lsp.ide.fixes.base import Fix, Site
from mlir_lsp.ir.operation import Block, Operation, Region
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Severity, Span, TextEdit, apply_edits
from mlir_lsp.syntax.cursor import SUFFIX
from mlir_lsp.workspace.document import to_diagnostic
from mlir_lsp.workspace.part import Part
from mlir_lsp.workspace.places import Places

#: A part or an op up to this many characters is copied whole.
_SMALL = 3_000
_MOST_OPS = 60
#: A fix that needs a longer copy is not offered.
_MOST_TEXT = 200_000
_mentions = re.compile(rf"[%#!@^]{SUFFIX}").findall


def passes_trial(site: Site, fix: Fix) -> bool:
    """Whether the fix ends its diagnostic and causes no error. What the copy leaves out is missed before and after."""
    spans = [site.places.span(site.part.root)] if len(site.part.buffer) <= _SMALL else _excerpt(site, fix.edits)
    offsets = [0, *accumulate(end - start for start, end in spans)]
    if offsets[-1] > _MOST_TEXT:
        return False

    def copied(offset: int) -> int:
        index = max(0, bisect_right(spans, offset, key=lambda span: span.start) - 1)
        return offsets[index] + offset - spans[index].start

    def moved(offset: int) -> int:
        at = copied(offset)
        return at + sum(len(new) - (end - start) for (start, end), new in edits if start < at and end <= at)

    text = "".join(map(site.places.text, spans))
    edits = [TextEdit(Span(copied(start), copied(end)), new) for (start, end), new in fix.edits]
    target = site.problem.code, site.problem.message
    allowed = Counter((found.code, found.message) for found in _diagnostics(text, site))
    allowed[target] -= 1
    hidden = [] if site.op.is_read else [Span(*map(moved, site.places.span(region))) for region in site.op.regions]
    for found in _diagnostics(apply_edits(text, edits), site):
        key = found.code, found.message
        if key == target and found.span.start == moved(site.span.start):
            return False
        was_hidden = any(start < found.span.start < end for start, end in hidden)
        # A broken op may have been meant as its block's terminator, so none was asked for.
        was_hidden |= not site.op.is_read and found.message.startswith("block with no terminator")
        # Only the first of a group is listed, so another may take its place.
        is_next_in_group = key in allowed and found.cause is not None and found.cause[0].group is not None
        if was_hidden or is_next_in_group:
            continue
        allowed[key] -= 1
        if allowed[key] < 0 and CODES[found.code].severity is Severity.ERROR:
            return False
    return True


def _diagnostics(text: str, site: Site) -> list[Diagnostic]:
    part = Part(text.replace("\ufeff", " ", 1), site.part.registry)
    part.build()
    places = Places(part)
    return [to_diagnostic(problem, node, places) for node, problem in part.problems]


def _excerpt(site: Site, edits: Sequence[TextEdit]) -> list[Span]:
    """Whole lines, in order: the edited ops, the users of their results, and what all these rest on."""
    places, buffer = site.places, site.document.buffer
    edited = [site.op, *(node for edit in edits if isinstance(node := places.node_at(edit.span.start), Operation))]
    users = [user for op in edited for result in op.results for user in result.users[:_MOST_OPS]]
    waiting = deque([*edited, *_named_in(" ".join(edit.text for edit in edits), site.op, site), *users[:_MOST_OPS]])
    spans, kept, limit = [edit.span for edit in edits], set[Operation | Block](), len(waiting) + _MOST_OPS
    while waiting:
        node = waiting.popleft()
        if node in kept or node is site.part.root or node is site.part.root.body:
            continue
        kept.add(node)
        own = list(_own_text(node, places))
        spans += own
        # What holds a kept node, and what ends its block, is kept whatever the limit.
        if isinstance(node, Block):
            waiting.extendleft([*node.ops[-1:], *filter(None, [node.parent_op])])
        else:
            waiting.extendleft([*filter(None, [node.parent]), *(r.blocks[0] for r in node.regions if r.blocks)])
            if len(kept) < limit:
                waiting += _named_in(" ".join(places.text(span)[:_SMALL] for span in own), node, site)
    last = site.part.start + len(site.part.buffer)
    return _merged(Span(buffer.line_start(start), min(last, buffer.line_end(end) + 1)) for start, end in spans)


def _own_text(node: Operation | Block, places: Places) -> Iterator[Span]:
    start, end = places.span(node)
    if isinstance(node, Block):
        if node.label:
            yield Span(start, start + node.label_length)
    elif node.length:
        for region in node.regions if node.length > _SMALL else ():
            if region.length:
                yield Span(start, places.start(region) + 1)
                start = places.span(region).end - 1
        yield Span(start, end)


def _named_in(text: str, user: Operation, site: Site) -> Iterator[Operation | Block]:
    """What defines the values, aliases, symbols and blocks that the text mentions."""
    part = site.part
    region: Region | None = user.parent.parent if user.parent else None
    for name in dict.fromkeys(_mentions(text)):
        found: Operation | Block | None
        if name[0] == "%":
            value = part.names.find(name, user)[0]
            found = value.owner if value else None
        elif name[0] == "@":
            found = part.verifier.context.symbols.lookup(user, (name[1:],)).op
        elif name[0] == "^":
            found = next((block for block in region.blocks if block.label == name), None) if region else None
        else:
            found = part.aliases.definitions.get(name)
        if found:
            yield found


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged

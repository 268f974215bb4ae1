"""Tries fixes on a scratch copy. For one fix in a large file, the copy has only the lines that bear on the edits."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from mlir_lsp.document.collector import collector_paused
from mlir_lsp.ide.fixes.base import Fix, Site
from mlir_lsp.ir.operation import Block, Operation, Region
from mlir_lsp.ir.problems import NoTerminator
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Severity, Span, TextEdit, apply_edits
from mlir_lsp.syntax.cursor import SUFFIX
from mlir_lsp.verify.checked import CheckedText
from mlir_lsp.verify.places import Places

#: A part or an op up to this many characters is copied whole.
_SMALL = 3_000
_MOST_OPS = 60
#: A fix that needs a longer copy is not offered.
_MOST_TEXT = 200_000
_mentions = re.compile(rf"[%#!@^]{SUFFIX}").findall


class _Copy:
    """Some spans of a part, before and after edits. Maps the document's offsets to those of the edited text."""

    def __init__(self, places: Places, spans: Sequence[Span], edits: Iterable[TextEdit]) -> None:
        self._spans = spans
        self._starts = [0, *accumulate(end - start for start, end in spans)]
        copied = (TextEdit(Span(*map(self._copied, span)), new) for span, new in edits)
        self._edits = sorted(copied, key=lambda edit: edit.span)
        self._growth = [0, *accumulate(len(new) - (end - start) for (start, end), new in self._edits)]
        self.before = "".join(map(places.text, spans))
        self.after = apply_edits(self.before, self._edits)

    def _copied(self, offset: int) -> int:
        index = max(0, bisect_right(self._spans, offset, key=lambda span: span.start) - 1)
        return self._starts[index] + offset - self._spans[index].start

    def moved(self, offset: int) -> int:
        at = self._copied(offset)
        edits_before = bisect_left(self._edits, (at, at), key=lambda edit: (edit.span.end, edit.span.start))
        return at + self._growth[edits_before]


def passes_trial(site: Site, fix: Fix) -> bool:
    """Whether the fix ends its diagnostic and causes no error. What the copy leaves out is missed before and after."""
    spans = [site.places.span(site.part.root)] if len(site.part.buffer) <= _SMALL else _excerpt(site, fix.edits)
    if sum(end - start for start, end in spans) > _MOST_TEXT:
        return False
    copy = _Copy(site.places, spans, fix.edits)
    return _is_mended([site], copy, _parsed(copy.before, site))


def pass_together(batch: Sequence[tuple[Site, Fix]]) -> bool:
    """The same trial for several fixes in one part, all made at once, on a copy of the whole part."""
    sites = [site for site, _ in batch]
    places = sites[0].places
    edits = (edit for _, fix in batch for edit in fix.edits)
    return _is_mended(sites, _Copy(places, [places.span(places.part.root)], edits), places.part)


def _is_mended(sites: Sequence[Site], copy: _Copy, before: CheckedText) -> bool:
    allowed = Counter(problem.identity for _, problem in before.problems)
    allowed.subtract(site.problem.identity for site in sites)
    targets = {(site.problem.identity, copy.moved(site.span.start)) for site in sites}
    unread = [site for site in sites if not site.op.is_read]
    fixed_ops = {copy.moved(site.places.start(site.op)) for site in sites}
    # The regions of a broken op were not checked against it, so their errors may only now come to light.
    hidden = _merged(Span(*map(copy.moved, site.places.span(region))) for site in unread for region in site.op.regions)
    places = Places(_parsed(copy.after, sites[0]))
    for node, problem in places.part.problems:
        key = problem.identity
        start = places.resolve(problem.at, node).start
        if (key, start) in targets:
            return False
        is_broken = isinstance(node, Operation) and not node.is_read
        was_hidden = _is_inside(node.start if is_broken else start, hidden)
        # A broken op may have been meant as its block's terminator, so none was asked for.
        was_hidden |= bool(unread) and isinstance(problem.reason, NoTerminator)
        # Nor could it be told whether the op's results are affine.
        was_hidden |= (
            bool(unread) and problem.code in ("affine-dimension", "affine-symbol") and node.start not in fixed_ops
        )
        # Only the first of a group is listed, so another may take its place.
        is_next_in_group = key in allowed and problem.group is not None
        if was_hidden or is_next_in_group:
            continue
        allowed[key] -= 1
        # A known dialect's unknown type is only a warning, as another file may define it. A fix must not spread it.
        is_wrong = CODES[problem.code].severity is Severity.ERROR or problem.code == "unknown-extension"
        if allowed[key] < 0 and is_wrong:
            return False
    return True


def _is_inside(offset: int, spans: Sequence[Span]) -> bool:
    index = bisect_left(spans, offset, key=lambda span: span.start) - 1
    return index >= 0 and offset < spans[index].end


def _parsed(text: str, site: Site) -> CheckedText:
    part = CheckedText(text.replace("\ufeff", " ", 1), site.part.registry)
    with collector_paused(len(text)):
        part.build()
    return part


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

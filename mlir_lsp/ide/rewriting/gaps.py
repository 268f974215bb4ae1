"""What goes between the items of a rewritten region: comments and blank lines follow the op that they were about."""

import textwrap
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mlir_lsp.ide.rewriting.changes import Changes
from mlir_lsp.ide.rewriting.snapshot import Item
from mlir_lsp.ide.tokens import comments_in
from mlir_lsp.ir.operation import Operation, Region
from mlir_lsp.source.diagnostics import Span


@dataclass(eq=False)
class Seam:
    """Between two items of the new text. A region stands for its opening brace first, and its closing brace last."""

    previous: Item
    following: Item
    indent: str
    #: For a closing brace, deeper than `indent`.
    comment_indent: str
    #: `following` is in the region, and at the depth, that it had.
    is_steady: bool
    #: The rest of the line of `previous`.
    trail: str = ""
    #: Whole lines, each with the offset that it came from.
    lines: list[tuple[int, str]] = field(default_factory=list)
    verbatim: str | None = None

    @property
    def text(self) -> str:
        if self.verbatim is not None:
            return self.verbatim
        ordered = sorted(self.lines, key=lambda entry: entry[0])
        lines = [self.comment_indent + line if line else "" for _, line in ordered]
        return "\n".join([self.trail, *lines, self.indent])


class _Gap(NamedTuple):
    """Between two items of the old text."""

    previous: Item
    following: Item
    span: Span
    text: str


def fill_seams(seams: Sequence[Seam], changes: Changes, reprinted: set[Operation], omitted: Sequence[Span]) -> None:
    """`reprinted` are old ops whose own text was not used. `omitted` is text between ops that goes elsewhere."""
    filler = _Filler(seams, changes, omitted)
    for op, old in changes.before.ops.items():
        if old.span and op not in changes.untouched:
            for _, region in changes.before.written_regions(op):
                for gap in filler.gaps(region):
                    filler.place(gap)
        if old.span and (op in reprinted or not (op in changes.kept or op in changes.untouched)):
            for span in changes.before.own_spans(op):
                filler.adopt(span.start, comments_in(changes.before.text[slice(*span)]))
    filler.place_orphans()


def _origin(item: Item) -> Span | None:
    return item.origin if isinstance(item, Operation) else None


class _Filler:
    def __init__(self, seams: Sequence[Seam], changes: Changes, omitted: Sequence[Span]) -> None:
        self.before, self.last, self.omitted = changes.before, seams[-1], omitted
        self.ahead_of = {seam.following: seam for seam in seams}
        self.behind = {seam.previous: seam for seam in seams}
        #: Where each run of ops that were made from one op starts and ends, by that op's start and end.
        self.run_starts: defaultdict[int, list[Seam]] = defaultdict(list)
        self.run_ends: defaultdict[int, list[Seam]] = defaultdict(list)
        for seam in seams:
            ended, started = _origin(seam.previous), _origin(seam.following)
            if started and started != ended:
                self.run_starts[started.start].append(seam)
            if ended and started != ended:
                self.run_ends[ended.end].append(seam)
        self.anchors = {start: runs[0] for start, runs in self.run_starts.items()}
        self.orphans: list[tuple[int, str]] = []

    def gaps(self, region: Region) -> Iterator[_Gap]:
        inside = self.before.regions[region].inside
        assert inside is not None
        previous: Item = region
        start = inside.start
        # A file starts on a line of its own, as if a line had ended before it.
        opening = "\n" if self.before.is_bare and region.parent is self.before.root else ""
        for item, span in self.before.items(region):
            yield _Gap(previous, item, Span(start, span.start), opening + self._text(start, span.start))
            previous, start, opening = item, span.end, ""
        yield _Gap(previous, region, Span(start, inside.end), self._text(start, inside.end))

    def _text(self, start: int, end: int) -> str:
        text, kept = self.before.text, ""
        for span in self.omitted[bisect_left(self.omitted, (start,)) : bisect_left(self.omitted, (end,))]:
            kept, start = kept + text[start : span.start], span.end + text.startswith("\n", span.end)
        return kept + text[start:end]

    def place(self, gap: _Gap) -> None:
        seam = self.ahead_of.get(gap.following)
        if seam:
            self.anchors[gap.span.end] = seam
            if seam.previous is gap.previous and seam.is_steady and not (seam.lines or seam.trail):
                seam.verbatim = gap.text
        trail, *lines = gap.text.split("\n")
        if trail.strip():
            self._place_trail(gap, trail)
        if lines and not lines[-1].strip():
            lines.pop()
        if lines:
            self._place_lines(gap, textwrap.dedent("\n".join(lines)).split("\n"))

    def _place_trail(self, gap: _Gap, trail: str) -> None:
        seam = self.behind.get(gap.previous)
        if seam is None and isinstance(gap.previous, Operation):
            runs = self.run_ends.get(gap.span.start, [])
            if self.before.written_regions(gap.previous):
                # A comment after a closing brace must not go up to where the op started.
                span = self.before.ops[gap.previous].span
                runs = [run for run in runs if _origin(run.previous) != span or _has_regions(run.previous)]
            seam = runs[-1] if runs else None
        if seam is None or seam.trail:
            self.adopt(gap.span.start, [trail.strip()])
            return
        seam.trail = trail
        if seam.previous is not gap.previous:
            seam.verbatim = None

    def _place_lines(self, gap: _Gap, lines: list[str]) -> None:
        seam, runs = self.ahead_of.get(gap.following), self.run_starts.get(gap.span.end, [])
        if seam is None and runs:
            old = self.before.ops.get(gap.following) if isinstance(gap.following, Operation) else None
            # Not one that was hoisted out of the op's region, such as a declaration.
            seam = next((run for run in runs if old and _region_of(run.following) is old.region), runs[0])
        if seam is None:
            self.adopt(gap.span.end - 1, [line for line in lines if line])
            return
        while (origin := _origin(seam.previous)) and origin == _origin(seam.following):
            seam = self.ahead_of[seam.previous]
        seam.lines += [(gap.span.end - 1, line) for line in lines]
        if seam.following is not gap.following:
            seam.verbatim = None

    def adopt(self, offset: int, lines: list[str]) -> None:
        self.orphans += [(offset, line) for line in lines]

    def place_orphans(self) -> None:
        """Each goes before the next thing that is left."""
        offsets = sorted(self.anchors)
        for offset, line in self.orphans:
            place = bisect_left(offsets, offset)
            seam = self.anchors[offsets[place]] if place < len(offsets) else self.last
            seam.lines.append((offset, line))
            seam.verbatim = None


def _has_regions(item: Item) -> bool:
    return isinstance(item, Operation) and bool(item.regions)


def _region_of(item: Item) -> Region | None:
    return item.parent.parent if isinstance(item, Operation) and item.parent else None

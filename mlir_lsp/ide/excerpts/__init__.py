"""A scratch copy of a part for an action or a trial. For a large part, it has only the ops that matter."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

from mlir_lsp.document.collector import collector_paused
from mlir_lsp.ide.excerpts import keeping
from mlir_lsp.ide.excerpts.cuts import STAND_IN, Cut, cuts_around, cuts_for
from mlir_lsp.ir.operation import Operation, Region
from mlir_lsp.source.diagnostics import Span, TextEdit, apply_edits
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.syntax.literals.printer import LiteralPrinter
from mlir_lsp.verify.checked import CheckedText
from mlir_lsp.verify.places import Places

__all__ = ["Excerpt", "excerpt_for_trial", "excerpts_of", "overlaps"]

_end = attrgetter("end")


class Excerpt:
    """A copy of a part with a stand-in for each cut. Its own offsets count from 0."""

    def __init__(self, source: CheckedText, cuts: Sequence[Cut], checkpoint: Checkpoint | None) -> None:
        self._source = source
        self._checkpoint = checkpoint
        printer = LiteralPrinter(source.registry)
        stand_ins = [TextEdit(cut.span, cut.stand_in(printer)) for cut in cuts]
        self.text = apply_edits(source.buffer.text, stand_ins)
        self.is_whole = not cuts
        #: For each cut, `_outer` has its place in the document, and `_inner` that of its stand-in here.
        self._outer = [cut.span.shifted(source.start) for cut in cuts]
        self._shifts = [*accumulate((len(new) - (b - a) for (a, b), new in stand_ins), initial=-source.start)]
        self._inner = [
            Span(start + before, end + after)
            for (start, end), before, after in zip(self._outer, self._shifts, self._shifts[1:], strict=False)
        ]
        #: Whether only unrelated symbols are left out, so that a pass can do no more with the whole part.
        self.hides_nothing = all(cut.is_of_symbols for cut in cuts)
        self._cut_regions = {
            region for cut in cuts if cut.holds == "ops" and (region := cut.block.parent) and region.names
        }
        self._has_stand_in: dict[Region, bool] = {}

    @cached_property
    def part(self) -> CheckedText:
        return self.read((), self._checkpoint)

    def read(self, edits: Iterable[TextEdit], checkpoint: Checkpoint | None) -> CheckedText:
        """Parses and verifies a new copy with these edits made."""
        part = CheckedText(apply_edits(self.text, edits), self._source.registry)
        with collector_paused(len(part.buffer)):
            part.build(checkpoint)
        return part

    def inner(self, span: Span) -> Span:
        """Returns the excerpt's span for a span of the document whose ends are kept."""
        return Span(*(at + self._shifts[bisect_right(self._outer, at, key=_end)] for at in span))

    def keeps(self, offset: int) -> bool:
        return not overlaps(Span(offset, offset), self._outer)

    def inner_edits(self, edits: Iterable[TextEdit]) -> list[TextEdit] | None:
        """Maps the document's edits to the excerpt, dropping those within a cut. None if one is partly in a cut."""
        kept = []
        for span, text in edits:
            cut = _cut_from(span.start, self._outer)
            if cut is None or span.start < cut.start or cut.end < span.end:
                kept.append((span, text))
            elif span.start == span.end:
                # What is inserted, such as an alias, may be needed by what is kept.
                kept.append((Span(cut.start, cut.start), text))
        if any(overlaps(span, self._outer) for span, _ in kept):
            return None
        return [TextEdit(self.inner(span), text) for span, text in kept]

    def outer_edits(self, edits: Sequence[TextEdit]) -> list[TextEdit] | None:
        """Maps the excerpt's edits to the document. None if one changes a stand-in."""
        if any(overlaps(span, self._inner) for span, _ in edits):
            return None
        shifts = (self._shifts[bisect_right(self._inner, span.start, key=_end)] for span, _ in edits)
        return [TextEdit(span.shifted(-shift), text) for (span, text), shift in zip(edits, shifts, strict=True)]

    def may_clash(self, name: str, region: Region) -> bool:
        """Whether a new value of that name, in a region of the copy, may clash with one that is left out."""
        owners = (value.owner for value in self._source.names.definitions.get(name, ()))
        starts = (self._source.start + owner.start for owner in owners if owner)
        if not self._cut_regions or not any(overlaps(Span(start, start + 1), self._outer) for start in starts):
            return False
        if region not in self._has_stand_in:
            self._has_stand_in[region] = any(op.name == STAND_IN for block in region.blocks for op in block.ops)
        return self._has_stand_in[region] or any(name in outer.names for outer in self._cut_regions)


def _cut_from(offset: int, cuts: Sequence[Span]) -> Span | None:
    """Returns the first cut that ends after the offset."""
    index = bisect_right(cuts, offset, key=_end)
    return cuts[index] if index < len(cuts) else None


def overlaps(span: Span, cuts: Sequence[Span]) -> bool:
    """Whether the span reaches into one of the cuts, which are in order and apart."""
    cut = _cut_from(span.start, cuts)
    return cut is not None and cut.start < span.end


def excerpts_of(
    part: CheckedText,
    whole: Sequence[Operation] = (),
    own_text_of: Sequence[Operation] = (),
    checkpoint: Checkpoint | None = None,
    for_a_pass: bool = False,
) -> Iterator[Excerpt]:
    """Returns the excerpts to try in turn: a small one with these ops, if there is one, then the whole part."""
    if len(part.buffer) > keeping.LARGE and (cuts := cuts_for(part, whole, own_text_of, for_a_pass)):
        small = Excerpt(part, cuts, checkpoint)
        known = {problem.identity for _, problem in part.errors()}
        if all(problem.identity in known for _, problem in small.part.errors()):
            yield small
    yield Excerpt(part, (), checkpoint)


def excerpt_for_trial(places: Places, culprit: Operation, edits: Sequence[TextEdit]) -> Excerpt | None:
    """Returns an excerpt with the edited ops and some of their users, or None if the edits are too many to fit."""
    if len(places.part.buffer) <= keeping.SMALL:
        return Excerpt(places.part, (), None)
    ends = [offset for edit in edits for offset in edit.span]
    kept = keeping.RoughKeeping(places)
    kept.keep_edited(culprit, ends, " ".join(edit.text for edit in edits))
    excerpt = Excerpt(places.part, cuts_around(kept), None)
    return excerpt if all(map(excerpt.keeps, ends)) else None

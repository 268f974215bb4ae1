"""Finds the few statements that an edit can have changed, and parses them again. Nothing is modified here."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from mlir_lsp.ir.operation import IMPLICIT, Block, Operation, Region, Status
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.syntax.parser import Parser
from mlir_lsp.syntax.recovery import looks_like_region
from mlir_lsp.syntax.stamps import is_closed_and_filled

if TYPE_CHECKING:
    from mlir_lsp.document.part import Part

_GROWTH = 4
_start_of = attrgetter("local_start")


class Damage(NamedTuple):
    """The range that an edit changed: the text from `start` to `old_end` now runs to `new_end`."""

    start: int
    old_end: int
    new_end: int

    @property
    def delta(self) -> int:
        return self.new_end - self.old_end


@dataclass
class Window:
    """The statements that were parsed again: `ops` are to replace `block.ops[first:last]`."""

    block: Block
    first: int
    last: int
    ops: list[Operation]
    #: The old regions that the new ops take over, by the stub that stands for each.
    stubs: dict[Region, Region]


def find_window(part: "Part", damage: Damage, checkpoint: Checkpoint | None) -> Window | None:
    """Returns the window in the innermost block that contains the change. The IR still has the old offsets."""
    around = list(_blocks_around(part, damage))
    for depth, (block, start) in reversed(list(enumerate(around))):
        if window := _Attempt(part, damage, block, start, depth).run(checkpoint):
            return window
    return None


def written_ops(block: Block) -> int:
    """Returns the number of ops in the block, without an implicit terminator."""
    return len(block.ops) - bool(block.ops and block.ops[-1].source is IMPLICIT)


def _blocks_around(part: "Part", damage: Damage) -> Iterator[tuple[Block, int]]:
    """Yields each block that contains the damage, outermost first, with its start."""
    block = part.root.body
    start = 0
    line_start = part.buffer.line_start(damage.start)
    while True:
        yield block, start
        index = bisect_right(block.ops, damage.start - start, hi=written_ops(block), key=_start_of)
        if not index:
            return
        op = block.ops[index - 1]
        start += op.local_start
        # Where the parser gave up on an op depends on all that it read.
        if op.source.reach and start + op.source.reach >= line_start:
            return
        inside = (
            r for r in op.regions if start + r.offset < damage.start and damage.old_end < start + r.offset + r.length
        )
        region = next(inside, None)
        if region is None:
            return
        start += region.offset
        index = bisect_right(region.blocks, damage.start - start, key=_start_of)
        if not index:
            return
        block = region.blocks[index - 1]
        start += block.local_start
        if block.is_broken or damage.start < start + block.label_length or damage.old_end > start + block.length:
            return


class _Attempt:
    """An attempt to find the window in one block. It parses until it reaches the start of an old statement."""

    def __init__(self, part: "Part", damage: Damage, block: Block, block_start: int, depth: int) -> None:
        assert block.parent is not None
        self.part = part
        self.damage = damage
        self.block = block
        self.block_start = block_start
        self.depth = depth
        self.region = block.parent
        self.count = written_ops(block)
        self.line_end = part.buffer.line_end(damage.new_end)
        line_start = part.buffer.line_start(damage.start) - block_start
        touched = bisect_left(block.ops, line_start, hi=self.count, key=lambda op: op.local_start + op.length)
        # The op before may have looked ahead into the changed line.
        self.first = max(0, touched - 1)
        self.start = block_start + (block.ops[self.first].local_start if touched else block.label_length)

    def _index_at(self, new_offset: int) -> int:
        """Returns the index of the first old op that starts at or after an offset in the new text."""
        local = new_offset - self.damage.delta - self.block_start
        return bisect_left(self.block.ops, local, lo=self.first, hi=self.count, key=_start_of)

    def _new_start(self, index: int) -> int:
        """Returns the offset in the new text of an op after the change, or of the block's end."""
        if index < self.count:
            return self.block_start + self.block.ops[index].local_start + self.damage.delta
        is_last = self.block is self.region.blocks[-1]
        return self.block_start + self.block.length - is_last + self.damage.delta

    def _is_back_in_step(self, offset: int) -> bool:
        return (
            offset > self.line_end
            and (index := self._index_at(offset)) < self.count
            and self._new_start(index) == offset
        )

    def run(self, checkpoint: Checkpoint | None) -> Window | None:
        if not self.count:
            return None
        buffer = self.part.buffer
        base = buffer.line_start(self.start)
        end = max(self.line_end, self._new_start(self._index_at(self.line_end + 1)))
        while True:
            end = min(len(buffer), buffer.line_end(min(end, len(buffer))) + 1)
            parser = self._parser(base, end)
            parser.checkpoint = checkpoint
            ops = parser.statements(
                self.block, self.block_start - base, self.region.dedent, lambda pos: self._is_back_in_step(base + pos)
            )
            if end == len(buffer) or max(parser.pos, parser.reach) < end - base:
                return self._window(ops, parser, base + parser.pos)
            end += _GROWTH * (end - base)

    def _parser(self, base: int, end: int) -> Parser:
        part = self.part
        damage = self.damage
        parser = Parser(part.buffer.slice(base, end), part.registry, part.aliases.above(self.start), self.start - base)
        parser.repair = part.repair.shifted(-base)
        parser.depth = self.depth
        parser.default_dialect = self.region.default_dialect
        parser.reusable = {}
        for op in self.block.ops[self.first : self._index_at(end)]:
            for region in filter(is_closed_and_filled, op.regions):
                start = self.block_start + op.local_start + region.offset
                if start >= damage.old_end or start + region.length <= damage.start:
                    parser.reusable[start - base + (damage.delta if start >= damage.old_end else 0)] = region
        return parser

    def _window(self, ops: list[Operation], parser: Parser, stop: int) -> Window | None:
        last = self._index_at(stop)
        at_the_end = last == self.count and self.region.dedent is None and stop >= self.damage.new_end
        if not (self._is_back_in_step(stop) or (at_the_end and stop == self._new_start(last))):
            return None
        old = self.block.ops[self.first : last]
        if len(old) == self.count and not ops:
            return None
        if _labels(old) != _labels(ops) or not self._is_still_a_region(stop):
            return None
        before = after = 0
        while before < min(len(old), len(ops)) and self._is_unchanged(old[before], ops[before], False):
            before += 1
        while after < min(len(old), len(ops)) - before and self._is_unchanged(old[~after], ops[~after], True):
            after += 1
        ops = ops[before : len(ops) - after]
        stubs = {stub: parser.stubs[stub] for op in ops for stub in op.regions if stub in parser.stubs}
        return Window(self.block, self.first + before, last - after, ops, stubs)

    def _is_still_a_region(self, stop: int) -> bool:
        """Whether the braces still hold a region. In an opaque or broken op, their first tokens decide that."""
        op = self.region.parent
        if self.region.is_unopened:
            return bool(self.first)
        if self.first or op is None or op.is_read or self.block is not self.region.blocks[0]:
            return True
        buffer = self.part.buffer
        return looks_like_region(buffer.slice(self.region.start, buffer.line_end(stop) + 1), 0)

    def _is_unchanged(self, old: Operation, new: Operation, is_after: bool) -> bool:
        start = self.block_start + old.local_start
        return (
            (start >= self.damage.old_end if is_after else start + old.length <= self.damage.start)
            and (old.local_start + (self.damage.delta if is_after else 0), old.length) == (new.offset, new.length)
            and old.source.status is new.source.status is not Status.BROKEN
            and old.source.reach == new.source.reach
            # The last op of a region with no closing brace has looked at what follows.
            and all(region.dedent is None for region in old.regions)
            and [(r.offset, r.length, r.dedent) for r in old.regions]
            == [(r.offset, r.length, r.dedent) for r in new.regions]
        )


def _labels(ops: Sequence[Operation]) -> list[str]:
    """Returns the block labels that the ops mention. If these change, so does dominance in the whole region."""
    return [label for op in ops for label in op.source.labels]

"""What can be folded: regions, blocks, ops on several lines, and runs of comments or aliases."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from itertools import accumulate, chain, count, islice
from operator import add
from typing import NamedTuple

from mlir_lsp.document.document import Document
from mlir_lsp.document.splitting import MARKER
from mlir_lsp.ir.operation import Operation
from mlir_lsp.source.faults import Checkpoint

_COMMENT, _ALIAS = rf"\n[ \t]*(?!{MARKER})//.*", r"\n[#!][\w$.-]+ *=.*"
#: Each starts with a literal, which makes the search several times quicker.
_comments, _aliases = (re.compile(f"{line}(?:{line})+").finditer for line in (_COMMENT, _ALIAS))
#: How many ops are looked at between two checkpoints.
_STRIDE = 512


class Fold(NamedTuple):
    """Lines, from 0. The first stays in view."""

    first: int
    last: int
    is_comment: bool = False


def folds(document: Document, limit: int | None = None, checkpoint: Checkpoint | None = None) -> list[Fold]:
    """In the order of the text, and one to a line. The limit keeps the outermost."""
    text = document.buffer.text
    # Where each line ends, as asking the buffer costs a search each time.
    ends = list(map(add, accumulate(map(len, text.split("\n"))), count(1)))

    def distinct() -> Iterator[Fold]:
        taken = set()
        for start, end, is_comment in chain(_lexical(text), _structural(document, text, checkpoint)):
            first, last = bisect_right(ends, start), bisect_right(ends, end)
            if first < last and first not in taken:
                taken.add(first)
                yield Fold(first, last, is_comment)

    return sorted(islice(distinct(), limit))


def _lexical(text: str) -> Iterator[tuple[int, int, bool]]:
    text = f"\n{text}"
    yield from ((run.start(), run.end() - 1, True) for run in _comments(text))
    for run in _aliases(text):
        last = run[0].rpartition("\n")[2]
        # The last alias may go on below the run, and then folds by itself.
        goes_on = last.count("<") > last.count(">") - last.count("->") - last.count(">=")
        yield run.start(), run.end() - 1 - (len(last) + 1) * goes_on, False


def _structural(document: Document, text: str, checkpoint: Checkpoint | None) -> Iterator[tuple[int, int, bool]]:
    """Breadth first."""

    def before_line_of(offset: int) -> int:
        """A closing brace or a label stays in view."""
        line_start = text.rfind("\n", 0, offset) + 1
        return offset if text[line_start:offset].strip() else max(0, line_start - 1)

    pending: deque[tuple[Operation, int]] = deque((part.root, part.start) for part in document.parts)
    find, visited = text.find, 0
    while pending:
        holder, start = pending.popleft()
        for region in holder.regions:
            opening = start + region.offset
            end = opening + region.length - 1
            if holder.parent is not None and region.length:
                yield opening, before_line_of(end) if text.startswith("}", end) else end, False
            for block in region.blocks:
                at = opening + block.local_start
                if block.label and len(region.blocks) > 1:
                    last = next((op for op in reversed(block.ops) if op.length), None)
                    yield at, at + (last.local_start + last.length - 1 if last else 0), False
                size = block.length
                for first in range(0, len(block.ops), _STRIDE):
                    visited += min(_STRIDE, len(block.ops))
                    if checkpoint and visited >= _STRIDE:
                        visited = 0
                        checkpoint(0)
                    for op in block.ops[first : first + _STRIDE]:
                        # This is `local_start`, whose call would be a third of the whole cost.
                        op_start = at + op.offset + (size if op.offset < 0 else 0)
                        if op.regions and (op.regions[0].length or any(inner.length for inner in op.regions)):
                            pending.append((op, op_start))
                        elif find("\n", op_start, op_start + op.length) >= 0:
                            yield op_start, op_start + op.length - 1, False

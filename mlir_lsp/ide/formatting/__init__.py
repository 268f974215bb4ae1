"""The formatter. It changes only white space, and never moves a token to another line.

So `expected-error @+1`, `[[@LINE]]` and the lines in MLIR's messages all stay true.
"""

from bisect import bisect_right
from collections.abc import Iterator

from mlir_lsp.document.document import Document
from mlir_lsp.document.part import Part
from mlir_lsp.ide.formatting.spacing import gaps_in
from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.ir.operation import Block, Operation, Region, Status
from mlir_lsp.source.diagnostics import Span, TextEdit, apply_edits
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.syntax.directives import METADATA

STEP = 2
_BLANKS = " \t"


def format_edits(document: Document, span: Span | None = None, checkpoint: Checkpoint | None = None) -> list[TextEdit]:
    """In the order of the text. Of the whole document, or of the lines that `span` touches."""
    buffer, edits = document.buffer, list[TextEdit]()
    first, last = 0, len(buffer)
    if span:
        first, last = buffer.line_start(span.start), buffer.line_end(max(span.start, span.end - 1))
    if buffer.slice(0, 1) == "\ufeff":
        first = max(first, 1)
    for part in document.analyse(checkpoint).parts:
        is_wanted = part.start <= last and first <= part.start + len(part.buffer)
        if is_wanted and part.is_mlir and not has_odd_braces(part):
            formatter = _Formatter(part, Span(first, last).shifted(-part.start), checkpoint)
            found = formatter.run(is_last=part is document.parts[-1])
            edits += (TextEdit(place.shifted(part.start), text) for place, text in found)
    return edits


def has_odd_braces(part: Part) -> bool:
    return any(part.repair)


def broken_units(part: Part) -> set[Operation]:
    """The functions, or other ops directly in a module, that have a syntax error in them."""
    units = set()
    for node, _ in part.problems:
        op = node.parent_op if isinstance(node, Block) else node
        if op and (node.is_broken if isinstance(node, Block) else op.source.status is Status.BROKEN):
            units.add([op, *(outer for outer in op.ancestors() if outer.name != "builtin.module")][-1])
    return units


class _Formatter:
    """Offsets are the part's. `at` is the end of the last token that was dealt with."""

    def __init__(self, part: Part, window: Span, checkpoint: Checkpoint | None) -> None:
        self.part, self.window, self.checkpoint = part, window, checkpoint
        self.broken = broken_units(part)
        self.edits: list[TextEdit] = []
        self.at = self._visited = 0
        #: How far the line that the current statement began on has moved. Its other lines move with it.
        self.shift = 0
        self._has_met_unread = False

    def run(self, is_last: bool) -> list[TextEdit]:
        buffer = self.part.buffer
        self._ops(self.part.root.body, 0, 0)
        rest = buffer.slice(self.at, len(buffer))
        if is_last:
            content = rest.rstrip(f"{_BLANKS}\n")
            # Blanks at the end of a comment belong to it.
            end = buffer.line_end(self.at + len(content) - 1) if content else self.at
            self._gap(end, 0, 0, ends_on_token=False)
            tail = buffer.slice(end, len(buffer))
            # mlir-opt ends what it prints with a blank line.
            self._replace(end, len(buffer), tail, "" if not end else tail if tail == "\n\n" else "\n")
        else:
            # The next part may start within a line, and the blanks before its marker stay.
            self._gap(self.at + len(rest.rstrip(_BLANKS)), 0, 0, ends_on_token=False)
        return self.edits if not (self.edits and self._has_met_unread) or self._reads_alike() else []

    def _reads_alike(self) -> bool:
        """Where an op that we cannot read ends is judged by indentation, so moving its neighbours may change that."""
        after = Part(apply_edits(self.part.buffer.text, self.edits), self.part.registry)
        after.build(self.checkpoint)
        return list(_outline(after)) == list(_outline(self.part))

    def _replace(self, start: int, end: int, old: str, new: str) -> None:
        is_in_window = self.window.start <= start and end <= self.window.end
        if old != new and is_in_window:
            self.edits.append(TextEdit(Span(start, end), new))

    def _gap(self, end: int, indent: int | None, comment_indent: int, ends_on_token: bool = True) -> None:
        """The blanks and comments up to `end`. With no `indent`, the token there stays where it is."""
        start, self.at = self.at, end
        lines = self.part.buffer.slice(start, end).split("\n")
        for index, line in enumerate(lines):
            blanks = line[: len(line) - len(line.lstrip(_BLANKS))]
            wanted, starts_line = "", index > 0 or start == 0
            if line != blanks:
                # A comment in the first column, as CHECK lines often are, stays; so do those lined up after code.
                wanted = (blanks and " " * comment_indent) if starts_line else blanks or " "
            elif ends_on_token and index == len(lines) - 1:
                wanted = blanks if indent is None else " " * indent if starts_line else " "
                self.shift = len(wanted) - len(blanks.expandtabs()) if starts_line else self.shift
            self._replace(start, start + len(blanks), blanks, wanted)
            start += len(line) + 1

    def _ops(self, block: Block, block_start: int, indent: int) -> None:
        ops = block.ops
        first = max(0, bisect_right(ops, self.window.start - block_start, key=lambda op: op.local_start) - 2)
        for index in range(first, len(ops)):
            op = ops[index]
            start = block_start + op.local_start
            if not op.length:
                continue
            if first and index == first:
                self.at = start + op.length
                continue
            self._op(op, start, indent)
            if start > self.window.end:
                self.at = max(block_start + last.local_start + last.length for last in ops[-2:] if last.length)
                return

    def _op(self, op: Operation, start: int, indent: int) -> None:
        buffer, end, status = self.part.buffer, start + op.length, op.source.status
        self._visited += 1
        if self.checkpoint and not self._visited % 500:
            self.checkpoint(start / len(buffer))
        is_broken = op in self.broken or status is Status.BROKEN
        if is_broken or status is Status.OPAQUE or op.definition is METADATA:
            self._has_met_unread |= op.definition is not METADATA
            may_move = not is_broken and end <= buffer.line_end(start)
            self._gap(start, indent if may_move else None, indent)
            self.at = end
            return
        self._gap(start, indent, indent)
        is_signature = is_function(op)
        for region in sorted((region for region in op.regions if region.length), key=lambda region: region.offset):
            self._tokens(start + region.offset + 1, indent, is_signature)
            self._region(region, start + region.offset, self._region_indent(op, start + region.offset, indent))
        self._tokens(end, indent, is_signature)

    def _region_indent(self, op: Operation, brace: int, indent: int) -> int:
        """MLIR prints the body of a `linalg.reduce` under the line that has its arguments."""
        buffer = self.part.buffer
        line = buffer.slice(buffer.line_start(brace), brace).expandtabs() if op.name == "linalg.reduce" else ""
        return max(indent, len(line) - len(line.lstrip()) + self.shift) if line.lstrip().startswith("(") else indent

    def _region(self, region: Region, start: int, indent: int) -> None:
        for block in region.blocks:
            block_start = start + block.local_start
            if block.label_length:
                self._gap(block_start, indent, indent + STEP)
                self._tokens(block_start + block.label_length, indent, is_signature=True)
            self._ops(block, block_start, indent + STEP)
        if self.at < (closer := start + region.length - 1) or self.at > start + 1:
            self._gap(closer, indent, indent + STEP)

    def _tokens(self, end: int, indent: int, is_signature: bool) -> None:
        base, shift = self.at, self.shift
        text = self.part.buffer.slice(base, end)
        for start, stop, wanted in gaps_in(text, is_signature):
            if wanted is None:
                column = max(indent, len(text[start:stop].rpartition("\n")[2].expandtabs()) + shift)
                self.at = base + start
                self._gap(base + stop, column, column)
            else:
                self._replace(base + start, base + stop, text[start:stop], wanted)
        self.at, self.shift = end, shift


def _outline(part: Part) -> Iterator[tuple[object, ...]]:
    for op in part.root.walk():
        lines = [] if op.is_read else [part.buffer.position(at)[0] for at in op.span]
        yield op.name, op.source.status, [len(block.ops) for region in op.regions for block in region.blocks], lines

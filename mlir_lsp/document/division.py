"""A document's text as a list of parts, whose boundaries follow edits."""

from bisect import bisect_right
from collections.abc import Sequence

from mlir_lsp.document.collector import BULK, release_memory
from mlir_lsp.document.part import Part
from mlir_lsp.document.splitting import MARKER, Piece, Splitting
from mlir_lsp.ir.operation import Operation, Status
from mlir_lsp.ir.problems import Undefined
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.diagnostics import TextEdit
from mlir_lsp.source.faults import Checkpoint, share_of
from mlir_lsp.verify.names import region_of

_DUMP_HEADER = f"{MARKER}//"


class Division:
    """One way of splitting a text into parts. The parts are not parsed until `build` is called."""

    def __init__(self, text: str, registry: Registry, splitting: Splitting) -> None:
        self._registry = registry
        self._splitting = splitting
        self.parts = [Part(piece.text, registry, piece.is_mlir) for piece in splitting.pieces(text)]
        self._place_parts()

    def __len__(self) -> int:
        return self.parts[-1].start + len(self.parts[-1].buffer)

    def build(self, checkpoint: Checkpoint | None) -> None:
        size = max(1, len(self))
        for part in self.parts:
            if not part.is_current:
                report = share_of(checkpoint, part.start / size, (part.start + len(part.buffer)) / size)
                report(0)
                part.build(checkpoint and report)

    def apply(self, edit: TextEdit, checkpoint: Checkpoint | None) -> None:
        """Applies an edit to the parts. Their text changes even if the checkpoint cancels the analysis."""
        first, last = (index_at(self.parts, offset) for offset in edit.span)
        start, end = edit.span.shifted(-self.parts[first].start)
        is_plain = first == last and not self._may_move_cuts(self.parts[first], start, end, edit.text)
        try:
            if is_plain or not self._cut_again(edit):
                self.parts[first].edit(start, end, edit.text, checkpoint)
        finally:
            self._place_parts()

    def _place_parts(self) -> None:
        start = 0
        for part in self.parts:
            part.start = start
            start += len(part.buffer)

    def _may_move_cuts(self, part: Part, start: int, end: int, text: str) -> bool:
        """Whether the edited lines have a marker, before or after the edit, or may continue in another part."""
        if not (marker := self._splitting.marker):
            return False
        buffer = part.buffer
        line_start = buffer.line_start(start)
        line_end = buffer.line_end(end)
        if (line_start == 0 and part is not self.parts[0]) or (line_end == len(buffer) and part is not self.parts[-1]):
            return True
        before = buffer.slice(line_start, start)
        after = buffer.slice(end, line_end)
        return marker in before + text + after or marker in before + buffer.slice(start, end) + after

    def _cut_again(self, edit: TextEdit) -> bool:
        """Splits the text around the edit again. If no boundary moves, changes nothing and returns False."""
        first, last = (index_at(self.parts, offset) for offset in edit.span)
        edited = self.parts[first] if first == last else None
        first = self._start_of_line(max(0, self._start_of_line(first) - 1))
        while last + 1 < len(self.parts) and not _ends_line(self.parts[last]):
            last += 1
        old = self.parts[first : last + 1]
        start, end = edit.span.shifted(-old[0].start)
        text = "".join(part.buffer.text for part in old)
        pieces = self._splitting.pieces(text[:start] + edit.text + text[end:])
        growth = len(edit.text) - (end - start)
        unmoved = [(len(part.buffer) + growth * (part is edited), part.is_mlir) for part in old]
        if edited and unmoved == [(len(piece.text), piece.is_mlir) for piece in pieces]:
            return False
        spare = {Piece(part.buffer.text, part.is_mlir): part for part in old}
        self.parts[first : last + 1] = [
            spare.pop(piece) if piece in spare else Part(piece.text, self._registry, piece.is_mlir) for piece in pieces
        ]
        if sum(len(piece.text) for piece in spare) >= BULK:
            del edited, old
            spare.clear()
            release_memory()
        return True

    def _start_of_line(self, index: int) -> int:
        """Returns the index of the nearest part, this or an earlier one, that begins at the start of a line."""
        while index and not _ends_line(self.parts[index - 1]):
            index -= 1
        return index

    def error_count(self) -> int:
        return sum(1 for part in self.parts if part.is_mlir for _ in part.errors())

    def may_be_one_module(self) -> bool:
        """Whether splitting may have caused an error. Only then is it worth parsing the text whole."""
        if len(self.parts) == 1:
            return False
        is_cut_in_braces = sum(any(part.repair) for part in self.parts) > 1
        return (is_cut_in_braces or any(map(self._lacks_something, self.parts))) and not self._repeats_a_name()

    def _lacks_something(self, part: Part) -> bool:
        """Whether the part lacks a name that another may define, or half of its first or last statement."""
        ops = part.root.body.ops
        at_cuts = (ops[:1] if part is not self.parts[0] else []) + (ops[-1:] if part is not self.parts[-1] else [])
        for node, problem in part.errors():
            if problem.code in ("undefined-symbol", "undefined-alias"):
                return True
            name = problem.reason_as(Undefined).name if problem.code == "undefined-value" else None
            if name and any(_has_at_top(other, name) for other in self.parts):
                return True
            is_broken = isinstance(node, Operation) and node.source.status is Status.BROKEN
            if node in at_cuts and is_broken and part.buffer.slice(0, len(_DUMP_HEADER)) != _DUMP_HEADER:
                return True
        return False

    def _repeats_a_name(self) -> bool:
        """Whether two parts define the same symbol or alias, and so cannot be one module."""
        seen: set[str] = set()
        for part in self.parts:
            names = {*part.verifier.context.symbols.table(part.root.regions[0]), *part.aliases.definitions}
            if not seen.isdisjoint(names):
                return True
            seen |= names
        return False


def index_at(parts: Sequence[Part], offset: int) -> int:
    """Returns the index of the part that holds the offset."""
    return bisect_right(parts, offset, key=lambda part: part.start) - 1


def _ends_line(part: Part) -> bool:
    return part.buffer.line_start(len(part.buffer)) == len(part.buffer)


def _has_at_top(part: Part, value_name: str) -> bool:
    return any(region_of(value).parent is part.root for value in part.names.definitions.get(value_name, ()))

"""One `// -----` part of a document: its text, its IR and its problems, kept in step."""

import heapq
import re
from typing import Any

from mlir_lsp.document.collector import BULK, collector_paused, release_memory
from mlir_lsp.document.splice import Splice
from mlir_lsp.document.window import Damage, find_window
from mlir_lsp.ir.operation import Operation
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.faults import Checkpoint, survive_internal_error
from mlir_lsp.syntax.braces import find_repair, open_quote
from mlir_lsp.verify.checked import CheckedText

#: Mentions of an alias this close together are cheaper to read again in one go.
_NEARBY = 400
_continues_name = re.compile(r"[A-Za-z0-9_$.\-]").match


class Part(CheckedText):
    """A checked text that follows edits."""

    def __init__(self, text: str, registry: Registry, is_mlir: bool = True) -> None:
        super().__init__(text, registry)
        #: As in `Piece`. A part that is not MLIR gets no diagnostics, and is not formatted.
        self.is_mlir = is_mlir
        #: The lints' cached results, kept across edits.
        self.lint_memos: dict[Operation, Any] = {}

    def build(self, checkpoint: Checkpoint | None = None) -> None:
        self.lint_memos = {}
        if hasattr(self, "root") and self.root.length >= BULK:
            del self.root, self.aliases, self.problems, self.names, self.verifier, self.overreaching, self.layouts
            release_memory()
        with collector_paused(len(self.buffer)):
            super().build(checkpoint)

    def edit(self, start: int, end: int, text: str, checkpoint: Checkpoint | None = None) -> None:
        """Edits the text and updates the IR. If that fails or is cancelled, `is_current` is left False."""
        self.buffer.replace(start, end, text)
        if not self.is_current:
            return
        self.is_current = False
        try:
            with collector_paused(0):
                self.is_current = self._follow(self._repair_braces(Damage(start, end, start + len(text))), checkpoint)
        except Exception as error:
            survive_internal_error("applying an edit", error)

    def _repair_braces(self, damage: Damage) -> Damage:
        """Finds the unbalanced braces again, and widens the damage to each brace whose status has changed."""
        old = self.repair
        self.repair = find_repair(self.buffer)
        start = damage.start
        end = damage.new_end
        for before, now in zip(old, self.repair, strict=True):
            moved = {
                at + damage.delta * (at >= damage.old_end) for at in before if not damage.start <= at < damage.old_end
            }
            for at in moved ^ now:
                start = min(start, at)
                end = max(end, at + 1)
        return Damage(start, end - damage.delta, end)

    def _follow(self, damage: Damage, checkpoint: Checkpoint | None) -> bool:
        """Parses the damage again, then each use of an alias that changed. Returns False if a full parse is needed."""
        mentions: list[int] = []
        while True:
            # Reading afresh is some three times quicker, line for line.
            if damage.new_end - damage.start > max(BULK, len(self.buffer) // 3):
                return False
            window = find_window(self, self._widened(damage), checkpoint)
            if window is None:
                return False
            changed = self.aliases.replace(window.block.ops[window.first : window.last], window.ops)
            Splice(self, window).apply(damage.delta)
            for name in changed:
                for at in self._mentions(name):
                    heapq.heappush(mentions, at)
            if not mentions:
                return True
            at = heapq.heappop(mentions)
            end = at + 1
            while mentions and mentions[0] < end + _NEARBY:
                end = heapq.heappop(mentions) + 1
            damage = Damage(at, end, end)
            if checkpoint:
                checkpoint(at / len(self.buffer))

    def _mentions(self, name: str) -> list[int]:
        """Returns the offsets at which an alias's name is written."""
        found = self.buffer.find_all(name)
        if name[1].isdigit():
            return found
        return [at for at in found if not _continues_name(self.buffer.slice(at + len(name), at + len(name) + 1))]

    def _widened(self, damage: Damage) -> Damage:
        """Moves the damage's start back to an open quote, or to a failed parse that read as far as the edit."""
        line_start = self.buffer.line_start(damage.start)
        start = line_start + open_quote(self.buffer.slice(line_start, damage.start))
        for op_start, reach in sorted(((op.start, op.source.reach) for op in self.overreaching), reverse=True):
            if op_start < start and op_start + reach >= self.buffer.line_start(start):
                start = op_start
        return damage._replace(start=start)

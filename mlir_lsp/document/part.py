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
        #: False for a test's file in another language, or a marker that is no comment. It gets
        #: no diagnostics, and is not formatted.
        self.is_mlir = is_mlir
        #: What the lints have worked out, kept across edits.
        self.lint_memos: dict[Operation, Any] = {}

    def build(self, checkpoint: Checkpoint | None = None) -> None:
        self.lint_memos = {}
        if hasattr(self, "root") and self.root.length >= BULK:
            del self.root, self.aliases, self.problems, self.names, self.verifier, self.overreaching, self.layouts
            release_memory()
        with collector_paused(len(self.buffer)):
            super().build(checkpoint)

    def edit(self, start: int, end: int, text: str, checkpoint: Checkpoint | None = None) -> None:
        """Leaves the part not current when the edit could not be followed, or was cancelled."""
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
        """A brace elsewhere that becomes, or ceases to be, the odd one out is as good as edited."""
        old, self.repair = self.repair, find_repair(self.buffer)
        start, end = damage.start, damage.new_end
        for before, now in zip(old, self.repair, strict=True):
            moved = {
                at + damage.delta * (at >= damage.old_end) for at in before if not damage.start <= at < damage.old_end
            }
            for at in moved ^ now:
                start, end = min(start, at), max(end, at + 1)
        return Damage(start, end - damage.delta, end)

    def _follow(self, damage: Damage, checkpoint: Checkpoint | None) -> bool:
        """Then, in order, each statement that mentions an alias that has changed."""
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
        found = self.buffer.find_all(name)
        if name[1].isdigit():
            return found
        return [at for at in found if not _continues_name(self.buffer.slice(at + len(name), at + len(name) + 1))]

    def _widened(self, damage: Damage) -> Damage:
        """Back to whatever was read in the light of the text that changed: an open quote, or a failed attempt."""
        line_start = self.buffer.line_start(damage.start)
        start = line_start + open_quote(self.buffer.slice(line_start, damage.start))
        for op_start, reach in sorted(((op.start, op.source.reach) for op in self.overreaching), reverse=True):
            if op_start < start and op_start + reach >= self.buffer.line_start(start):
                start = op_start
        return damage._replace(start=start)

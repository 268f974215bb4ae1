"""The edits that make a document say what a rewritten copy of its IR says."""

from difflib import SequenceMatcher
from itertools import accumulate

from mlir_lsp.ide.rewriting.changes import Changes
from mlir_lsp.ide.rewriting.names import Clash, StableNamer
from mlir_lsp.ide.rewriting.printer import KeepingPrinter
from mlir_lsp.ide.rewriting.snapshot import Snapshot
from mlir_lsp.ir.module import Module
from mlir_lsp.ir.operation import Operation
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.buffer import TextBuffer, common_length
from mlir_lsp.source.diagnostics import Span, TextEdit
from mlir_lsp.source.faults import Checkpoint

#: Comparing lines can be quadratic. Past this many, all that differs goes in one edit.
_MOST_COMPARED = 2_000


def edits_for(
    registry: Registry, before: Snapshot, module: Module, unit: Operation, may_clash: Clash, checkpoint: Checkpoint
) -> list[TextEdit]:
    """`module` is a copy, which has changed since `before`, and only within `unit`."""
    changes = Changes(before, StableNamer(before, may_clash), unit)
    if module.op in changes.untouched:
        return []
    printer = KeepingPrinter(registry, changes, module.directives)
    printer.checkpoint = checkpoint
    return line_edits(before.text[slice(*before.span)], printer.module_text(), before.span.start)


def removal(buffer: TextBuffer, span: Span) -> TextEdit:
    """Returns an edit that deletes the span, and its lines if they hold nothing else."""
    if buffer.line_before(span.start).strip():
        return TextEdit(span, "")
    line_end = buffer.line_end(span.end)
    if rest := buffer.line_after(span.end).lstrip():
        return TextEdit(Span(span.start, line_end - len(rest)), "")
    return TextEdit(Span(buffer.line_start(span.start), min(line_end + 1, len(buffer))), "")


def _lines(text: str) -> list[str]:
    *ended, last = text.split("\n")
    return [*(f"{line}\n" for line in ended), last]


def line_edits(old_text: str, new_text: str, offset: int) -> list[TextEdit]:
    old, new = _lines(old_text), _lines(new_text)
    head = common_length(old, new)
    tail = common_length(old[head:][::-1], new[head:][::-1])
    starts = list(accumulate(map(len, old), initial=offset))[head:]
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) + len(new) > _MOST_COMPARED:
        return [TextEdit(Span(starts[0], starts[len(old)]), "".join(new))]
    return [
        TextEdit(Span(starts[start], starts[end]), "".join(new[new_start:new_end]))
        for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
    ]

"""A file's text and its analysis. Edits are cheap to take; the analysis catches up when asked."""

import re
from bisect import bisect_right

from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.buffer import TextBuffer, normalise_line_ends
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Note, Severity, Span, TextEdit
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.source.reading import MAX_SIZE
from mlir_lsp.verify.store import Holder
from mlir_lsp.workspace.advice import advised
from mlir_lsp.workspace.collector import BULK, release_memory
from mlir_lsp.workspace.config import Config
from mlir_lsp.workspace.configuration.registration import unregistered_ops, with_missing_step
from mlir_lsp.workspace.locations import origin_notes
from mlir_lsp.workspace.part import Part
from mlir_lsp.workspace.places import Places

EXPECTED = "expected-"
MARKER = "// -----"
#: A longer row of dashes, or one with a title, is a banner: MLIR could not read the file if it split there.
_marker_line = re.compile(r"[ \t]*// -----(?:[ \t]*(?:\n|\Z)|//)").match
#: A test that runs this tool is several files, each under a line with its name.
_SPLIT_FILE = "RUN: split-file"
_at_sections = re.compile(r"^(?=//--- \S)", re.MULTILINE).split
_is_other_file = re.compile(r"//--- (?!\S+\.mlir[ \t]*$)", re.MULTILINE).match
_BYTE_ORDER_MARK = "\ufeff"
#: Past this many waiting edits, starting afresh is quicker.
_MOST_EDITS = 500


def split_parts(text: str) -> list[str]:
    """Each part but the first starts with its marker's line."""
    cuts, at = [0], text.find(MARKER)
    while at >= 0:
        line_start = text.rfind("\n", 0, at) + 1
        if line_start > cuts[-1] and _marker_line(text, line_start):
            cuts.append(line_start)
        at = text.find(MARKER, at + len(MARKER))
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


class Document:
    """Line ends are held as "\\n", so lines and columns are the file's, but offsets may not be."""

    def __init__(self, text: str, registry: Registry, split: bool = True, config: Config | None = None) -> None:
        self.registry, self.split, self.config = registry, split, config or Config()
        first_end = re.search(r"\r\n?|\n", text)
        #: For edits that go back to the file.
        self.line_end = first_end[0] if first_end else "\n"
        self.buffer = TextBuffer(normalise_line_ends(text))
        #: Valid after `analyse`.
        self.parts: list[Part] = []
        self._pending: list[TextEdit] = []
        #: False while the text surely has no `expected-` comment, which saves a search after each edit.
        self.may_be_test = EXPECTED in text
        #: Such a test is small, and is read afresh after each edit.
        self._may_have_sections = _SPLIT_FILE in text

    def edit(self, start: int, end: int, text: str) -> None:
        text = normalise_line_ends(text)
        at_mark = start == 0 and _BYTE_ORDER_MARK in (
            self.buffer.slice(0, 1),
            text[:1],
            self.buffer.slice(end, end + 1),
        )
        self.buffer.replace(start, end, text)
        around = self.buffer.slice(max(0, start - len(_SPLIT_FILE)), start + len(text) + len(_SPLIT_FILE))
        self.may_be_test |= EXPECTED in around
        self._may_have_sections |= _SPLIT_FILE in around
        last = self._pending[-1] if self._pending else None
        if at_mark or self._may_have_sections or len(self._pending) >= _MOST_EDITS or len(self.buffer) > MAX_SIZE:
            self._drop_parts()
        elif last and last.span.start <= start and end <= last.span.start + len(last.text):
            merged = last.text[: start - last.span.start] + text + last.text[end - last.span.start :]
            self._pending[-1] = TextEdit(last.span, merged)
        elif self.parts:
            self._pending.append(TextEdit(Span(start, end), text))

    def replace_all(self, text: str) -> None:
        """Costs only what differs, for clients that send the whole text."""
        old, new = self.buffer.text, normalise_line_ends(text)
        head = _common_length(old, new)
        tail = _common_length(old[head:][::-1], new[head:][::-1])
        self.edit(head, len(old) - tail, new[head : len(new) - tail])

    def analyse(self, checkpoint: Checkpoint | None = None) -> "Document":
        """If the checkpoint cancels this, a later call finishes the work."""
        if not self.parts and len(self.buffer) <= MAX_SIZE:
            text = self.buffer.text
            self.parts = self._make_parts(f" {text[1:]}" if text.startswith(_BYTE_ORDER_MARK) else text)
            self._place_parts()
        while self._pending:
            try:
                self._apply(self._pending.pop(0), checkpoint)
            finally:
                self._place_parts()
        for part in self.parts:
            if not part.is_current:
                part.build(checkpoint and self._progress_in(part, checkpoint))
        return self

    def _progress_in(self, part: Part, checkpoint: Checkpoint) -> Checkpoint:
        def report(done: float) -> None:
            checkpoint((part.start + done * len(part.buffer)) / max(1, len(self.buffer)))

        report(0)
        return report

    def use(self, registry: Registry) -> None:
        if registry is not self.registry:
            self.registry = registry
            self._drop_parts()

    def close(self) -> None:
        self._drop_parts()
        self.buffer = TextBuffer("")

    def _drop_parts(self) -> None:
        size = sum(len(part.buffer) for part in self.parts)
        self.parts, self._pending = [], []
        if size >= BULK:
            release_memory()

    def _make_parts(self, text: str) -> list[Part]:
        if not self.split:
            return [Part(text, self.registry)]
        self._may_have_sections = self._may_have_sections and _SPLIT_FILE in text
        parts = []
        for section in _at_sections(text) if self._may_have_sections else [text]:
            is_mlir = not (self._may_have_sections and _is_other_file(section))
            parts += [Part(piece, self.registry, is_mlir) for piece in split_parts(section)]
        return parts

    def _place_parts(self) -> None:
        start = 0
        for part in self.parts:
            part.start = start
            start += len(part.buffer)

    def _index_at(self, offset: int) -> int:
        return bisect_right(self.parts, offset, key=lambda part: part.start) - 1

    def part_at(self, offset: int) -> Part | None:
        """None only for a file that is too large."""
        return self.parts[self._index_at(offset)] if self.parts else None

    def _apply(self, edit: TextEdit, checkpoint: Checkpoint | None) -> None:
        first, last = self._index_at(edit.span.start), self._index_at(edit.span.end)
        part = self.parts[first]
        start, end = edit.span.shifted(-part.start)
        if first == last and not (self.split and _touches_marker(part.buffer, start, end, edit.text)):
            part.edit(start, end, edit.text, checkpoint)
            return
        first = max(0, first - 1)
        start, end = edit.span.shifted(-self.parts[first].start)
        old = {part.buffer.text: part for part in self.parts[first : last + 1]}
        text = "".join(part.buffer.text for part in self.parts[first : last + 1])
        made = self._make_parts(text[:start] + edit.text + text[end:])
        self.parts[first : last + 1] = [old.pop(part.buffer.text, part) for part in made]
        if sum(map(len, old)) >= BULK:
            del part
            old.clear()
            release_memory()

    def diagnostics(self) -> list[Diagnostic]:
        """In the order of the text. Call `analyse` first."""
        if len(self.buffer) > MAX_SIZE:
            return [Diagnostic("too-large", Severity.ERROR, "this file is over 500 MB, too large to check", Span(0, 1))]
        found, once = [], set()
        for part in (part for part in self.parts if part.is_mlir):
            places = Places(part)
            for node, problem in part.problems:
                if problem.code != "unknown-dialect" or problem.group not in once:
                    once.add(problem.group)
                    found.append(to_diagnostic(problem, node, places))
        if (registered := self.config.registered) is not None:
            found = [with_missing_step(diagnostic, registered) for diagnostic in found]
            found += (to_diagnostic(p, op, Places(part)) for part, op, p in unregistered_ops(self.parts, registered))
        found = sorted(self.config.apply(found), key=lambda d: (d.span, d.code, d.message))
        return list(advised(found, self.part_at))


def to_diagnostic(problem: Problem, node: Holder, places: Places) -> Diagnostic:
    notes = tuple(Note(places.resolve(at, node), message) for at, message in problem.notes)
    span = places.resolve(problem.at, node)
    start = places.start(node)
    if isinstance(node, Operation) and node.is_read and not notes and places.lines_between(start, span.start) > 1:
        notes = (Note(places.name(node), f"in this '{node.name}'"),)
    if isinstance(node, Operation):
        notes += origin_notes(node, places)
    return Diagnostic(problem.code, CODES[problem.code].severity, problem.message, span, notes, (problem, node), start)


def _touches_marker(buffer: TextBuffer, start: int, end: int, text: str) -> bool:
    before, after = buffer.slice(buffer.line_start(start), start), buffer.slice(end, buffer.line_end(end))
    return MARKER in before + text + after or MARKER in before + buffer.slice(start, end) + after


def _common_length(a: str, b: str) -> int:
    """Of the prefix that they share."""
    low, high = 0, min(len(a), len(b))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if a[low:middle] == b[low:middle] else (low, middle - 1)
    return low

"""A file's text and its analysis. Edits are queued, and `analyse` applies them to the IR."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from mlir_lsp.document.advice import advised
from mlir_lsp.document.collector import BULK, release_memory
from mlir_lsp.document.division import Division, index_at
from mlir_lsp.document.locations import origin_notes
from mlir_lsp.document.part import Part
from mlir_lsp.document.registration import unregistered_ops, with_missing_step
from mlir_lsp.document.run_lines import DIRECTIVES, flag_names
from mlir_lsp.document.splitting import WHOLE, Splitting, splitting_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem, Undefined
from mlir_lsp.project.config import Config
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.buffer import TextBuffer, normalise_line_ends
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Note, Severity, Span, TextEdit, difference
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.source.reading import MAX_SIZE
from mlir_lsp.verify.places import Places
from mlir_lsp.verify.store import Holder

EXPECTED = "expected-"
_BYTE_ORDER_MARK = "\ufeff"
#: Past this many waiting edits, starting afresh is quicker.
_MOST_EDITS = 500


class Document:
    """One file's text, with its parts and their diagnostics.

    Line ends are held as "\\n", so lines and columns are the file's, but offsets may not be.
    With `split=True` the file itself decides how it is cut into parts, and with False it is one part.
    """

    def __init__(
        self, text: str, registry: Registry, split: bool | Splitting = True, config: Config | None = None
    ) -> None:
        self.registry = registry
        self.split = split
        self.config = config or Config()
        first_end = re.search(r"\r\n?|\n", text)
        #: The file's own line end, for edits that are written back to it.
        self.line_end = first_end[0] if first_end else "\n"
        self.buffer = TextBuffer(normalise_line_ends(text))
        #: Up to date only after `analyse`.
        self.parts: list[Part] = []
        #: The split text. If splitting was a guess and may have caused errors, the unsplit text is the second.
        self._divisions: list[Division] = []
        self._pending: list[TextEdit] = []
        self._splitting: Splitting | None = None
        #: False while the text surely has no `expected-` comment, which saves a search after each edit.
        self.may_be_test = EXPECTED in text

    @property
    def splitting(self) -> Splitting:
        if self._splitting is None:
            self._splitting = splitting_of(self.buffer) if self.split is True else self.split or WHOLE
        return self._splitting

    def edit(self, start: int, end: int, text: str) -> None:
        """Replaces a range of the text, and queues the edit for `analyse`."""
        text = normalise_line_ends(text)
        at_mark = start == 0 and _BYTE_ORDER_MARK in (
            self.buffer.slice(0, 1),
            text[:1],
            self.buffer.slice(end, end + 1),
        )
        splitting = self.splitting
        old_lines = self._lines(start, end)
        self.buffer.replace(start, end, text)
        new_lines = self._lines(start, start + len(text))
        self.may_be_test |= EXPECTED in new_lines
        if any(word in old_lines or word in new_lines for word in DIRECTIVES):
            self._splitting = None
        # A test with sections is small, and is read afresh after each edit.
        is_recut = self.splitting != splitting or splitting.has_sections
        last = self._pending[-1] if self._pending else None
        if at_mark or is_recut or len(self._pending) >= _MOST_EDITS or len(self.buffer) > MAX_SIZE:
            self._drop_parts()
        elif last and last.span.start <= start and end <= last.span.start + len(last.text):
            merged = last.text[: start - last.span.start] + text + last.text[end - last.span.start :]
            self._pending[-1] = TextEdit(last.span, merged)
        elif self._divisions:
            self._pending.append(TextEdit(Span(start, end), text))

    def _lines(self, start: int, end: int) -> str:
        return self.buffer.slice(self.buffer.line_start(start), self.buffer.line_end(end))

    def replace_all(self, text: str) -> None:
        """Replaces the whole text, as some clients ask, by one edit of the range that differs."""
        span, new = difference(self.buffer.text, normalise_line_ends(text))
        self.edit(*span, new)

    def analyse(self, checkpoint: Checkpoint | None = None) -> "Document":
        """Brings the parts up to date. If the checkpoint cancels this, a later call finishes the work."""
        if len(self.buffer) > MAX_SIZE:
            return self
        if not self._divisions:
            self._divide(self.splitting)
        divided = self._divisions[0]
        self.parts = divided.parts
        while self._pending:
            edit = self._pending.pop(0)
            # Every division must take the edit, so only the last may be cancelled in it.
            for division in self._divisions:
                division.apply(edit, checkpoint if division is self._divisions[-1] else None)
        divided.build(checkpoint)
        if self.splitting.is_guess and not self.splitting.has_sections and divided.may_be_one_module():
            if len(self._divisions) == 1:
                self._divide(WHOLE)
            whole = self._divisions[1]
            whole.build(checkpoint)
            if whole.error_count() < divided.error_count():
                self.parts = whole.parts
        return self

    def _divide(self, splitting: Splitting) -> None:
        text = self.buffer.text
        text = f" {text[1:]}" if text.startswith(_BYTE_ORDER_MARK) else text
        self._divisions.append(Division(text, self.registry, splitting))

    def use(self, registry: Registry) -> None:
        """Switches to other dialect definitions. The text is then parsed again."""
        if registry is not self.registry:
            self.registry = registry
            self._drop_parts()

    def close(self) -> None:
        self._drop_parts()
        self.buffer = TextBuffer("")

    def _drop_parts(self) -> None:
        size = sum(map(len, self._divisions))
        self.parts = []
        self._divisions = []
        self._pending = []
        if size >= BULK:
            release_memory()

    def part_at(self, offset: int) -> Part | None:
        """Returns the part that holds the offset, or None if the file is too large to parse."""
        return self.parts[index_at(self.parts, offset)] if self.parts else None

    def diagnostics(self) -> list[Diagnostic]:
        """Returns the errors and warnings in the order of the text. Call `analyse` first."""
        if len(self.buffer) > MAX_SIZE:
            return [Diagnostic("too-large", Severity.ERROR, "this file is over 500 MB, too large to check", Span(0, 1))]
        found = []
        once = set()
        allows_unregistered = cache(lambda: "allow-unregistered-dialect" in flag_names(self.buffer))
        for part in (part for part in self.parts if part.is_mlir):
            places = Places(part)
            for node, problem in part.problems:
                if problem.code != "unknown-dialect":
                    found.append(to_diagnostic(problem, node, places))
                elif error := misspelling(problem, node, part, self.config, allows_unregistered):
                    found.append(error)
                elif problem.group not in once:
                    once.add(problem.group)
                    found.append(to_diagnostic(problem, node, places))
        if (registered := self.config.registered) is not None:
            found = [with_missing_step(diagnostic, registered) for diagnostic in found]
            found += (to_diagnostic(p, op, Places(part)) for part, op, p in unregistered_ops(self.parts, registered))
        found = sorted(self.config.apply(found), key=lambda d: (d.span, d.code, d.message))
        return list(advised(found, self.part_at))


def to_diagnostic(problem: Problem, node: Holder, places: Places) -> Diagnostic:
    """Returns the diagnostic for a problem on `node`, with its spans and notes."""
    notes = tuple(Note(places.resolve(at, node), message) for at, message in problem.notes)
    span = places.resolve(problem.at, node)
    start = places.start(node)
    if isinstance(node, Operation) and node.is_read and not notes and places.lines_between(start, span.start) > 1:
        notes = (Note(places.name(node), f"in this '{node.name}'"),)
    if isinstance(node, Operation):
        notes += origin_notes(node, places)
    return Diagnostic(problem.code, CODES[problem.code].severity, problem.message, span, notes, (problem, node), start)


def misspelling(
    problem: Problem, node: Holder, part: Part, config: Config, allows_unregistered: Callable[[], bool]
) -> Diagnostic | None:
    """Returns an error in place of an `unknown-dialect` problem, if the dialect's name is clearly misspelt."""
    from mlir_lsp.document.misspelling import CODE, is_misspelt

    dialect = problem.reason_as(Undefined).name
    if dialect in (config.registered or ()) or not is_misspelt(problem, node, part, allows_unregistered):
        return None
    found = to_diagnostic(problem, node, Places(part))
    return replace(found, code=CODE, severity=CODES[CODE].severity, message=f"there is no dialect '{dialect}'")

"""The `// expected-error` comments of test files, and which diagnostics meet them.

Their text is not compared with ours, as it is MLIR's wording: an error meets the expectations on its line.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.source.buffer import TextBuffer
from mlir_lsp.source.diagnostics import Diagnostic, Severity, Span
from mlir_lsp.verify.verifier import is_fully_checked
from mlir_lsp.workspace.document import EXPECTED, Document
from mlir_lsp.workspace.places import Places

_NOT_PRODUCED = "expected error was not produced: nothing is wrong on line {}"
_MOST_OPS = 500
#: Those of mlir-opt's options that run no pass.
_plain_word = re.compile(r"--?(?:split-input-file|verify-|allow-unregistered|mlir-|o$)|[^-]|-$").match
_OF_NAMES = {"type-mismatch", *(f"{how}defined-{what}" for how in ("un", "re") for what in ("value", "block", "alias"))}
_CHECKERS = ("mlir-opt", "mlir-lsp")
_READERS = ("FileCheck", "filecheck")
_comment = re.compile(
    r"expected-(?P<kind>error|warning|note|remark)(?:-re)? *"
    r"(?:@(?P<where>[+-]\d{1,9}|above|below|unknown))? *\{\{.*\}\}"
)


class Expectation(NamedTuple):
    kind: str
    #: The line that it is about; None for one that may be anywhere.
    line: int | None
    span: Span


def find_expectations(buffer: TextBuffer) -> Iterator[Expectation]:
    found = {}
    for start in {buffer.line_start(at) for at in buffer.find_all(EXPECTED)}:
        text = buffer.slice(start, buffer.line_end(start))
        if "//" in text and (comment := _comment.search(text, text.index("//"))):
            found[buffer.position(start)[0]] = comment, Span(*comment.span()).shifted(start)
    for line, (comment, span) in sorted(found.items()):
        where = comment["where"] or "+0"
        target: int | None = None
        if where in ("above", "below"):
            target = line
            while target in found:
                target += -1 if where == "above" else 1
        elif where != "unknown":
            target = line + int(where)
        yield Expectation(comment["kind"], target, span)


class Tally(NamedTuple):
    expected: list[Diagnostic]
    unexpected: list[Diagnostic]
    unmet: list[Expectation]


def tally(buffer: TextBuffer, diagnostics: Iterable[Diagnostic]) -> Tally:
    """Of errors only. MLIR puts an error at its op's start, so that line counts, and so do those of its notes."""
    waiting = [expectation for expectation in find_expectations(buffer) if expectation.kind == "error"]
    lines = {expectation.line for expectation in waiting}
    result = Tally([], [], [])
    met: set[int | None] = set()
    for diagnostic in diagnostics:
        if diagnostic.severity is Severity.ERROR:
            hits = lines.intersection(_lines_of(diagnostic, buffer)) if lines else ()
            met.update(hits)
            (result.expected if hits else result.unexpected).append(diagnostic)
    result.unmet.extend(expectation for expectation in waiting if expectation.line not in met)
    return result


def _lines_of(diagnostic: Diagnostic, buffer: TextBuffer) -> Iterator[int | None]:
    yield None
    starts = [diagnostic.span.start, diagnostic.op_start, *(note.span.start for note in diagnostic.notes)]
    yield from (buffer.position(start)[0] for start in starts if start is not None)


def as_shown(document: Document, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """What a comment expects becomes a hint, and an expected error that surely never comes gets a warning."""
    buffer = document.buffer
    expectations = list(find_expectations(buffer)) if document.may_be_test else []
    if not expectations:
        return diagnostics
    waiting = {(expectation.kind, expectation.line) for expectation in expectations}
    shown, met = [], set[int | None]()
    failing = cache(lambda: _regions_expected_to_fail(document, expectations))
    for diagnostic in diagnostics:
        lines = list(_lines_of(diagnostic, buffer)) if diagnostic.severity <= Severity.WARNING else []
        met.update(lines)
        # Where we only warn, as of an unknown dialect, MLIR may give an error.
        kinds = ("error",) if diagnostic.severity is Severity.ERROR else ("error", "warning")
        if any((kind, line) in waiting for kind in kinds for line in lines):
            diagnostic = replace(diagnostic, severity=Severity.HINT, message=f"as expected: {diagnostic.message}")
        elif _is_of_the_verifier(diagnostic) and any(a < diagnostic.span.start < b for a, b in failing()):
            message = f"in an op that is expected to fail: {diagnostic.message}"
            diagnostic = replace(diagnostic, severity=Severity.HINT, message=message)
        shown.append(diagnostic)
    unmet = [found for found in expectations if found.kind == "error" and found.line not in met]
    if unmet and not _runs_passes(buffer):
        warnings = [
            Diagnostic("unmet-expectation", Severity.WARNING, _NOT_PRODUCED.format(line + 1), span)
            for _, line, span in unmet
            if line is not None and _is_surely_right(document, line)
        ]
        shown = sorted([*shown, *document.config.apply(warnings)], key=lambda diagnostic: diagnostic.span)
    return shown


def with_expected_muted(document: Document, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """For findings that are not all of the document's."""
    return [found for found in as_shown(document, diagnostics) if found.code != "unmet-expectation"]


def _is_of_the_verifier(diagnostic: Diagnostic) -> bool:
    """The parser's errors come first, wherever they are."""
    node = diagnostic.cause[1] if diagnostic.cause and diagnostic.severity is Severity.ERROR else None
    return isinstance(node, Operation) and node.is_read and diagnostic.code not in _OF_NAMES


def _regions_expected_to_fail(document: Document, expectations: Iterable[Expectation]) -> list[Span]:
    """MLIR stops at an op's error, so a test passes whatever else its verifier would have found within."""
    lines = {line for kind, line, _ in expectations if kind == "error" and line is not None}
    found = filter(None, (_node_on(document, line) for line in lines))
    return [places.span(region) for places, op in found if isinstance(op, Operation) for region in op.regions]


def _node_on(document: Document, line: int) -> tuple[Places, Operation | Block] | None:
    text = document.buffer.line_text(line)
    at = document.buffer.line_offset(line) + len(text) - len(text.lstrip())
    places = Places(part) if (part := document.part_at(at)) else None
    return (places, places.node_at(at)) if places else None


def _runs_passes(buffer: TextBuffer) -> bool:
    """Whether a RUN line does more than read and verify the file, with a tool whose checks we know."""
    lines = (buffer.slice(at + len("RUN:"), buffer.line_end(at)) for at in buffer.find_all("RUN:"))
    for command in re.split(r"[|\n;]|&&", re.sub(r"\\[ \t]*\n", " ", "\n".join(lines))):
        tool, *words = [word for word in command.split() if word != "not"] or [_READERS[0]]
        if tool not in _READERS and not (tool.startswith(_CHECKERS) and all(map(_plain_word, words))):
            return True
    return False


def _is_surely_right(document: Document, line: int) -> bool:
    """We have every rule of the op on the line, of those in it, and of those around it."""
    if (found := _node_on(document, line)) is None:
        return False
    node = found[1]
    inside = list(islice(node.walk(), _MOST_OPS)) if isinstance(node, Operation) else []
    around = [node.parent_op, *node.parent_op.ancestors()] if node.parent_op else []
    is_read_in_full = not any(op.source.flaws for op in inside) and len(inside) < _MOST_OPS
    return is_read_in_full and all(map(is_fully_checked, [*inside, *around]))

"""The `// expected-error` comments of test files, and how diagnostics are shown in such files.

Here any error on a comment's line satisfies it, as the comment quotes MLIR's wording rather than ours.
`--verify-diagnostics` compares the text too.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from mlir_lsp.document.document import EXPECTED, Document
from mlir_lsp.document.locations import first_place, written_location
from mlir_lsp.document.part import Part
from mlir_lsp.document.run_lines import flag_names, lit_commands
from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.source.buffer import TextBuffer
from mlir_lsp.source.diagnostics import Diagnostic, Severity, Span
from mlir_lsp.verify.dialect_attributes import prefixed_attributes
from mlir_lsp.verify.places import Places
from mlir_lsp.verify.verifier import is_fully_checked

_NOT_PRODUCED = "expected error was not produced: nothing is wrong on line {}"
_MOST_OPS = 500
_MOST_LINES_AWAY = 20
#: Matches a flag of an mlir-opt command that runs no pass.
_plain_flag = re.compile(r"--?(?:split-input-file|verify-|allow-unregistered|mlir-)").match
_NAME_ERRORS = {
    "type-mismatch",
    *(f"{how}defined-{what}" for how in ("un", "re") for what in ("value", "block", "alias")),
}
#: A name is found to be undefined only at the end, so the parser reads on, and reports all such names.
_FOUND_LAST = ("undefined-value", "undefined-block")
_CHECKERS = ("mlir-opt", "mlir-lsp")
_READERS = ("FileCheck", "filecheck")
_comment = re.compile(
    r"expected-(?P<kind>error|warning|note|remark)(?P<regex>-re)? *"
    r"(?:@(?P<where>[+-]\d{1,9}|above|below|unknown))? *\{\{(?P<text>.*)\}\}$"
)


class Expectation(NamedTuple):
    """One `expected-error` comment, or one for a warning, a note or a remark."""

    kind: str
    #: The line of the expected diagnostic; None for `@unknown`.
    line: int | None
    span: Span
    text: str
    is_regex: bool


def find_expectations(buffer: TextBuffer) -> Iterator[Expectation]:
    found = {}
    for start in {buffer.line_start(at) for at in buffer.find_all(EXPECTED)}:
        text = buffer.slice(start, buffer.line_end(start)).rstrip()
        if text.endswith("}}") and (comment := _comment.search(text)):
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
        yield Expectation(comment["kind"], target, span, comment["text"], bool(comment["regex"]))


def reported_line(buffer: TextBuffer, diagnostic: Diagnostic) -> int:
    """Returns the line on which MLIR reports it: the token's for a parse error, and otherwise the op's first."""
    if diagnostic.cause is None or diagnostic.op_start is None:
        return buffer.position(diagnostic.span.start)[0]
    is_on_token = diagnostic.cause[0].at.part == "range" or diagnostic.code in ("undefined-value", "type-mismatch")
    return buffer.position(diagnostic.span.start if is_on_token else diagnostic.op_start)[0]


def reported_lines(document: Document, diagnostic: Diagnostic) -> set[int | None]:
    """Returns the lines on which a comment may expect it, with None for `@unknown`. An op's `loc(...)` moves them."""
    part = document.part_at(diagnostic.span.start)
    if part and diagnostic.cause and _is_verifier_error(diagnostic):
        location = written_location(diagnostic.cause[1], Places(part))
        if location is not None:
            return set() if first_place(location, Places(part)) else {None}
    line = reported_line(document.buffer, diagnostic)
    is_nowhere = diagnostic.cause is None and diagnostic.span.start == diagnostic.span.end
    return {line, None} if is_nowhere else {line}


def _lines_of(diagnostic: Diagnostic, buffer: TextBuffer) -> Iterator[int | None]:
    """Yields every line on which an expectation is satisfied by this diagnostic, and None for `@unknown`."""
    yield None
    starts = [diagnostic.span.start, diagnostic.op_start, *(note.span.start for note in diagnostic.notes)]
    yield from (buffer.position(start)[0] for start in starts if start is not None)
    line, column = buffer.position(diagnostic.span.start)
    if diagnostic.code == "syntax" and not buffer.line_text(line)[:column].strip():
        # MLIR reports a missing token at the end of the token before it.
        above = range(line - 1, max(-1, line - _MOST_LINES_AWAY), -1)
        yield from islice(_with_code(above, buffer), 1)


def as_shown(document: Document, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Turns each expected diagnostic into a hint, and warns of each expected error that surely does not occur."""
    buffer = document.buffer
    expectations = list(find_expectations(buffer)) if document.may_be_test else []
    if not expectations:
        return diagnostics
    waiting = {(expectation.kind, expectation.line) for expectation in expectations}
    lines_of = {each: set(_lines_of(each, buffer)) for each in diagnostics if each.severity <= Severity.WARNING}
    met = set[int | None]().union(*lines_of.values())
    unmet = [found for found in expectations if found.kind == "error" and found.line not in met]
    if unmet and runs_passes(buffer):
        unmet = []
    is_verified = "verify-diagnostics" in flag_names(buffer)
    # For each part, the lines with an expected error on which we report nothing.
    unplaced = defaultdict[Part | None, set[int]](set)
    for found in unmet if is_verified else ():
        if found.line is not None:
            unplaced[document.part_at(found.span.start)].add(found.line)
    failing = cache(lambda: _regions_expected_to_fail(document, expectations))
    is_surely_right = cache(partial(_is_surely_right, document))
    shown = []
    # Each part's first expected error.
    stops: dict[Part | None, Diagnostic] = {}
    for diagnostic in diagnostics:
        is_error = diagnostic.severity is Severity.ERROR
        part = document.part_at(diagnostic.span.start)
        # Where we only warn, as of an unknown dialect, MLIR may give an error.
        kinds = ("error",) if is_error else ("error", "warning")
        around = _lines_around(diagnostic, document) if is_error and unplaced[part] else ()
        nearby = {line for line in unplaced[part] if line in around}
        met |= nearby
        if nearby or any((kind, line) in waiting for kind in kinds for line in lines_of.get(diagnostic, ())):
            if is_error:
                stops.setdefault(part, diagnostic)
            diagnostic = _as_hint(diagnostic, "as expected")
        elif _is_verifier_error(diagnostic) and any(a < diagnostic.span.start < b for a, b in failing()):
            diagnostic = _as_hint(diagnostic, "in an op that is expected to fail")
        elif _is_verifier_error(diagnostic) and not all(map(is_surely_right, unplaced[part])):
            diagnostic = _as_hint(diagnostic, "MLIR may stop at an expected error before it finds this")
        shown.append(diagnostic)
    if is_verified:
        unreached = "MLIR stops at an expected error before it finds this"
        shown = [_as_hint(each, unreached) if comes_after(stops, each, document) else each for each in shown]
    warnings = [
        Diagnostic("unmet-expectation", Severity.WARNING, _NOT_PRODUCED.format(found.line + 1), found.span)
        for found in unmet
        if found.line is not None and found.line not in met and is_surely_right(found.line)
    ]
    return sorted([*shown, *document.config.apply(warnings)], key=lambda diagnostic: diagnostic.span)


def _as_hint(diagnostic: Diagnostic, why: str) -> Diagnostic:
    return replace(diagnostic, severity=Severity.HINT, message=f"{why}: {diagnostic.message}")


def _lines_around(error: Diagnostic, document: Document) -> range:
    """The lines where MLIR may put an error of this op: in it, or on the token that follows it."""
    buffer = document.buffer
    part = document.part_at(error.span.start)
    if part is None or error.cause is None:
        return range(0)
    first, last = (buffer.position(at)[0] for at in Places(part).span(error.cause[1]))
    below = range(last + 1, min(buffer.line_count, last + _MOST_LINES_AWAY))
    return range(first, next(_with_code(below, buffer), below.stop) + 1)


def _with_code(lines: Iterable[int], buffer: TextBuffer) -> Iterator[int]:
    return (line for line in lines if buffer.line_text(line).partition("//")[0].strip())


def comes_after(stops: Mapping[Part | None, Diagnostic], error: Diagnostic, document: Document) -> bool:
    """Whether MLIR never reports this error, because it stops at the error that `stops` has for the same part."""
    part = document.part_at(error.span.start)
    if part is None or part not in stops or error.severity is not Severity.ERROR or error is stops[part]:
        return False
    return _is_unclosed_brace(error, part) or _is_unreached(error, stops[part])


def _is_unclosed_brace(error: Diagnostic, part: Part) -> bool:
    return error.span.start - part.start in part.repair.unclosed


def first_parse_errors(document: Document, diagnostics: Iterable[Diagnostic]) -> dict[Part | None, Diagnostic]:
    """The error at which MLIR's parser stops, for each part that has one. `diagnostics` are in the text's order."""
    stops: dict[Part | None, Diagnostic] = {}
    errors = (each for each in diagnostics if each.severity is Severity.ERROR and each.code not in _FOUND_LAST)
    for error in errors:
        part = document.part_at(error.span.start)
        if part and error.cause and not _is_verifier_error(error) and not _is_unclosed_brace(error, part):
            stops.setdefault(part, error)
    return stops


def _is_unreached(error: Diagnostic, stop: Diagnostic) -> bool:
    """Whether `stop` hides the error. MLIR's parser stops at a part's first error, its verifier at a function's."""
    is_later = error.span.start > stop.span.start
    if not _is_verifier_error(stop):
        return _is_verifier_error(error) or (stop.code not in _FOUND_LAST and (is_later or error.code in _FOUND_LAST))
    # Terminators, symbol uses and many rules of the ops around are checked once the ops within have been verified.
    is_around = bool(error.cause and stop.cause and error.cause[1] in stop.cause[1].ancestors())
    is_in_order = is_later or is_around or error.code in ("terminator", "undefined-symbol")
    return _is_verifier_error(error) and is_in_order and _isolated_op(error) is _isolated_op(stop)


def _isolated_op(diagnostic: Diagnostic) -> Operation | None:
    """Returns the nearest op that is isolated from above, such as a function, starting at the error's own op."""
    around = [diagnostic.cause[1], *diagnostic.cause[1].ancestors()] if diagnostic.cause else []
    return next((op for op in around if op.has_trait("IsIsolatedFromAbove")), None)


def with_expected_muted(document: Document, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Like `as_shown`, for only some of a document's diagnostics. So it does not warn of unmet expectations."""
    return [found for found in as_shown(document, diagnostics) if found.code != "unmet-expectation"]


def _is_verifier_error(diagnostic: Diagnostic) -> bool:
    """Whether MLIR's verifier reports this error, rather than its parser, which runs first."""
    node = diagnostic.cause[1] if diagnostic.cause and diagnostic.severity is Severity.ERROR else None
    return isinstance(node, Operation) and node.is_read and diagnostic.code not in _NAME_ERRORS


def _regions_expected_to_fail(document: Document, expectations: Iterable[Expectation]) -> list[Span]:
    """Returns the regions of the ops that are expected to fail. MLIR never verifies what is in them."""
    lines = {each.line for each in expectations if each.kind == "error" and each.line is not None}
    found = filter(None, (_node_on(document, line) for line in lines))
    return [places.span(region) for places, op in found if isinstance(op, Operation) for region in op.regions]


def _node_on(document: Document, line: int) -> tuple[Places, Operation | Block] | None:
    at = document.buffer.past_indent(document.buffer.line_offset(line))
    places = Places(part) if (part := document.part_at(at)) else None
    return (places, places.node_at(at)) if places else None


def runs_passes(buffer: TextBuffer) -> bool:
    """Whether a RUN line does more than read and verify the file, with a tool whose checks we know."""
    tools = (command for command in lit_commands(buffer) if command.program not in ("", *_READERS))
    return not all(tool.program.startswith(_CHECKERS) and all(map(_plain_flag, tool.flags)) for tool in tools)


def _is_surely_right(document: Document, line: int) -> bool:
    """Whether we check every rule of the op on this line, of the ops within it and of those around it."""
    if (found := _node_on(document, line)) is None:
        return False
    node = found[1]
    outermost = [node] if isinstance(node, Operation) else node.ops
    inside = list(islice((op for outer in outermost for op in outer.walk()), _MOST_OPS))
    # Any dialect may have rules for the attributes that bear its prefix.
    if any(any(prefixed_attributes(op)) for op in inside):
        return False
    around = [node.parent_op, *node.parent_op.ancestors()] if node.parent_op else []
    is_read_in_full = not any(op.source.flaws for op in inside) and len(inside) < _MOST_OPS
    return is_read_in_full and all(map(is_fully_checked, [*inside, *around]))

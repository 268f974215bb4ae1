"""The `// expected-error` comments of test files, and which diagnostics meet them.

Their text is not compared with ours, as it is MLIR's wording: an error meets the expectations on its line.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mlir_lsp.source.buffer import TextBuffer
from mlir_lsp.source.diagnostics import Diagnostic, Severity, Span

_WORD = "expected-"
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
    for start in {buffer.line_start(at) for at in buffer.find_all(_WORD)}:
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

"""`--verify-diagnostics`: MLIR's rules for matching diagnostics to `expected-error` comments and their like.

The text of a comment is compared with our own message. A test in MLIR's wording therefore fails where ours differs,
and the failure quotes both.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mlir_lsp.document.document import Document
from mlir_lsp.document.expectations import (
    Expectation,
    comes_after,
    find_expectations,
    first_parse_errors,
    reported_lines,
    runs_passes,
)
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Note, Severity
from mlir_lsp.source.posix_classes import POSIX_CLASSES

FLAG = "verify-diagnostics"
ALL, ONLY_EXPECTED = "all", "only-expected"
_KINDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFORMATION: "remark"}
#: These warnings say what we could not check, not what is wrong.
_NOTICES = ("unknown-dialect", "unknown-extension")
#: The errors to which MLIR adds a note too.
_WITH_NOTES = ("redefined-symbol", "redefined-value", "type-mismatch", "dominance")
_posix_tokens = re.compile(r"\\(.)|\[(\^?)(\]?(?:\[:\w+:\]|[^\]])*)\]|\(\?")


class _Emitted(NamedTuple):
    """A diagnostic, or one of its notes, as the comments see it."""

    kind: str
    #: Where a comment may expect it. None stands for `@unknown`.
    lines: set[int | None]
    diagnostic: Diagnostic
    must_be_expected: bool


def add_flag(parser: argparse.ArgumentParser) -> None:
    about = "pass only if the diagnostics are those that `expected-error` comments and their like describe"
    parser.add_argument(f"--{FLAG}", nargs="?", choices=(ALL, ONLY_EXPECTED), metavar=f"={ONLY_EXPECTED}", help=about)


def verify_diagnostics(
    document: Document,
    diagnostics: Sequence[Diagnostic],
    level: str,
    lints: Iterable[Diagnostic] = (),
    has_run_passes: bool = True,
) -> list[Diagnostic]:
    """An error for each comment that nothing meets, and for each diagnostic that no comment expects.

    What only mlir-lsp says, such as a lint, may be expected and need not be.
    """
    failures: list[Diagnostic] = []
    waiting: dict[int | None, list[Expectation]] = defaultdict(list)
    matchers: dict[Expectation, Callable[[str], object]] = {}
    for expectation in find_expectations(document.buffer):
        try:
            matchers[expectation] = _matcher(expectation)
        except re.error as error:
            failures.append(_failure(f"invalid regex: {error.msg}", expectation))
        else:
            waiting[expectation.line].append(expectation)

    stops = first_parse_errors(document, diagnostics)
    reached = (each for each in diagnostics if not comes_after(stops, each, document))
    emitted = [each for diagnostic in reached for each in _emitted(document, diagnostic, is_lint=False)]
    emitted += (each for lint in lints for each in _emitted(document, lint, is_lint=True))
    met: set[Expectation] = set()
    near: dict[Expectation, list[_Emitted]] = defaultdict(list)
    unexpected: list[_Emitted] = []
    for each in emitted:
        on_line = sorted((found for line in each.lines for found in waiting[line]), key=lambda found: found.span)
        # As in MLIR, a diagnostic meets only the first comment that fits it, however often that has been met.
        fitting = (found for found in on_line if found.kind == each.kind and matchers[found](each.diagnostic.message))
        if first := next(fitting, None):
            met.add(first)
            if each.kind == "error":
                stops.setdefault(document.part_at(each.diagnostic.span.start), each.diagnostic)
            continue
        for expectation in on_line:
            near[expectation].append(each)
        if each.must_be_expected and level == ALL:
            unexpected.append(each)
    for each in unexpected:
        # The order of our verifier is not quite MLIR's, so a later error may meet a comment, but need not.
        if each.kind == "note" or not comes_after(stops, each.diagnostic, document):
            message = f"unexpected {each.kind}: {each.diagnostic.message}"
            failures.append(replace(each.diagnostic, severity=Severity.ERROR, message=message))

    unmet = [expectation for expectation in matchers if expectation not in met]
    lacks_passes = bool(unmet) and not has_run_passes and runs_passes(document.buffer)
    failures += (_not_produced(expectation, near[expectation], lacks_passes) for expectation in unmet)
    if unmet:
        failures += (each.diagnostic for each in emitted if _is_notice(each.diagnostic))
    return sorted(failures, key=lambda diagnostic: diagnostic.span)


def _is_notice(diagnostic: Diagnostic) -> bool:
    return diagnostic.code in _NOTICES and diagnostic.severity is not Severity.ERROR


def _emitted(document: Document, diagnostic: Diagnostic, is_lint: bool) -> Iterator[_Emitted]:
    if diagnostic.severity not in _KINDS:
        return
    is_error_in_mlir = Severity.ERROR in (diagnostic.severity, CODES[diagnostic.code].severity)
    must_be_expected = is_error_in_mlir and not is_lint
    yield _Emitted(_KINDS[diagnostic.severity], reported_lines(document, diagnostic), diagnostic, must_be_expected)
    # A rule's own notes come first. Those after them only help the reader, such as where the op starts.
    own = len(diagnostic.cause[0].notes) if diagnostic.cause else len(diagnostic.notes)
    must_be_expected &= diagnostic.code in _WITH_NOTES
    for note in diagnostic.notes[:own]:
        alone = Diagnostic(diagnostic.code, Severity.ERROR, note.message, note.span)
        yield _Emitted("note", {document.buffer.position(note.span.start)[0]}, alone, must_be_expected)


def _failure(message: str, expectation: Expectation, notes: Iterable[Note] = ()) -> Diagnostic:
    return Diagnostic("unmet-expectation", Severity.ERROR, message, expectation.span, tuple(notes))


def _not_produced(expectation: Expectation, near: list[_Emitted], lacks_passes: bool) -> Diagnostic:
    message = f'expected {expectation.kind} "{expectation.text}" was not produced'
    if any(each.kind == expectation.kind for each in near):
        message += f": the {expectation.kind} there has other words. mlir-lsp's wording is not always mlir-opt's"
    elif near:
        message += f": '{near[0].kind}' diagnostic emitted when expecting a '{expectation.kind}'"
    elif lacks_passes:
        message += ": `check` does not run the passes or tools that the RUN lines name"
    notes = (Note(each.diagnostic.span, f"this {each.kind} says: {each.diagnostic.message}") for each in near)
    return _failure(message, expectation, notes)


def _matcher(expectation: Expectation) -> Callable[[str], object]:
    """The text must occur in the message. After `-re`, each `{{...}}` in it is a POSIX regex."""
    if not expectation.is_regex:
        return lambda message: expectation.text in message
    literal, *others = expectation.text.split("{{")
    pattern = re.escape(literal)
    for other in others:
        regex, end, literal = other.partition("}}")
        if not end:
            raise re.error("found start of regex with no end '}}'")
        regex = _posix_tokens.sub(_in_python, regex)
        re.compile(regex)
        pattern += f"({regex}){re.escape(literal)}"
    return re.compile(pattern, re.DOTALL).search


def _in_python(token: re.Match[str]) -> str:
    """POSIX has no `\\d` or `(?`, and a backslash in its brackets is only itself."""
    escaped, negation, members = token.groups()
    if escaped is not None:
        return re.escape(escaped)
    if members is None:
        raise re.error("nothing to repeat")

    def member(found: re.Match[str]) -> str:
        if found[1] and found[1] not in POSIX_CLASSES:
            raise re.error(f"there is no class '{found[0]}'")
        return POSIX_CLASSES[found[1]] if found[1] else re.escape(found[0])

    members = re.sub(r"\[:(\w+):\]|[^-]", member, members)
    return f"[{negation}{members}]"

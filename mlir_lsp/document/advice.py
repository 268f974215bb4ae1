"""Advice that depends on the rest of the file, such as "did you mean".

It is computed each time diagnostics are listed, since an edit elsewhere could outdate it.
An adviser therefore looks only at a bounded neighbourhood, and only the first few diagnostics are advised.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from mlir_lsp.document.part import Part
from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.source.diagnostics import Diagnostic, Note, Span
from mlir_lsp.source.faults import survive_internal_error
from mlir_lsp.source.similarity import did_you_mean
from mlir_lsp.verify.places import Places
from mlir_lsp.verify.store import Holder

T = TypeVar("T")

#: How many diagnostics of each code get advice.
_MOST_ADVISED = 20
LONGEST_HEAD = 2_000


class Suggestion(NamedTuple):
    """A replacement text that may fix a problem."""

    text: str
    #: What the text replaces; None for what the diagnostic underlines.
    at: At | None = None
    is_safe: bool = False


class Advice(NamedTuple):
    """What an adviser adds to a diagnostic."""

    #: Follows the message, after a semicolon. Empty where there are only suggestions.
    text: str
    notes: tuple[tuple[At, str], ...] = ()
    #: Each is offered as a fix, if it passes its trial.
    suggestions: tuple[Suggestion, ...] = ()


Adviser = Callable[[Problem, Holder, Part], Advice | None]
ADVISERS: dict[str, list[Adviser]] = {}


def listed_under(codes: Sequence[str], table: dict[str, list[T]]) -> Callable[[T], T]:
    """A decorator that adds its function to the table's list for each code."""

    def register(function: T) -> T:
        for code in codes:
            table.setdefault(code, []).append(function)
        return function

    return register


def advises(*codes: str) -> Callable[[Adviser], Adviser]:
    """Registers an adviser, whose module `document.advisers` must import. The first with something to say wins."""
    return listed_under(codes, ADVISERS)


def underlined(problem: Problem, node: Holder, part: Part) -> str:
    """Returns the text that the problem's diagnostic underlines."""
    places = Places(part)
    return places.text(places.resolve(problem.at, node))


def culprit_of(problem: Problem, node: Holder) -> Holder:
    """Returns the op or block that is blamed, which may not be the one that the problem was found on."""
    return problem.at.node if isinstance(problem.at.node, Operation | Block) else node


def head_of(node: Holder) -> Span | None:
    """Returns the span, from the node's start, of its text before its first region. None if that is very long."""
    if isinstance(node, Block):
        length = node.label_length
    else:
        length = next((region.offset for region in node.regions if region.length), node.length)
    return Span(0, length) if length <= LONGEST_HEAD else None


def guessing(names: Sequence[str], notes: tuple[tuple[At, str], ...] = ()) -> Advice | None:
    """Returns advice that offers each name in place of what is underlined."""
    return Advice(did_you_mean(names), notes, tuple(map(Suggestion, names))) if names else None


def advice_for(problem: Problem, node: Holder, part: Part) -> Advice | None:
    import mlir_lsp.document.advisers  # noqa: F401 - a file without errors does not pay for them

    try:
        return next(filter(None, (adviser(problem, node, part) for adviser in ADVISERS.get(problem.code, ()))), None)
    except Exception as error:
        survive_internal_error(f"advising on '{problem.code}'", error)
        return None


def advised(diagnostics: Iterable[Diagnostic], part_at: Callable[[int], Part | None]) -> Iterator[Diagnostic]:
    """Yields the diagnostics, with advice added to their messages and notes."""
    seen: Counter[str] = Counter()
    for diagnostic in diagnostics:
        seen[diagnostic.code] += 1
        part = part_at(diagnostic.span.start) if seen[diagnostic.code] <= _MOST_ADVISED else None
        if part and diagnostic.cause and (advice := advice_for(*diagnostic.cause, part)) and advice.text:
            places = Places(part)
            node = diagnostic.cause[1]
            notes = (*diagnostic.notes, *(Note(places.resolve(at, node), text) for at, text in advice.notes))
            diagnostic = replace(diagnostic, message=f"{diagnostic.message}; {advice.text}", notes=notes)
        yield diagnostic

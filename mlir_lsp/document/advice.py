"""Advice that depends on the rest of the file, such as "did you mean".

It is worked out each time diagnostics are listed. Kept in a Problem, it would go stale with an edit elsewhere.
An adviser therefore looks only at a bounded neighbourhood, and only the first few diagnostics are advised.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from mlir_lsp.document.part import Part
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.source.diagnostics import Diagnostic, Note
from mlir_lsp.source.faults import survive_internal_error
from mlir_lsp.source.similarity import either
from mlir_lsp.verify.places import Places
from mlir_lsp.verify.store import Holder

T = TypeVar("T")

#: For each code.
_MOST_ADVISED = 20


class Suggestion(NamedTuple):
    text: str
    #: What the text replaces; None for what the diagnostic underlines.
    at: At | None = None
    is_safe: bool = False


class Advice(NamedTuple):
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
    """Registers an adviser, whose module `workspace.advisers` must import. The first with something to say wins."""
    return listed_under(codes, ADVISERS)


def underlined(problem: Problem, node: Holder, part: Part) -> str:
    """Returns the text that the problem's diagnostic underlines."""
    places = Places(part)
    return places.text(places.resolve(problem.at, node))


def did_you_mean(names: Sequence[str], notes: tuple[tuple[At, str], ...] = ()) -> Advice | None:
    """Each name would take the place of what is underlined."""
    return Advice(f"did you mean {either(names)}?", notes, tuple(map(Suggestion, names))) if names else None


def advice_for(problem: Problem, node: Holder, part: Part) -> Advice | None:
    import mlir_lsp.document.advisers  # noqa: F401 - a file without errors does not pay for them

    try:
        return next(filter(None, (adviser(problem, node, part) for adviser in ADVISERS.get(problem.code, ()))), None)
    except Exception as error:
        survive_internal_error(f"advising on '{problem.code}'", error)
        return None


def advised(diagnostics: Iterable[Diagnostic], part_at: Callable[[int], Part | None]) -> Iterator[Diagnostic]:
    seen: Counter[str] = Counter()
    for diagnostic in diagnostics:
        seen[diagnostic.code] += 1
        part = part_at(diagnostic.span.start) if seen[diagnostic.code] <= _MOST_ADVISED else None
        if part and diagnostic.cause and (advice := advice_for(*diagnostic.cause, part)) and advice.text:
            places, node = Places(part), diagnostic.cause[1]
            notes = (*diagnostic.notes, *(Note(places.resolve(at, node), text) for at, text in advice.notes))
            diagnostic = replace(diagnostic, message=f"{diagnostic.message}; {advice.text}", notes=notes)
        yield diagnostic

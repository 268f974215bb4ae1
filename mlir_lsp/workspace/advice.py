"""Advice that depends on the rest of the file, such as "did you mean".

It is worked out each time diagnostics are listed. Kept in a Problem, it would go stale with an edit elsewhere.
An adviser therefore looks only at a bounded neighbourhood, and only the first few diagnostics are advised.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.source.diagnostics import Diagnostic, Note
from mlir_lsp.source.faults import survive_internal_error
from mlir_lsp.verify.store import Holder
from mlir_lsp.workspace.part import Part
from mlir_lsp.workspace.places import Places

MOST_ADVISED = 30


class Advice(NamedTuple):
    #: Follows the message, after a semicolon.
    text: str
    notes: tuple[tuple[At, str], ...] = ()


Adviser = Callable[[Problem, Holder, Part], Advice | None]
ADVISERS: dict[str, list[Adviser]] = {}


def advises(*codes: str) -> Callable[[Adviser], Adviser]:
    """Registers an adviser, whose module `workspace.advisers` must import. The first with something to say wins."""

    def register(adviser: Adviser) -> Adviser:
        for code in codes:
            ADVISERS.setdefault(code, []).append(adviser)
        return adviser

    return register


def advised(diagnostic: Diagnostic, part: Part) -> Diagnostic:
    import mlir_lsp.workspace.advisers  # noqa: F401 - a file without errors does not pay for them

    assert diagnostic.cause is not None
    problem, node = diagnostic.cause
    for adviser in ADVISERS.get(diagnostic.code, ()):
        try:
            if advice := adviser(problem, node, part):
                places = Places(part)
                notes = (*diagnostic.notes, *(Note(places.resolve(at, node), text) for at, text in advice.notes))
                return replace(diagnostic, message=f"{diagnostic.message}; {advice.text}", notes=notes)
        except Exception as error:
            survive_internal_error(f"advising on '{diagnostic.code}'", error)
    return diagnostic

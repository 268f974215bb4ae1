"""Lints in the gaps between a document's jobs."""

import time
from collections.abc import Iterable, Iterator
from itertools import chain

from mlir_lsp.document.document import Document
from mlir_lsp.source.diagnostics import Diagnostic

#: Seconds of work at a time, and of the rest after it, in which the reading thread gets the interpreter.
_SLICE, REST = 0.0004, 0.00005


class LintRun:
    """Of one version of a document."""

    def __init__(self, document: Document, afterwards: Iterable[None] = ()) -> None:
        """`afterwards` is other work that goes in steps."""
        self.findings: list[Diagnostic] = []
        self._steps = chain(_steps(document), afterwards)

    def advance(self) -> bool:
        """Does a slice of the work. Tells whether that was the last."""
        deadline = time.perf_counter() + _SLICE
        for finding in self._steps:
            if finding:
                self.findings.append(finding)
            if time.perf_counter() > deadline:
                return False
        return True


def _steps(document: Document) -> Iterator[Diagnostic | None]:
    # Loaded only now, so that it does not delay the first errors.
    from mlir_lsp.document.linting import lint_in_steps

    yield from lint_in_steps(document)

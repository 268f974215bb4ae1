"""Counts a document's ops by dialect, and those that cannot be checked."""

from collections import Counter
from collections.abc import Iterator

from mlir_lsp.document.document import Document
from mlir_lsp.ir.operation import IMPLICIT, Status
from mlir_lsp.verify.verifier import is_fully_checked


class Census:
    """The op counts of one document."""

    def __init__(self) -> None:
        #: These two are keyed by dialect name.
        self.ops = Counter[str]()
        self.unchecked = Counter[str]()
        self.partly_checked = 0

    def count_in_steps(self, document: Document) -> Iterator[None]:
        """Yields at each op, so that the caller can pause. After an edit it must not be resumed."""
        for part in document.parts:
            for op in part.root.walk():
                yield None
                if op is part.root or op.source is IMPLICIT or op.source.status in (Status.DIRECTIVE, Status.BROKEN):
                    continue
                self.ops[op.definition.dialect] += 1
                if not (op.is_read and op.definition.known):
                    self.unchecked[op.definition.dialect] += 1
                elif not is_fully_checked(op):
                    self.partly_checked += 1


def census_of(document: Document) -> Census:
    census = Census()
    for _ in census.count_in_steps(document):
        pass
    return census

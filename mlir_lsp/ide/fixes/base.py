"""What a fix is, how one is registered, and what it is given to work with.

A fix is *safe* if the text has one reading, and the fix only says that reading in valid MLIR: it renames an old op,
spells a literal properly, or restates an index with the same value. If the fix must choose which of two things that
disagree is wrong, or supply a value, a name or a conversion, it is a guess. So is one that may change a result for some
input. `check --fix` applies only safe fixes. Safe or not, a fix keeps the user's text (`user_text`), and passes a
`trial`.
"""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from mlir_lsp.document.advice import listed_under
from mlir_lsp.document.document import Document
from mlir_lsp.document.part import Part
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.source.diagnostics import Diagnostic, Span, TextEdit
from mlir_lsp.verify.places import Places


class OtherFile(NamedTuple):
    path: Path
    text: str


class Fix(NamedTuple):
    title: str
    #: The edits do not overlap, and their offsets are the document's before any is made.
    edits: Sequence[TextEdit]
    #: Whether it is safe, by the rule at the top of this module.
    is_safe: bool = False
    #: Listed after the others.
    is_last_resort: bool = False
    #: False for a fix that is right by construction.
    needs_trial: bool = True
    #: Its purpose is to delete an op, so the op's attributes and location go too.
    removes_op: bool = False
    #: For a safe fix that is often wanted many times: the title of the action that makes all of its kind.
    throughout: str | None = None
    #: Where the edits are made, if not in the document. Such a fix is never safe, and has no trial.
    other_file: OtherFile | None = None


class Site:
    """A diagnostic and its surroundings. Offsets are the document's.

    `reserved` holds the names that other fixes, to be made at the same time, give to their new values.
    """

    def __init__(self, document: Document, part: Part, diagnostic: Diagnostic, reserved: Container[str] = ()) -> None:
        assert diagnostic.cause is not None
        self.document = document
        self.part = part
        self.diagnostic = diagnostic
        self.problem, self.node = diagnostic.cause
        self.span = diagnostic.span
        self.places = Places(part)
        self._reserved = reserved
        self.names_given: set[str] = set()

    @property
    def op(self) -> Operation:
        """The op that the problem was found on; for a block, the op that holds it."""
        op = self.node if isinstance(self.node, Operation) else self.node.parent_op
        assert op is not None
        return op

    def text(self, span: Span) -> str:
        return self.document.buffer.slice(*span)

    def locate(self, at: At) -> Span:
        return self.places.resolve(at, self.node)

    def indent(self, op: Operation) -> str:
        """Returns the indentation of the line that the op starts on."""
        return self.document.buffer.indent_at(self.places.start(op))

    def insert_before(self, op: Operation, *statements: str) -> TextEdit:
        start = self.places.start(op)
        return TextEdit(Span(start, start), "".join(f"{statement}\n{self.indent(op)}" for statement in statements))

    def insert_after(self, op: Operation, *statements: str) -> TextEdit:
        """Returns an edit that puts the statements below the op, and below a comment that ends its line."""
        end = self.places.span(op).end
        if self.document.buffer.line_after(end).lstrip()[:2] in ("", "//"):
            end = self.document.buffer.line_end(end)
        return TextEdit(Span(end, end), "".join(f"\n{self.indent(op)}{statement}" for statement in statements))

    def fresh_name(self, wish: str) -> str:
        """Returns a `%name` that the text does not have, and that has not been given out before."""
        stem = re.sub(r"[^\w$.]", "_", wish.removeprefix("%"), flags=re.ASCII)
        stem = f"%v{stem}" if stem[:1].isdigit() else f"%{stem}"
        names = (f"{stem}_{n}" if n else stem for n in count())
        name = next(filter(self._is_free, names))
        self.names_given.add(name)
        return name

    def _is_free(self, name: str) -> bool:
        return not (self.part.names.is_taken(name) or name in self.names_given or name in self._reserved)


Provider = Callable[[Site], Iterable[Fix]]
PROVIDERS: dict[str, list[Provider]] = {}


def fixes(*codes: str) -> Callable[[Provider], Provider]:
    """Registers a source of candidates. Only those that pass `trial.passes_trial` are offered."""
    return listed_under(codes, PROVIDERS)

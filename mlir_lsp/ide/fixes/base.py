"""What a fix is, how one is registered, and what it is given to work with."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.source.diagnostics import Diagnostic, Span, TextEdit
from mlir_lsp.workspace.advice import listed_under
from mlir_lsp.workspace.document import Document
from mlir_lsp.workspace.part import Part
from mlir_lsp.workspace.places import Places


class OtherFile(NamedTuple):
    path: Path
    text: str


class Fix(NamedTuple):
    title: str
    #: They do not overlap, and their offsets are the document's before any is made.
    edits: Sequence[TextEdit]
    #: It can only be what the author meant, so `check --fix` applies it.
    is_safe: bool = False
    #: Listed after the others.
    is_last_resort: bool = False
    #: False for a fix that is right by construction.
    needs_trial: bool = True
    #: For a safe fix that is often wanted many times: the title of the action that makes all of its kind.
    throughout: str | None = None
    #: Where the edits are made, if not in the document. Such a fix is never safe, and has no trial.
    other_file: OtherFile | None = None


class Site:
    """A diagnostic and its surroundings. Offsets are the document's."""

    def __init__(self, document: Document, part: Part, diagnostic: Diagnostic) -> None:
        assert diagnostic.cause is not None
        self.document, self.part, self.diagnostic = document, part, diagnostic
        self.problem: Problem = diagnostic.cause[0]
        self.node: Operation | Block = diagnostic.cause[1]
        self.span, self.places = diagnostic.span, Places(part)
        self._names_given: set[str] = set()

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
        """Of the line that the op starts on."""
        start = self.places.start(op)
        before = self.text(Span(self.document.buffer.line_start(start), start))
        return before[: len(before) - len(before.lstrip())]

    def insert_before(self, op: Operation, *statements: str) -> TextEdit:
        start, indent = self.places.start(op), self.indent(op)
        return TextEdit(Span(start, start), "".join(f"{statement}\n{indent}" for statement in statements))

    def insert_after(self, op: Operation, *statements: str) -> TextEdit:
        """Below the op, and below a comment that ends its line."""
        end, indent = self.places.span(op).end, self.indent(op)
        line_end = self.document.buffer.line_end(end)
        if self.text(Span(end, line_end)).lstrip()[:2] in ("", "//"):
            end = line_end
        return TextEdit(Span(end, end), "".join(f"\n{indent}{statement}" for statement in statements))

    def fresh_name(self, wish: str) -> str:
        """A `%name` that no value has, and that this site has not given out before."""
        stem = re.sub(r"[^\w$.]", "_", wish.removeprefix("%"), flags=re.ASCII)
        stem = f"%v{stem}" if stem[:1].isdigit() else f"%{stem}"
        names = (f"{stem}_{n}" if n else stem for n in count())
        name = next(n for n in names if n not in self.part.names.definitions and n not in self._names_given)
        self._names_given.add(name)
        return name


Provider = Callable[[Site], Iterable[Fix]]
PROVIDERS: dict[str, list[Provider]] = {}


def fixes(*codes: str) -> Callable[[Provider], Provider]:
    """Registers a source of candidates. Only those that pass `trial.passes_trial` are offered."""
    return listed_under(codes, PROVIDERS)

"""The functions that can be run, going by their signatures."""

from collections.abc import Iterator
from typing import NamedTuple

from mlir_lsp.execution.signatures import FUNCTIONS, why_not_runnable
from mlir_lsp.ide.markdown import clipped
from mlir_lsp.ide.outline import members
from mlir_lsp.ir.operation import Operation
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.workspace.document import Document
from mlir_lsp.workspace.part import Part


class Runnable(NamedTuple):
    name: str
    span: Span
    #: Each one's name and type.
    parameters: list[tuple[str, str]]


class NotRunnable(Exception):
    """Says why, for the user."""


def _functions(part: Part) -> Iterator[Operation]:
    """Those of the part's own module, whether or not that is written out."""
    ops = [op for op in members(part.root) if op.is_read]
    is_written = len(ops) == 1 and ops[0].name == "builtin.module"
    return (op for op in (members(ops[0]) if is_written else ops) if op.name in FUNCTIONS and op.symbol_name)


def runnables(document: Document, checkpoint: Checkpoint | None = None) -> Iterator[Runnable]:
    for part in document.parts:
        for op in _functions(part):
            span = op.span.shifted(part.start)
            if checkpoint:
                checkpoint(span.start / len(document.buffer))
            if why_not_runnable(op) is None:
                parameters = [(value.name or "", clipped(str(value.type))) for value in op.body.arguments]
                yield Runnable(op.symbol_name or "", span, parameters)


def part_to_run(document: Document, name: str, near: int) -> Part:
    """Several parts may have a function of one name: this takes the one nearest an offset."""
    found = [(part, op) for part in document.parts for op in _functions(part) if op.symbol_name == name]
    if not found:
        raise NotRunnable(f"there is no function @{name} to run")
    part, op = min(found, key=lambda pair: abs(pair[0].start + pair[1].start - near))
    if reason := why_not_runnable(op):
        raise NotRunnable(reason)
    return part

"""The functions that can be run, going by their signatures."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from mlir_lsp.document.document import Document
from mlir_lsp.document.part import Part
from mlir_lsp.execution.signatures import functions_in, why_not_runnable
from mlir_lsp.ide.markdown import clipped
from mlir_lsp.ir.operation import Operation
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.source.faults import Checkpoint, Refused


class Runnable(NamedTuple):
    name: str
    span: Span
    #: Each one's name and type.
    parameters: list[tuple[str, str]]


def _functions(part: Part) -> Iterable[Operation]:
    """A run goes by name, so of several in different modules only the first can be reached."""
    first: dict[str, Operation] = {}
    for op in functions_in(part.root):
        if op.symbol_name:
            first.setdefault(op.symbol_name, op)
    return first.values()


def runnables(document: Document, checkpoint: Checkpoint | None = None) -> Iterator[Runnable]:
    # Many functions have one signature, or at least the same types in it.
    can_run: dict[tuple[object, bool], bool] = {}
    spelt = cache(lambda type_: clipped(str(type_)))
    for part in document.parts:
        for index, op in enumerate(_functions(part)):
            start = part.start + op.start
            if checkpoint and not index % 128:
                checkpoint(start / len(document.buffer))
            key = op.attributes.get("function_type"), op.is_read
            if key not in can_run:
                can_run[key] = why_not_runnable(op) is None
            if can_run[key]:
                parameters = [(value.name or "", spelt(value.type)) for value in op.body.arguments]
                yield Runnable(op.symbol_name or "", Span(start, start + op.length), parameters)


def function_to_run(document: Document, name: str, near: int) -> tuple[Part, Operation]:
    """Several parts may have a function of one name: this takes the one nearest an offset."""
    found = [(part, op) for part in document.parts for op in _functions(part) if op.symbol_name == name]
    if not found:
        raise Refused(f"there is no function @{name} with a body")
    part, op = min(found, key=lambda pair: abs(pair[0].start + pair[1].start - near))
    if reason := why_not_runnable(op):
        raise Refused(reason)
    return part, op

"""What a refactoring is, and the check that each passes: the text must still stand for the same IR."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from mlir_lsp.ide.fixes.base import apply_edits
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.source.diagnostics import TextEdit
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.syntax.formats.elements import default_of
from mlir_lsp.workspace.copies import take_module
from mlir_lsp.workspace.part import Part


class Refused(Exception):
    """Says why, for the user."""


class Refactoring(NamedTuple):
    title: str
    kind: Literal["rewrite", "extract", "inline"]
    #: Does the work, which listing must not. The edits do not overlap.
    make: Callable[[Checkpoint], list[TextEdit]]


def require_same_ir(part: Part, edits: Sequence[TextEdit], checkpoint: Checkpoint) -> None:
    text = part.buffer.text
    local = [TextEdit(span.shifted(-part.start), new) for span, new in edits]
    before, after = Part(text, part.registry), Part(apply_edits(text, local), part.registry)
    before.build(lambda done: checkpoint(0.4 + done * 0.3))
    after.build(lambda done: checkpoint(0.7 + done * 0.3))
    added = Counter(p.code for _, p in after.problems) - Counter(p.code for _, p in before.problems)
    known = {problem.message for _, problem in before.problems}
    if added:
        messages = [problem.message for _, problem in after.problems if problem.code in added]
        raise Refused(f"the result would have an error: {min(messages, key=known.__contains__)}")
    for old, new in zip_longest(_facts(before), _facts(after)):
        if old != new:
            raise Refused(f"the result would not say the same of '{(old or new)[0]}'")


def _facts(part: Part) -> Iterator[tuple[object, ...]]:
    """Of each op, all but names and spelling. This uses the part up."""
    numbers: dict[Value | Block, int] = {}

    def numbered(items: Sequence[Value | Block]) -> list[int]:
        return [numbers.setdefault(item, len(numbers)) for item in items]

    def stated(op: Operation) -> dict[str, object]:
        return {k: v for k, v in op.attributes.items() if v is not default_of(op.definition, k, part.registry)}

    for op in take_module(part).op.walk():
        blocks = [[(numbered([b, *b.arguments]), b.argument_types, len(b.ops)) for b in r.blocks] for r in op.regions]
        uses = numbered([value.target or value for value in op.operands]), numbered(op.successors), op.operand_types
        has_location = op.source.location is not None
        yield op.name, op.source.status, stated(op), uses, numbered(op.results), op.result_types, blocks, has_location

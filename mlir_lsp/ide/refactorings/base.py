"""What a refactoring is, and the check that each passes: the text must still stand for the same IR."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from mlir_lsp.ide.excerpts import excerpts_of
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.source.diagnostics import TextEdit
from mlir_lsp.source.faults import Checkpoint, Refused, share_of
from mlir_lsp.syntax.formats.elements import default_of
from mlir_lsp.verify.checked import CheckedText
from mlir_lsp.verify.copies import take_module


class Refactoring(NamedTuple):
    title: str
    kind: Literal["rewrite", "extract", "inline"]
    #: Does the work, which listing must not, and checks it. The edits do not overlap.
    make: Callable[[Checkpoint], list[TextEdit]]


def require_same_ir(
    part: CheckedText,
    edits: Sequence[TextEdit],
    checkpoint: Checkpoint,
    whole: Sequence[Operation] = (),
    own_text_of: Sequence[Operation] = (),
) -> None:
    """Of a large part, only the edits in or near these ops are tried."""
    for excerpt in excerpts_of(part, whole, own_text_of, share_of(checkpoint, 0.4, 0.7)):
        if (tried := excerpt.inner_edits(edits)) is not None:
            compare(Reading(excerpt.part), excerpt.read(tried, share_of(checkpoint, 0.7, 1)))
            return


class Reading:
    """What a part's text says. This uses the part up."""

    def __init__(self, part: CheckedText) -> None:
        self.problems = [problem for _, problem in part.problems]
        self.module, self.registry = take_module(part), part.registry


def compare(before: Reading, edited: CheckedText) -> None:
    after = Reading(edited)
    added = Counter(problem.code for problem in after.problems) - Counter(problem.code for problem in before.problems)
    known = {problem.identity for problem in before.problems}
    if added:
        first = min((each for each in after.problems if each.code in added), key=lambda each: each.identity in known)
        raise Refused(f"the result would have an error: {first.message}")
    for old, new in zip_longest(_facts(before), _facts(after)):
        if old != new:
            raise Refused(f"the result would not say the same of '{(old or new)[0]}'")


def _facts(reading: Reading) -> Iterator[tuple[object, ...]]:
    """Of each op, all but names and spelling."""
    numbers: dict[Value | Block, int] = {}

    def numbered(items: Sequence[Value | Block]) -> list[int]:
        return [numbers.setdefault(item, len(numbers)) for item in items]

    def stated(op: Operation) -> dict[str, object]:
        return {k: v for k, v in op.attributes.items() if v is not default_of(op.definition, k, reading.registry)}

    for op in reading.module.op.walk():
        blocks = [[(numbered([b, *b.arguments]), b.argument_types, len(b.ops)) for b in r.blocks] for r in op.regions]
        uses = numbered([value.target or value for value in op.operands]), numbered(op.successors), op.operand_types
        has_location = op.location is not None
        yield op.name, op.source.status, stated(op), uses, numbered(op.results), op.result_types, blocks, has_location

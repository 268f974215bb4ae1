"""The stretches that an excerpt leaves out, and the op that stands in for each.

A stand-in is of no known dialect, so passes assume the worst of it. It defines the values that kept ops take from its
stretch, and uses those that its stretch takes from kept ops.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from mlir_lsp.document.window import written_ops
from mlir_lsp.ide.excerpts.keeping import Keeping, TooMuch, index_of
from mlir_lsp.ir.operation import Block, Operation, Status, Value
from mlir_lsp.ir.types import UNKNOWN
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.syntax.literals.printer import LiteralPrinter
from mlir_lsp.syntax.naming import result_groups
from mlir_lsp.verify.checked import CheckedText
from mlir_lsp.verify.names import base_name
from mlir_lsp.verify.places import Places

STAND_IN = "mlir_lsp.elided"


@dataclass
class Cut:
    """A stretch that is left out: neighbouring statements of one block, or whole blocks from `block` on."""

    #: Counts from the part's start.
    span: Span
    block: Block
    #: "directives" is for a stretch with only aliases and metadata.
    holds: Literal["ops", "directives", "blocks"]
    definers: dict[Operation, None] = field(default_factory=dict)
    uses: dict[Value, None] = field(default_factory=dict)

    @property
    def is_of_symbols(self) -> bool:
        holder = self.block.parent_op
        return holder is not None and holder.has_trait("SymbolTable") and not (self.definers or self.uses)

    def stand_in(self, printer: LiteralPrinter) -> str:
        """Returns the text that replaces the stretch. Each differs, so that a comparison of lines tells them apart."""
        if self.holds == "blocks":
            return ""
        if self.holds == "directives":
            # An op here would change what the file's module is.
            return f'#mlir_lsp_elided{self.span.start} = loc("")'
        typed = [op for op in self.definers if UNKNOWN not in op.result_types]
        uses = [value for value in self.uses if value.type is not UNKNOWN]
        operands = printer.joined([value.type for value in uses], printer.type)
        results = printer.joined([type_ for op in typed for type_ in op.result_types], printer.type)
        text = f'{_bound(typed)}"{STAND_IN}"({_named(uses)}) {{at = {self.span.start}}} : ({operands}) -> ({results})'
        untyped = [op for op in self.definers if UNKNOWN in op.result_types]
        untyped_uses = [value for value in self.uses if value.type is UNKNOWN]
        # Only an op that cannot be read has values of unknown type.
        return f"{_bound(untyped)}{STAND_IN} ({_named(untyped_uses)})\n{text}" if untyped or untyped_uses else text


def _named(values: list[Value]) -> str:
    return ", ".join(value.name or "" for value in values)


def _bound(ops: list[Operation]) -> str:
    groups = [group for op in ops for group in result_groups(op.results)]
    names = [base_name(group[0].name or "") + (f":{len(group)}" if len(group) > 1 else "") for group in groups]
    return f"{', '.join(names)} = " if names else ""


def cuts_for(
    part: CheckedText, whole: Sequence[Operation], own_text_of: Sequence[Operation], for_a_pass: bool
) -> list[Cut]:
    """Returns the cuts around the ops, or none if the whole part is needed."""
    keeping = Keeping(Places(part), with_callers=for_a_pass)
    users = [user for op in whole for value in op.results for user in value.users] if for_a_pass else []
    try:
        keeping.keep(whole, [*own_text_of, *users, *keeping.spare_aliases()])
    except TooMuch:
        return []
    return cuts_around(keeping)


def cuts_around(keeping: Keeping) -> list[Cut]:
    """Returns the cuts that leave only what is kept, in the order of the text."""
    whole = [op for op in keeping.whole if op.parent_op and not keeping.is_within_whole(op.parent_op)]
    opened = [op for op in keeping.opened if not keeping.is_within_whole(op)]
    holders = set(opened)
    kept: dict[Block, list[Operation]] = {block: [] for block in keeping.blocks if block.parent_op in holders}
    for op in (*whole, *opened):
        if op.parent and op.length:
            kept[op.parent].append(op)
    cuts = [cut for block, ops in kept.items() for cut in _gaps(block, ops)]
    for region in (region for op in opened for region in op.regions):
        indices = [index for index, block in enumerate(region.blocks) if block in kept]
        runs = ((region.blocks[a + 1], region.blocks[b]) for a, b in pairwise(indices) if a + 1 < b)
        cuts += (Cut(Span(first.start, after.start), first, "blocks") for first, after in runs)
    cuts.sort(key=lambda cut: cut.span)
    starts = [cut.span.start for cut in cuts]

    def cut_with(op: Operation) -> Cut | None:
        index = bisect_right(starts, start := op.start) - 1
        return cuts[index] if index >= 0 and start < cuts[index].span.end else None

    for op in (*opened, *(inner for outer in whole for inner in outer.walk())):
        for value in op.operands:
            definer = value.target.defining_op if value.target else None
            if definer and (cut := cut_with(definer)):
                cut.definers[definer] = None
    for block, ops in kept.items() if keeping.is_exact else ():
        for value in (*block.arguments, *(value for op in ops for value in op.results)):
            for cut in filter(None, map(cut_with, value.users)):
                cut.uses[value] = None
    return cuts


def _gaps(block: Block, kept: list[Operation]) -> Iterator[Cut]:
    for before, after in pairwise([-1, *sorted(map(index_of, kept)), written_ops(block)]):
        if ops := block.ops[before + 1 : after]:
            has_ops = any(op.source.status is not Status.DIRECTIVE for op in ops)
            yield Cut(Span(ops[0].start, ops[-1].span.end), block, "ops" if has_ops else "directives")

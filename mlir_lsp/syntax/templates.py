"""Most one-line ops differ from an earlier one in their values' names alone. Those are stamped out, not parsed."""

import re

from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.syntax.cursor import SUFFIX
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.recovery import DOTTED_NAME, RESULTS_AND_NAME

#: A line, then the token after it, which a parser may have looked at. Group 2 is that token unless it is a value.
match_line = re.compile(
    rf"([^\n]{{0,500}}+)(?<!\{{)\n[ \t\n]*+(?://[^\n]*+[ \t\n]*+)*+(?={RESULTS_AND_NAME}|(\}}|{DOTTED_NAME}|return\b))"
).match
#: Text and names alternate in what this gives, so the names have the odd indices.
split_names = re.compile(rf"(%{SUFFIX})").split


class Template:
    __slots__ = (
        "attributes",
        "definition",
        "distinct",
        "operands",
        "plain",
        "result_type",
        "results",
        "source",
        "tail",
    )

    def __init__(self, op: Operation, draft: Draft, slots: dict[int, int], tail: int) -> None:
        self.definition, self.attributes, self.source = op.definition, op.attributes, op.source
        #: How much of the line, such as a comment, comes after the op.
        self.tail = tail
        #: It holds only while no two operands have one name.
        self.distinct = draft.compares_names
        self.operands = [(slots[use.start], "".join(use.name.partition("#")[1:])) for use in draft.uses]
        names = [(slots[use.start], f"#{n}" if n else "") for use, count in draft.result_names for n in range(count)]
        self.results = [(*name, value.type) for name, value in zip(names, op.results, strict=True)]
        self.result_type = op.results[0].type if op.results else None
        in_order = names + self.operands
        #: At most one result, and the operands in the order of the text.
        self.plain = len(names) <= 1 and in_order == [(slot, "") for slot in slots.values()]

    def stamp(self, pieces: list[str]) -> Operation | None:
        op = Operation(self.definition, self.attributes, self.source)
        if not self.plain:
            op.operand_names = [pieces[slot] + suffix for slot, suffix in self.operands]
            op.results = [Value(type_, op, pieces[slot] + suffix) for slot, suffix, type_ in self.results]
        elif self.result_type is None:
            op.operand_names = pieces[1::2]
        else:
            op.operand_names = pieces[3::2]
            op.results = (Value(self.result_type, op, pieces[1]),)
        return None if self.distinct and len(set(op.operand_names)) < len(op.operand_names) else op


def make_template(op: Operation, draft: Draft, pieces: list[str], tail: int) -> Template | None:
    """None unless every name in the line is one result or one operand."""
    if op.regions or op.source.labels or len(op.results) != sum([count for _, count in draft.result_names]):
        return None
    if len(draft.uses) + len(draft.result_names) != len(pieces) // 2:
        return None
    slots, at = {}, draft.start
    for index in range(1, len(pieces), 2):
        at += len(pieces[index - 1])
        slots[at] = index
        at += len(pieces[index])
    if len({use.start for use in draft.uses if use.start in slots}) != len(draft.uses):
        return None
    return Template(op, draft, slots, tail)

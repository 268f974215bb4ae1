"""Most ops differ from an earlier one in their values' names alone. Those are stamped out, not parsed.

A line without its names is a key. It leads to a Template or, if it ends in `{`, to an Opening, under which the
text that follows the region is a key in turn.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from mlir_lsp.ir.operation import IMPLICIT, Operation, Region, Value
from mlir_lsp.syntax.cursor import SUFFIX
from mlir_lsp.syntax.draft import Argument, Draft, Use
from mlir_lsp.syntax.recovery import DOTTED_NAME, RESULTS_AND_NAME

if TYPE_CHECKING:
    from mlir_lsp.syntax.parser import Parser

#: The rest of a line, then the token after it, which a parser may have looked at: group 2, unless it is a value.
match_line = re.compile(
    r"([^\n]{0,500}+)(?:(?<=\{)(?=\n)|\n[ \t\n]*+(?://[^\n]*+[ \t\n]*+)*+"
    rf"(?={RESULTS_AND_NAME}|(\}}|{DOTTED_NAME}|return\b)))"
).match
_split_names = re.compile(rf"(%{SUFFIX})").split

Key = tuple[str | None, ...]
#: None marks a line that was seen but not learnt, as many never recur.
Table: TypeAlias = "dict[Key, Template | Opening | None]"

Splits = dict[Key, tuple[list[str], Key]]
_MOST_SPLITS = 4_000


def split_line(groups: Key, memo: Splits) -> tuple[list[str], Key]:
    """Its pieces, in which text and names alternate, so that a name's slot is an odd index; and its key."""
    pieces = _split_names(groups[0] or "")
    if len(memo) > _MOST_SPLITS:
        memo.clear()
    found = memo[groups] = pieces, (groups[1], *pieces[::2])
    return found


class Template:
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
        #: At most one result, and the operands in the order of the text.
        self.plain = len(names) <= 1 and names + self.operands == [(slot, "") for slot in slots.values()]
        #: For each region: which of the written ones it is, if any, and its implicit terminator.
        self.regions = [
            (draft.parsed_regions.index(r) if r.length else None, r.implicit_terminator) for r in op.regions
        ]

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


class Opening:
    def __init__(self, draft: Draft, arguments: Sequence[Argument], slots: dict[int, int]) -> None:
        self.definition, self.default_dialect = draft.definition, draft.default_dialect
        self.arguments = [(slots[argument.use.start], argument.type) for argument in arguments]
        self.then: Table = {}

    def stamp(self, parser: "Parser", line: re.Match[str], pieces: list[str]) -> Operation | None:
        """On None the parser is where it was, and keeps the regions that were parsed for its own attempt."""
        start, text = parser.pos, parser.text
        draft = parser.draft = Draft(start, self.definition, self.default_dialect)
        step: Template | Opening | None = self
        following: re.Match[str] | None = line
        while following and isinstance(step, Opening):
            arguments = [Argument(Use(pieces[slot], 0, 0), type_) for slot, type_ in step.arguments]
            region = parser.plain_region(following.end(1) - 1, arguments)
            following = match_line(text, parser.end) if region and _is_ordinary(region) else None
            step = step.then.get((following[2], following[1])) if following else None
        if following and isinstance(step, Template) and (op := step.stamp(pieces)):
            op.regions = [Region() if index is None else draft.parsed_regions[index] for index, _ in step.regions]
            for region, (_, terminator) in zip(op.regions, step.regions, strict=True):
                region.parent = op
                if terminator:
                    region.ensure_terminator(terminator)
            parser.end, parser.pos = following.end(1) - step.tail, following.end()
            return op
        parser.parsed_ahead = {start + region.offset: region for region in draft.parsed_regions}
        parser.pos = start
        return None


def _is_ordinary(region: Region) -> bool:
    """Closed, and not empty: the two things about a region that an op's parser can tell."""
    first = region.blocks[0] if region.blocks and region.dedent is None else None
    return first is not None and bool(first.label or (first.ops and first.ops[0].source is not IMPLICIT))


def learn(table: Table, key: Key, parser: "Parser", op: Operation, line: re.Match[str], pieces: list[str]) -> None:
    """From the op that was just parsed, unless its shape is anything out of the ordinary."""
    draft = parser.draft
    slots = _slots(op, draft, pieces)
    if slots is None or [r for r in op.regions if r.length or r.blocks] != draft.parsed_regions:
        return
    if op.regions and not draft.parsed_regions:
        return
    for region, arguments in zip(draft.parsed_regions, draft.region_arguments, strict=False):
        start, entry = draft.start + region.offset, region.blocks[0] if _is_ordinary(region) else None
        following = match_line(parser.text, start + region.length)
        if not (op.is_read and entry and following) or start != line.end(1) - 1 or "%" in following[1]:
            return
        if not entry.label and list(entry.argument_types) != [argument.type for argument in arguments]:
            return
        opening = table.get(key)
        if not isinstance(opening, Opening):
            opening = table[key] = Opening(draft, arguments, slots)
        table, key, line = opening.then, (following[2], following[1]), following
    if parser.pos == line.end() > line.end(1) >= parser.end:
        table[key] = Template(op, draft, slots, line.end(1) - parser.end)


def _slots(op: Operation, draft: Draft, pieces: list[str]) -> dict[int, int] | None:
    """By offset. None unless each name in the line is just one result, operand or region argument."""
    if op.source.labels or op.source.reach or len(op.results) != sum([count for _, count in draft.result_names]):
        return None
    operands = pieces[1 + 2 * len(draft.result_names) :: 2]
    if draft.compares_names and len(set(operands)) < len(operands):
        return None
    slots, at = {}, draft.start
    for index in range(1, len(pieces), 2):
        at += len(pieces[index - 1])
        slots[at] = index
        at += len(pieces[index])
    named = [*(use for use, _ in draft.result_names), *draft.uses]
    named += [argument.use for arguments in draft.region_arguments for argument in arguments]
    return slots if sorted([use.start for use in named]) == list(slots) else None

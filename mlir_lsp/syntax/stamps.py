"""What is kept of a parsed line, and how an op is stamped out of that."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from mlir_lsp.ir.attributes import StringAttr
from mlir_lsp.ir.operation import IMPLICIT, Operation, Region, Value
from mlir_lsp.ir.types import Type
from mlir_lsp.syntax.draft import Argument, Draft, Use
from mlir_lsp.syntax.recovery import DOTTED_NAME, RESULTS_AND_NAME

if TYPE_CHECKING:
    from mlir_lsp.syntax.parser import Parser

_LINE = (
    r"([^\n]{0,500})\n(?:(?<=\{\n)[ \t\n]*(?![ \t\n/\0])|(?<!\{\n)[ \t\n]*(?:(?=/)(?://[^\n]*\n[ \t\n]*)+|)"
    rf"(?={RESULTS_AND_NAME}|(\}}|{DOTTED_NAME}|return\b)))"
)
#: The rest of a line, then the token after it, which a parser may have looked at: group 2, unless it is a value.
match_rest = re.compile(_LINE).match
match_line = re.compile(rf'(?=[%"A-Za-z_]){_LINE}').match

Key = tuple[str | None, ...]
#: None marks a line that was seen but not learnt, as many never recur.
Table: TypeAlias = "dict[Key, Template | Opening | None]"
#: A template with its names put in: itself, the operands' names, and each result's type and name.
Stamp: TypeAlias = "tuple[Template, Sequence[str], Sequence[tuple[Type, str]]]"
#: Among slots, which are kept by offset: that of the symbol which the op defines.
SYMBOL = -1


class Template:
    """A line is split so that text and names alternate. A name's slot is its index there."""

    def __init__(self, op: Operation, draft: Draft, slots: dict[int, int], tail: int) -> None:
        self.definition = op.definition
        self.attributes = op.attributes
        self.source = op.source
        self.location = op.location
        #: How much of the line, such as a comment, comes after the op.
        self.tail = tail
        #: It holds only while no two operands have one name.
        self.distinct = draft.compares_names
        self.operands = [(slots[use.start], "".join(use.name.partition("#")[1:])) for use in draft.uses]
        names = [(slots[use.start], f"#{n}" if n else "") for use, count in draft.result_names for n in range(count)]
        self.results = [(*name, value.type) for name, value in zip(names, op.results, strict=True)]
        #: At most one result, and the operands in the order of the text.
        self.plain = len(names) <= 1 and names + self.operands == [(slot, "") for slot in slots.values()]
        #: For each region: which of the written ones it is, if any, and its implicit terminator.
        self.regions = [
            (draft.parsed_regions.index(r) if r.length else None, r.implicit_terminator) for r in op.regions
        ]

    def bind(self, pieces: list[str]) -> "Stamp | None":
        results: Sequence[tuple[Type, str]]
        if not self.plain:
            operands = [pieces[slot] + suffix for slot, suffix in self.operands]
            results = [(type_, pieces[slot] + suffix) for slot, suffix, type_ in self.results]
        elif self.results:
            operands = pieces[3::2]
            results = ((self.results[0][2], pieces[1]),)
        else:
            operands = pieces[1::2]
            results = ()
        return None if self.distinct and len(set(operands)) < len(operands) else (self, operands, results)


def make_op(stamp: Stamp) -> Operation:
    template, operand_names, results = stamp
    op = Operation(template.definition, template.attributes, template.source)
    op.operand_names = operand_names
    if template.location:
        op.location = template.location
    if len(results) == 1:
        op.results = (Value(results[0][0], op, results[0][1]),)
    elif results:
        op.results = [Value(type_, op, name) for type_, name in results]
    return op


class Opening:
    def __init__(self, draft: Draft, arguments: Sequence[Argument], slots: dict[int, int]) -> None:
        self.definition = draft.definition
        self.default_dialect = draft.default_dialect
        self.arguments = [(slots[each.use.start], each.type, each.location) for each in arguments]
        self.symbol = slots.get(SYMBOL)
        self.then: Table = {}

    def bind(self, pieces: list[str]) -> "Entrance":
        return Entrance(self, pieces)


class Entrance:
    """An opening with its names put in."""

    __slots__ = ("arguments", "opening", "pieces", "then")

    def __init__(self, opening: Opening, pieces: list[str]) -> None:
        self.opening = opening
        self.pieces = pieces
        self.arguments = [
            Argument(Use(pieces[slot], 0, 0), type_, location) for slot, type_, location in opening.arguments
        ]
        self.then: dict[Key, Stamp | Entrance | None] = {}

    def enter(self, parser: "Parser", line: re.Match[str]) -> Operation | None:
        """On None the parser is where it was, and keeps the regions that were parsed for its own attempt."""
        start = parser.pos
        draft = parser.draft = Draft(start, self.opening.definition, self.opening.default_dialect)
        step: Stamp | Entrance | None = self
        while type(step) is Entrance:
            parser.end = line.end(1)
            parser.pos = line.end()
            region = parser.opened_region(step.arguments)
            following = match_rest(parser.text, parser.end) if region and is_ordinary(region) else None
            if following is None:
                break
            line = following
            key = following.groups()
            step = step.then.get(key) or step._bind_next(key)
        if type(step) is not tuple:
            parser.parsed_ahead = {start + region.offset: region for region in draft.parsed_regions}
            parser.pos = start
            return None
        op = make_op(step)
        regions = []
        if symbol := self.opening.symbol:
            op.attributes = {**op.attributes, "sym_name": StringAttr(self.pieces[symbol][1:], None)}
        for index, terminator in step[0].regions:
            regions.append(region := Region() if index is None else draft.parsed_regions[index])
            region.parent = op
            if terminator:
                region.ensure_terminator(terminator)
        op.regions = regions
        parser.end = line.end(1) - step[0].tail
        parser.pos = line.end()
        return op

    def _bind_next(self, key: Key) -> "Stamp | Entrance | None":
        template = self.opening.then.get(key)
        found = self.then[key] = template.bind(self.pieces) if template else None
        return found


def is_ordinary(region: Region) -> bool:
    """Closed, and not empty: the two things about a region that an op's parser can tell."""
    first = region.blocks[0] if region.blocks and region.dedent is None else None
    return first is not None and bool(first.label or (first.ops and first.ops[0].source is not IMPLICIT))

"""Templates of parsed lines. A line that differs from an earlier one only in its names reuses that line's op.

Making an op from a template is called stamping. `templates.py` holds the cache that finds and learns them.
"""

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

#: The usual `%name = op` is tried first, as the full pattern for results is much slower.
_NEXT_STATEMENT = rf"%[a-z][a-z0-9_]* = [a-z]|%[0-9]+ = [a-z]|(\}}|{DOTTED_NAME}|return\b)|{RESULTS_AND_NAME}"
#: From the end of a line to the next statement, or to the first token of a region that the line opens.
_LINE_END = rf"(?:(?<!\{{)\n[ \t\n]*(?:|(?://[^\n]*\n[ \t\n]*)+)(?={_NEXT_STATEMENT})|(?<=\{{)\n[ \t\n]*(?![ \t\n/\0]))"
#: Group 1 is the rest of a line. Group 2 is the next token, which a parser may have peeked at, unless it is a value.
match_rest = re.compile(rf"([^\n]{{0,500}}){_LINE_END}").match
match_line = re.compile(rf'([%"A-Za-z_][^\n]{{0,499}}){_LINE_END}').match

Key = tuple[str | None, ...]
#: Templates by their line's key. None marks a line that was seen once: many never recur, so it has no template yet.
Table: TypeAlias = "dict[Key, Template | HeaderTemplate | None]"
#: A template with a line's names filled in: the template, the operands' names, and each result's type and name.
#: It is a plain tuple for speed.
BoundTemplate: TypeAlias = "tuple[Template, Sequence[str], Sequence[tuple[Type, str]]]"
#: Slots are keyed by their name's offset in the text. The symbol that the op defines has this key instead.
SYMBOL = -1


class Template:
    """An op without its value names, taken from a line that was parsed in full.

    A line is split into `pieces`, in which text and names alternate. A name's slot is its index among the pieces.
    """

    def __init__(self, op: Operation, draft: Draft, slots: dict[int, int], trailing_length: int) -> None:
        self.definition = op.definition
        self.attributes = op.attributes
        self.source = op.source
        self.location = op.location
        #: How much of the line, such as a comment, comes after the op.
        self.trailing_length = trailing_length
        self.needs_distinct_operands = draft.compares_names
        self.operands = [(slots[use.start], "".join(use.name.partition("#")[1:])) for use in draft.uses]
        names = [(slots[use.start], f"#{n}" if n else "") for use, count in draft.result_names for n in range(count)]
        self.results = [(*name, value.type) for name, value in zip(names, op.results, strict=True)]
        #: The op has at most one result, and its operands are in the order of the text.
        self.is_simple = len(names) <= 1 and names + self.operands == [(slot, "") for slot in slots.values()]
        #: For each region, its index among the written regions (None if it is not written) and its implicit terminator.
        self.regions = [
            (draft.parsed_regions.index(r) if r.length else None, r.implicit_terminator) for r in op.regions
        ]

    def bind(self, pieces: list[str]) -> "BoundTemplate | None":
        """Fills in a line's names. Returns None if the template does not hold for them."""
        results: Sequence[tuple[Type, str]]
        if not self.is_simple:
            operands = [pieces[slot] + suffix for slot, suffix in self.operands]
            results = [(type_, pieces[slot] + suffix) for slot, suffix, type_ in self.results]
        elif self.results:
            operands = pieces[3::2]
            results = ((self.results[0][2], pieces[1]),)
        else:
            operands = pieces[1::2]
            results = ()
        if self.needs_distinct_operands and len(set(operands)) < len(operands):
            return None
        return self, operands, results


def stamp(bound: BoundTemplate) -> Operation:
    """Makes a new op, without regions. It shares the template's attributes and Source, and so its verdict."""
    template, operand_names, results = bound
    op = Operation(template.definition, template.attributes, template.source)
    op.operand_names = operand_names
    if template.location:
        op.location = template.location
    if len(results) == 1:
        op.results = (Value(results[0][0], op, results[0][1]),)
    elif results:
        op.results = _values(op, results)
    return op


def _values(op: Operation, results: Sequence[tuple[Type, str]]) -> list[Value]:
    # In `stamp` itself, this comprehension would make `op` a closure variable, which slows every call.
    return [Value(type_, op, name) for type_, name in results]


class HeaderTemplate:
    """The template of a line that ends by opening a region."""

    def __init__(self, draft: Draft, arguments: Sequence[Argument], slots: dict[int, int]) -> None:
        self.definition = draft.definition
        self.default_dialect = draft.default_dialect
        self.arguments = [(slots[each.use.start], each.type, each.location) for each in arguments]
        self.symbol = slots.get(SYMBOL)
        #: Templates for the text after the region's closing brace.
        self.endings: Table = {}

    def bind(self, pieces: list[str]) -> "BoundHeader":
        return BoundHeader(self, pieces)


class BoundHeader:
    """A header template with a line's names filled in."""

    __slots__ = ("arguments", "endings", "header", "pieces")

    def __init__(self, header: HeaderTemplate, pieces: list[str]) -> None:
        self.header = header
        self.pieces = pieces
        self.arguments = [
            Argument(Use(pieces[slot], 0, 0), type_, location) for slot, type_, location in header.arguments
        ]
        self.endings: dict[Key, BoundTemplate | BoundHeader | None] = {}

    def parse(self, parser: "Parser", line: re.Match[str]) -> Operation | None:
        """Parses the op's regions, and stamps the op from the template for the text after the last one.

        Returns None if there is no such template. The parser is then back at the start, and keeps the regions for its
        own attempt.
        """
        start = parser.pos
        draft = parser.draft = Draft(start, self.header.definition, self.header.default_dialect)
        bound: BoundTemplate | BoundHeader | None = self
        while type(bound) is BoundHeader:
            parser.end = line.end(1)
            parser.pos = line.end()
            region = parser.opened_region(bound.arguments)
            following = match_rest(parser.text, parser.end) if region and is_closed_and_filled(region) else None
            if following is None:
                break
            line = following
            key = following.groups()
            bound = bound.endings.get(key) or bound._bind_ending(key)
        if type(bound) is not tuple:
            parser.parsed_ahead = {start + region.offset: region for region in draft.parsed_regions}
            parser.pos = start
            return None
        template = bound[0]
        op = stamp(bound)
        regions = []
        if symbol := self.header.symbol:
            op.attributes = {**op.attributes, "sym_name": StringAttr(self.pieces[symbol][1:], None)}
        for index, terminator in template.regions:
            regions.append(region := Region() if index is None else draft.parsed_regions[index])
            region.parent = op
            if terminator:
                region.ensure_terminator(terminator)
        op.regions = regions
        parser.end = line.end(1) - template.trailing_length
        parser.pos = line.end()
        return op

    def _bind_ending(self, key: Key) -> "BoundTemplate | BoundHeader | None":
        template = self.header.endings.get(key)
        found = self.endings[key] = template.bind(self.pieces) if template else None
        return found


def is_closed_and_filled(region: Region) -> bool:
    """Whether a region is closed and not empty. These are the only things about it that an op's parser can tell."""
    first = region.blocks[0] if region.blocks and region.dedent is None else None
    return first is not None and bool(first.label or (first.ops and first.ops[0].source is not IMPLICIT))

"""A cache of parsed lines. Most ops differ from an earlier one only in their value names, and are not parsed again.

A line's key is its text without the names. It leads to a Template or, if the line ends in `{`, to a HeaderTemplate.
There, the text after the region is a key in turn.
"""

import re
from collections.abc import Hashable
from typing import TYPE_CHECKING

from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Operation, Source, Status
from mlir_lsp.syntax import shortcuts
from mlir_lsp.syntax.cursor import BARE_NAME, SUFFIX
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.located import shared_source
from mlir_lsp.syntax.stamps import (
    SYMBOL,
    BoundHeader,
    BoundTemplate,
    HeaderTemplate,
    Key,
    Table,
    Template,
    is_closed_and_filled,
    match_rest,
    stamp,
)

if TYPE_CHECKING:
    from mlir_lsp.syntax.parser import Parser

_split_names = re.compile(rf"(%{SUFFIX})").split
#: In a function's header, the function's name is split off too.
_split_header = re.compile(rf"(%{SUFFIX}|@{BARE_NAME}(?=\())").split

_MOST_LINES = 4_000


class TemplateCache:
    """The templates for one default dialect, which decides what a bare op name means."""

    def __init__(self) -> None:
        self.table: Table = {}
        #: Templates with names filled in, by the whole line. A line that recurs exactly is not even split.
        self.bound: dict[Key, BoundTemplate | BoundHeader] = {}
        self._recurrence: dict[OpDef, int] = {}
        self._constants: dict[Hashable, Source] = {}

    def parse(self, parser: "Parser", line: re.Match[str], was_bound: bool) -> Operation:
        """Returns the op that starts on this line: stamped if a template fits, else parsed and perhaps learnt.

        `was_bound` says that the line's BoundHeader has been tried already, and had no template for the op's end.
        """
        text = line[1]
        if "constant" in text and (op := shortcuts.constant(parser, line, self._constants)):
            return op
        if text[-1] == ")" and parser.locations and (location := parser.locations.find(text)):
            return self._parse_located(parser, line, location)
        if text[-1] == "{" and "@" in text:
            pieces = _split_header(text)
            # The sigils are part of the key, so that a `%value` is not taken for the `@symbol`.
            key: Key = (line[2], *pieces[::2], None, *[name[0] for name in pieces[1::2]])
        else:
            pieces = _split_names(text)
            key = (line[2], *pieces[::2])
        template = None if was_bound else self.table.get(key)
        if template and (bound := template.bind(pieces)):
            # A line that defines a name with a long number seldom recurs, so it is not cached.
            if text[0] != "%" or not pieces[1][-3:].isdigit():
                if len(self.bound) > _MOST_LINES:
                    self.bound.clear()
                self.bound[line.groups()] = bound
            if not isinstance(bound, BoundHeader):
                template = bound[0]
                parser.end = line.end(1) - template.trailing_length
                parser.pos = line.end()
                return stamp(bound)
            if op := bound.parse(parser, line):
                return op
        op = parser.statement()
        if self._is_worth_learning(key, op) and _can_be_learnt(op, parser):
            _learn(self.table, key, parser, op, line, pieces)
        return op

    def _parse_located(self, parser: "Parser", line: re.Match[str], location: re.Match[str]) -> Operation:
        """Like `parse`, for a line that ends in `loc(...)`. The location is left out of its key."""
        assert parser.locations
        pieces = _split_names(line[1][: location.start()])
        key = (line[2], *pieces[::2], None)
        template = self.table.get(key)
        if isinstance(template, Template) and (bound := template.bind(pieces)):
            op = stamp(bound)
            parser.end = line.end(1)
            parser.pos = line.end()
            parser.locations.give(op, location)
            return op
        op = parser.statement()
        # An op's own syntax may have read the location, as an attribute.
        is_trailing = parser.end == line.end(1) and not op.regions and (op.location or not op.source.is_parsed)
        if is_trailing and self._is_worth_learning(key, op) and _can_be_learnt(op, parser):
            _learn(self.table, key, parser, op, line, pieces)
            if isinstance(learnt := self.table.get(key), Template) and learnt.source is op.source:
                learnt.source = shared_source(op, location)
        return op

    def _is_worth_learning(self, key: Key, op: Operation) -> bool:
        """A line is learnt when it is seen again, or at once if lines of that op have tended to recur."""
        seen = key in self.table
        balance = self._recurrence[op.definition] = self._recurrence.get(op.definition, 0) + (4 if seen else -1)
        if not seen and balance <= 0:
            self.table[key] = None
        return seen or balance > 0


def _can_be_learnt(op: Operation, parser: "Parser") -> bool:
    return op.is_read or (op.source.status is Status.OPAQUE and parser.ended_plainly)


def _learn(table: Table, key: Key, parser: "Parser", op: Operation, line: re.Match[str], pieces: list[str]) -> None:
    """Adds templates for the op that was just parsed, unless it is laid out in an unusual way."""
    draft = parser.draft
    slots = _slots(op, draft, pieces)
    if slots is None or [r for r in op.regions if r.length or r.blocks] != draft.parsed_regions:
        return
    if op.regions and not draft.parsed_regions:
        return
    for region, arguments in zip(draft.parsed_regions, draft.region_arguments, strict=False):
        start = draft.start + region.offset
        entry = region.blocks[0] if is_closed_and_filled(region) else None
        following = match_rest(parser.text, start + region.length)
        if not (op.is_read and entry and following) or start != line.end(1) - 1 or "%" in following[1]:
            return
        if not entry.label and list(entry.argument_types) != [argument.type for argument in arguments]:
            return
        header = table.get(key)
        if not isinstance(header, HeaderTemplate):
            header = table[key] = HeaderTemplate(draft, arguments, slots)
        table = header.endings
        key = following.groups()
        line = following
    if parser.pos == line.end() and line.end(1) >= parser.end and not line[1].endswith("{"):
        table[key] = Template(op, draft, slots, line.end(1) - parser.end)


def _slots(op: Operation, draft: Draft, pieces: list[str]) -> dict[int, int] | None:
    """Maps the offset of each name in the line to its index in `pieces`.

    Returns None unless each name is exactly one result, operand, region argument or symbol.
    """
    if op.source.labels or op.source.reach or len(op.results) != sum([count for _, count in draft.result_names]):
        return None
    operands = pieces[1 + 2 * len(draft.result_names) :: 2]
    if draft.compares_names and len(set(operands)) < len(operands):
        return None
    slots = {}
    at = draft.start
    for index in range(1, len(pieces), 2):
        at += len(pieces[index - 1])
        is_symbol = pieces[index][0] == "@"
        if is_symbol and (SYMBOL in slots or pieces[index][1:] != op.symbol_name):
            return None
        slots[SYMBOL if is_symbol else at] = index
        at += len(pieces[index])
    named = [*(use for use, _ in draft.result_names), *draft.uses]
    named += [argument.use for arguments in draft.region_arguments for argument in arguments]
    return slots if sorted([use.start for use in named]) == [at for at in slots if at != SYMBOL] else None

"""Most ops differ from an earlier one in their values' names alone. Those are stamped out, not parsed.

A line without its names is a key. It leads to a Template or, if it ends in `{`, to an Opening, under which the
text that follows the region is a key in turn.
"""

import re
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from mlir_lsp.ir.attributes import StringAttr
from mlir_lsp.ir.operation import IMPLICIT, Operation, Region, Source, Status, Value
from mlir_lsp.ir.types import Type
from mlir_lsp.schema.definitions import OpDef
from mlir_lsp.syntax import shortcuts
from mlir_lsp.syntax.cursor import BARE_NAME, SUFFIX
from mlir_lsp.syntax.draft import Argument, Draft, Use
from mlir_lsp.syntax.located import shared_source
from mlir_lsp.syntax.recovery import DOTTED_NAME, RESULTS_AND_NAME

if TYPE_CHECKING:
    from mlir_lsp.syntax.parser import Parser

_LINE = (
    r"([^\n]{0,500}+)(?:(?<=\{)\n[ \t\n]*+(?![/\0])|(?<!\{)\n[ \t\n]*+(?://[^\n]*+[ \t\n]*+)*+"
    rf"(?={RESULTS_AND_NAME}|(\}}|{DOTTED_NAME}|return\b)))"
)
#: The rest of a line, then the token after it, which a parser may have looked at: group 2, unless it is a value.
_match_rest = re.compile(_LINE).match
match_line = re.compile(rf'(?=[%"A-Za-z_]){_LINE}').match
_split_names = re.compile(rf"(%{SUFFIX})").split
#: The name of a function that is defined here counts too.
_split_header = re.compile(rf"(%{SUFFIX}|@{BARE_NAME}(?=\())").split

Key = tuple[str | None, ...]
#: None marks a line that was seen but not learnt, as many never recur.
Table: TypeAlias = "dict[Key, Template | Opening | None]"
#: A template with its names put in: itself, the operands' names, and each result's type and name.
Stamp: TypeAlias = "tuple[Template, Sequence[str], Sequence[tuple[Type, str]]]"
_MOST_LINES = 4_000
#: Among slots, which are kept by offset: that of the symbol which the op defines.
_SYMBOL = -1


class Template:
    """A line is split so that text and names alternate. A name's slot is its index there."""

    def __init__(self, op: Operation, draft: Draft, slots: dict[int, int], tail: int) -> None:
        self.definition, self.attributes, self.source = op.definition, op.attributes, op.source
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
            operands, results = pieces[3::2], ((self.results[0][2], pieces[1]),)
        else:
            operands, results = pieces[1::2], ()
        return None if self.distinct and len(set(operands)) < len(operands) else (self, operands, results)


def make_op(stamp: Stamp) -> Operation:
    template, operand_names, results = stamp
    op = Operation(template.definition, template.attributes, template.source)
    op.operand_names = operand_names
    if len(results) == 1:
        op.results = (Value(results[0][0], op, results[0][1]),)
    elif results:
        op.results = [Value(type_, op, name) for type_, name in results]
    return op


class Opening:
    def __init__(self, draft: Draft, arguments: Sequence[Argument], slots: dict[int, int]) -> None:
        self.definition, self.default_dialect = draft.definition, draft.default_dialect
        self.arguments = [(slots[argument.use.start], argument.type) for argument in arguments]
        self.symbol = slots.get(_SYMBOL)
        self.then: Table = {}

    def bind(self, pieces: list[str]) -> "Entrance":
        return Entrance(self, pieces)


class Entrance:
    """An opening with its names put in."""

    __slots__ = ("arguments", "opening", "pieces", "then")

    def __init__(self, opening: Opening, pieces: list[str]) -> None:
        self.opening, self.pieces = opening, pieces
        self.arguments = [Argument(Use(pieces[slot], 0, 0), type_) for slot, type_ in opening.arguments]
        self.then: dict[Key, Stamp | Entrance | None] = {}

    def enter(self, parser: "Parser", line: re.Match[str]) -> Operation | None:
        """On None the parser is where it was, and keeps the regions that were parsed for its own attempt."""
        start = parser.pos
        draft = parser.draft = Draft(start, self.opening.definition, self.opening.default_dialect)
        step: Stamp | Entrance | None = self
        while type(step) is Entrance:
            parser.end, parser.pos = line.end(1), line.end()
            region = parser.opened_region(step.arguments)
            following = _match_rest(parser.text, parser.end) if region and _is_ordinary(region) else None
            if following is None:
                break
            line, key = following, following.groups()
            step = step.then.get(key) or step._bind_next(key)
        if type(step) is not tuple:
            parser.parsed_ahead = {start + region.offset: region for region in draft.parsed_regions}
            parser.pos = start
            return None
        op, regions = make_op(step), []
        if symbol := self.opening.symbol:
            op.attributes = {**op.attributes, "sym_name": StringAttr(self.pieces[symbol][1:], None)}
        for index, terminator in step[0].regions:
            regions.append(region := Region() if index is None else draft.parsed_regions[index])
            region.parent = op
            if terminator:
                region.ensure_terminator(terminator)
        op.regions, parser.end, parser.pos = regions, line.end(1) - step[0].tail, line.end()
        return op

    def _bind_next(self, key: Key) -> "Stamp | Entrance | None":
        template = self.opening.then.get(key)
        found = self.then[key] = template.bind(self.pieces) if template else None
        return found


class Templates:
    """Those of one default dialect."""

    def __init__(self) -> None:
        self.table: Table = {}
        #: By a line's groups, names and all.
        self.ready: dict[Key, Stamp | Entrance] = {}
        self._recurrence: dict[OpDef, int] = {}
        self._constants: dict[Hashable, Source] = {}

    def parse(self, parser: "Parser", line: re.Match[str], is_ready: bool) -> Operation:
        """For a line that is not ready, or did not go on as its Entrance knows."""
        text = line[1]
        if "constant" in text and (op := shortcuts.constant(parser, line, self._constants)):
            return op
        if text[-1] == ")" and parser.located and (location := parser.located.find(text)):
            return self._parse_located(parser, line, location)
        if text[-1] == "{" and "@" in text:
            pieces = _split_header(text)
            # A value must not pass for the symbol.
            key: Key = (line[2], *pieces[::2], None, *[name[0] for name in pieces[1::2]])
        else:
            pieces = _split_names(text)
            key = (line[2], *pieces[::2])
        template = None if is_ready else self.table.get(key)
        if template and (bound := template.bind(pieces)):
            # A name with a long number is seldom defined twice.
            if text[0] != "%" or not pieces[1][-3:].isdigit():
                if len(self.ready) > _MOST_LINES:
                    self.ready.clear()
                self.ready[line.groups()] = bound
            if not isinstance(bound, Entrance):
                parser.end, parser.pos = line.end(1) - bound[0].tail, line.end()
                return make_op(bound)
            if op := bound.enter(parser, line):
                return op
        op = parser.statement()
        if self._is_worth_learning(key, op, parser):
            _learn(self.table, key, parser, op, line, pieces)
        return op

    def _parse_located(self, parser: "Parser", line: re.Match[str], location: re.Match[str]) -> Operation:
        assert parser.located
        pieces = _split_names(line[1][: location.start()])
        key = (line[2], *pieces[::2], None)
        template = self.table.get(key)
        if isinstance(template, Template) and (stamp := template.bind(pieces)):
            op, parser.end, parser.pos = make_op(stamp), line.end(1), line.end()
            parser.located.trust(op, location)
            return op
        op = parser.statement()
        # An op's own syntax may have read the location, as an attribute.
        is_trailing = parser.end == line.end(1) and not op.regions and (op.source.location or not op.source.is_parsed)
        if is_trailing and self._is_worth_learning(key, op, parser):
            _learn(self.table, key, parser, op, line, pieces)
            if isinstance(learnt := self.table.get(key), Template) and learnt.source is op.source:
                learnt.source = shared_source(op.source, location)
        return op

    def _is_worth_learning(self, key: Key, op: Operation, parser: "Parser") -> bool:
        """On second sight, or at once if that op's lines have tended to recur."""
        seen = key in self.table
        balance = self._recurrence[op.definition] = self._recurrence.get(op.definition, 0) + (4 if seen else -1)
        if not seen and balance <= 0:
            self.table[key] = None
            return False
        return op.is_read or (op.source.status is Status.OPAQUE and parser.ended_plainly)


def _is_ordinary(region: Region) -> bool:
    """Closed, and not empty: the two things about a region that an op's parser can tell."""
    first = region.blocks[0] if region.blocks and region.dedent is None else None
    return first is not None and bool(first.label or (first.ops and first.ops[0].source is not IMPLICIT))


def _learn(table: Table, key: Key, parser: "Parser", op: Operation, line: re.Match[str], pieces: list[str]) -> None:
    """From the op that was just parsed, unless its shape is anything out of the ordinary."""
    draft = parser.draft
    slots = _slots(op, draft, pieces)
    if slots is None or [r for r in op.regions if r.length or r.blocks] != draft.parsed_regions:
        return
    if op.regions and not draft.parsed_regions:
        return
    for region, arguments in zip(draft.parsed_regions, draft.region_arguments, strict=False):
        start, entry = draft.start + region.offset, region.blocks[0] if _is_ordinary(region) else None
        following = _match_rest(parser.text, start + region.length)
        if not (op.is_read and entry and following) or start != line.end(1) - 1 or "%" in following[1]:
            return
        if not entry.label and list(entry.argument_types) != [argument.type for argument in arguments]:
            return
        opening = table.get(key)
        if not isinstance(opening, Opening):
            opening = table[key] = Opening(draft, arguments, slots)
        table, key, line = opening.then, following.groups(), following
    if parser.pos == line.end() and line.end(1) >= parser.end and not line[1].endswith("{"):
        table[key] = Template(op, draft, slots, line.end(1) - parser.end)


def _slots(op: Operation, draft: Draft, pieces: list[str]) -> dict[int, int] | None:
    """By offset. None unless each name in the line is just one result, operand, region argument or symbol."""
    if op.source.labels or op.source.reach or len(op.results) != sum([count for _, count in draft.result_names]):
        return None
    operands = pieces[1 + 2 * len(draft.result_names) :: 2]
    if draft.compares_names and len(set(operands)) < len(operands):
        return None
    slots, at = {}, draft.start
    for index in range(1, len(pieces), 2):
        at += len(pieces[index - 1])
        is_symbol = pieces[index][0] == "@"
        if is_symbol and (_SYMBOL in slots or pieces[index][1:] != op.symbol_name):
            return None
        slots[_SYMBOL if is_symbol else at] = index
        at += len(pieces[index])
    named = [*(use for use, _ in draft.result_names), *draft.uses]
    named += [argument.use for arguments in draft.region_arguments for argument in arguments]
    return slots if sorted([use.start for use in named]) == [at for at in slots if at != _SYMBOL] else None

"""Error recovery. It skims an op that is broken or in an unknown syntax, and keeps the op's uses and regions."""

import re
from typing import TYPE_CHECKING

from mlir_lsp.ir.operation import Operation, Region, Source, Status, Value
from mlir_lsp.ir.types import UNKNOWN
from mlir_lsp.syntax.braces import STRING, Repair
from mlir_lsp.syntax.cursor import BARE_NAME, SUFFIX, TRIVIA
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.old_names import is_old
from mlir_lsp.syntax.op_parser import value_name

if TYPE_CHECKING:
    from mlir_lsp.syntax.parser import Parser

_RESULT = rf"%{SUFFIX}[ \t]*(?::[ \t]*[0-9]+[ \t]*)?"
#: `%a, %b:2 = name`, on one line. In a list such as `%a = %b`, no name follows.
RESULTS_AND_NAME = rf'{_RESULT}(?:=|(?:,[ \t]*{_RESULT})+=)[ \t]*[A-Za-z_"]'
DOTTED_NAME = r"[A-Za-z_][A-Za-z0-9_$]*\.[A-Za-z0-9_$.]+"

_piece = re.compile(
    rf"(?P<value>%{SUFFIX})(?P<number>#[0-9]+)?|(?P<label>\^{SUFFIX})|@(?P<symbol>{BARE_NAME}|{STRING})"
    rf"|(?P<open>[(\[])|(?P<close>[)\]])|(?P<brace>[{{}}])|(?P<line>\n|//)|{STRING}"
).search
_trivia = re.compile(TRIVIA).match
_results_and_name = re.compile(RESULTS_AND_NAME).match
_likely_statement = re.compile(
    rf'{DOTTED_NAME}(?![A-Za-z0-9_$.]|[ \t]*=)|"[\w$.]+"[ \t]*\((?!")|(?:{_RESULT},[ \t]*)*{_RESULT}=[ \t]*(?![ \t%])'
).match
_block_label = re.compile(rf"\^{SUFFIX}[ \t]*(?::|\([^\n{{}}]*?\)[ \t]*:|\([^\n)]*,[ \t]*\n|\([ \t]*\n)").match
_directive = re.compile(rf"[#!]{SUFFIX}[ \t]*=|\{{-#").match
_word = re.compile(BARE_NAME).match
_region_start = re.compile(
    rf"\{{{TRIVIA}(?:\^|{RESULTS_AND_NAME}|(?:{_RESULT}[,=][ \t]*)+\n|{STRING}{TRIVIA}\("
    rf"|{BARE_NAME}(?![A-Za-z0-9_$.]){TRIVIA}[^=,}}:]"
    rf"|(?:return|{DOTTED_NAME})[ \t]*\n)"
).match
_brace = re.compile(rf"[{{}}]|{STRING}|//[^\n]*").search
_CONTINUES = frozenset(",:=(<[")


def looks_like_region(text: str, brace: int) -> bool:
    """Whether a `{` opens a region rather than a dictionary. Only the next two tokens decide."""
    return bool(_region_start(text, brace))


def indentation(text: str, pos: int) -> int:
    """Returns the column of a token that is first on its line, or -1 for any other token."""
    start = pos
    while start and text[start - 1] in " \t":
        start -= 1
    return pos - start if not start or text[start - 1] == "\n" else -1


class Skimmer:
    """Skims the parser's current op, from its name up to a line that looks like the start of something else."""

    def __init__(self, parser: "Parser") -> None:
        self.parser = parser
        self.draft = parser.draft
        self.text = parser.text
        self.indent = max(0, indentation(parser.text, self.draft.start))
        self.uses: list[Use] = []
        self.labels: list[Use] = []
        self.regions: list[Region] = []
        self.symbol: str | None = None
        #: How many `(` and `[` are open, and how many `{` of dictionaries.
        self.brackets = self.braces = 0
        #: Whether the op would end here, whatever the indentation.
        self.ends_plainly = True
        self.is_broken = False

    def skim(self, status: Status) -> Operation:
        self.is_broken = status is Status.BROKEN
        self.parser.seek(self._find_end())
        draft = self.draft
        draft.uses = self.uses
        draft.successors = self.labels
        source = Source(status, [UNKNOWN] * len(self.uses))
        source.is_parsed = False
        source.labels = [label.name for label in self.labels]
        source.symbol = self.symbol
        op = Operation(draft.definition, {}, source)
        op.operand_names = [use.name for use in self.uses]
        if self.regions:
            op.regions = self.regions
            source.loose = {name: Value(UNKNOWN, op, name) for name in op.operand_names}
        return op

    def _find_end(self) -> int:
        text = self.text
        end = pos = self.draft.name_end
        while True:
            piece = _piece(text, pos)
            stop = piece.start() if piece else len(text)
            if skipped := len(text[pos:stop].rstrip(" \t")):
                end = pos + skipped
            if not piece:
                return end
            kind = piece.lastgroup
            pos = piece.end()
            if kind == "line":
                pos = _trivia(text, stop).end()  # type: ignore[union-attr]
                if self._starts_something_else(pos, end):
                    return end
                continue
            if kind == "brace":
                after = self._brace(stop)
                if after is None:
                    return end
                pos = after
            else:
                self._note(piece)
            end = pos

    def _note(self, piece: re.Match[str]) -> None:
        if piece["value"]:
            self.uses.append(Use(value_name(piece["value"], piece["number"]), *piece.span()))
        elif piece["label"]:
            self.labels.append(Use(piece["label"], *piece.span()))
        elif piece["symbol"]:
            self.symbol = self.symbol or piece["symbol"].strip('"')
        elif piece["open"]:
            self.brackets += 1
        elif piece["close"]:
            self.brackets = max(0, self.brackets - 1)

    def _brace(self, at: int) -> int | None:
        """Steps over a brace or a region, and returns the next offset. None at the end of the enclosing region."""
        parser = self.parser
        text = self.text
        self.ends_plainly &= parser.repair == Repair()
        if text[at] == "}":
            if at in parser.repair.strays:
                return at + 1
            self.braces -= 1
            return at + 1 if self.braces >= 0 else None
        region = next((r for r in self.draft.parsed_regions if self.draft.start + r.offset == at), None)
        if region is None and not self.braces and looks_like_region(text, at):
            if parser.is_too_deep:
                return self._after_group(at)
            parser.seek(at)
            region = parser.region()
        if region is None:
            self.braces += at not in parser.repair.unclosed
            return at + 1
        self.regions.append(region)
        return at + region.length

    def _after_group(self, at: int) -> int:
        depth = 0
        while found := _brace(self.text, at):
            at = found.end()
            depth += {"{": 1, "}": -1}.get(self.text[found.start()], 0)
            if not depth:
                return at
        return len(self.text)

    def _starts_something_else(self, pos: int, end: int) -> bool:
        text = self.text
        if pos >= len(text):
            return True
        if text[pos] == "}":
            return not self.braces or pos in self.parser.repair.strays
        if self.braces:
            return False
        unfinished = self.brackets or text[end - 1] in _CONTINUES or text.endswith("->", 0, end)
        if unfinished:
            self.ends_plainly = False
            if indentation(text, pos) > self.indent:
                return not self.brackets and bool(_results_and_name(text, pos))
        if _likely_statement(text, pos) or _block_label(text, pos) or _directive(text, pos):
            return True
        word = _word(text, pos)
        # Code for an older MLIR is a run of broken ops, many of them without a dialect.
        return word is not None and (self.parser.is_bare_op_name(word[0]) or (self.is_broken and is_old(word[0])))

"""Comments, `#ifdef` regions and includes: which text of which files gets parsed."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from mlir_lsp.tablegen.nodes import Statement
from mlir_lsp.tablegen.parser import parse
from mlir_lsp.tablegen.records import ExhaustedError, MalformedError, MissingFileError, Place, TableGenError

_MAX_INCLUDE_DEPTH = 100
#: A file counts each time it is included. MLIR's largest dialect has under a thousand.
_MAX_DIRECTIVES = 10_000
_STRING_OR_CODE = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"|\[\{[\s\S]*?(?:\}\]|\Z)'
_COMMENT = re.compile(rf"{_STRING_OR_CODE}|//.*|/\*")
_COMMENT_BRACKET = re.compile(r"/\*|\*/")
_DIRECTIVE = re.compile(
    r"^[ \t]*#(?P<word>ifdef|ifndef|define|else|endif)(?!\S)(?P<macro>.*)"
    rf'|\binclude\s*"(?P<file>[^"\n]*)"|{_STRING_OR_CODE}',
    re.MULTILINE,
)

Region = tuple[int, int]


@dataclass(frozen=True, slots=True)
class _Directive:
    word: str
    argument: str
    start: int
    end: int
    place: Place


@dataclass(slots=True)
class Unit:
    """One inclusion of a file: its statements, and what each of its `include`s brought in."""

    statements: list[Statement] = field(default_factory=list)
    includes: dict[Place, "Unit"] = field(default_factory=dict)


def _blank(text: str, regions: list[Region] | tuple[Region, ...]) -> str:
    """Replace the ordered regions by white space, leaving all else at its line and column."""
    parts = []
    position = 0
    for start, end in regions:
        last_line = max(start, text.rfind("\n", start, end) + 1)
        parts += [text[position:start], "\n" * text.count("\n", start, end), " " * (end - last_line)]
        position = end
    return "".join(parts) + text[position:]


class SourceFile:
    """A file's text, scanned once, and parsed once for each way that its conditions turn out."""

    def __init__(self, path: str, text: str) -> None:
        self._path = path
        self.errors: list[TableGenError] = []
        self._text = _blank(text, self._comments(text))
        self.directives = self._directives()
        self._parsed: dict[tuple[Region, ...], tuple[list[Statement], list[TableGenError]]] = {}

    def _comments(self, text: str) -> list[Region]:
        comments = []
        position = 0
        while match := _COMMENT.search(text, position):
            start, position = match.span()
            if match[0] == "/*":
                position = self._end_of_nested_comment(text, start)
            if text[start] == "/":
                comments.append((start, position))
        return comments

    def _end_of_nested_comment(self, text: str, start: int) -> int:
        depth = 0
        for bracket in _COMMENT_BRACKET.finditer(text, start):
            depth += 1 if bracket[0] == "/*" else -1
            if depth == 0:
                return bracket.end()
        place = Place(self._path, text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start))
        self.errors.append(TableGenError("this comment is not closed", place))
        return len(text)

    def _directives(self) -> list[_Directive]:
        text = self._text
        directives = []
        line, counted = 1, 0
        for match in _DIRECTIVE.finditer(text):
            if match.lastgroup:
                start, end = match.span()
                line, counted = line + text.count("\n", counted, start), start
                place = Place(self._path, line, start - text.rfind("\n", 0, start))
                argument = match["macro"].strip() if match["word"] else match["file"]
                directives.append(_Directive(match["word"] or "include", argument, start, end, place))
        return directives

    def __len__(self) -> int:
        return len(self._text)

    def parse_without(self, hidden: tuple[Region, ...]) -> tuple[list[Statement], list[TableGenError]]:
        if hidden not in self._parsed:
            self._parsed[hidden] = parse(_blank(self._text, hidden), self._path)
        return self._parsed[hidden]


@dataclass
class Preprocessor:
    """Follows the includes of one main file. Macros depend on no record, so this runs before any evaluation."""

    load: Callable[[Path], SourceFile]
    find: Callable[[str, Path], Path | None]
    report: Callable[[TableGenError], None]
    files: dict[Path, SourceFile] = field(default_factory=dict)
    _macros: set[str] = field(default_factory=set)
    _directives_followed: int = 0
    #: The files being included, each with the number of macros defined when it was entered.
    _open: list[tuple[Path, int]] = field(default_factory=list)

    def unit(self, path: Path, place: Place) -> Unit:
        entry = path, len(self._macros)
        if entry in self._open or len(self._open) >= _MAX_INCLUDE_DEPTH:
            self.report(MalformedError(f"'{path.name}' is included without end; it needs an #ifndef guard", place))
            return Unit()
        if path not in self.files:
            try:
                self.files[path] = self.load(path)
            except OSError as error:
                self.report(TableGenError(f"cannot read '{path}': {error.strerror}", place))
                return Unit()
        source = self.files[path]
        self._directives_followed += len(source.directives)
        if self._directives_followed > _MAX_DIRECTIVES:
            message = f"this takes more than {_MAX_DIRECTIVES:,} directives; a file may lack its #ifndef guard"
            raise ExhaustedError(message, place)
        unit = Unit()
        self._open.append(entry)
        hidden = self._follow_directives(source, path, unit)
        self._open.pop()
        unit.statements, errors = source.parse_without(hidden)
        for problem in source.errors + errors:
            self.report(MalformedError(problem.message, problem.place))
        return unit

    def _follow_directives(self, source: SourceFile, path: Path, unit: Unit) -> tuple[Region, ...]:
        """Define macros and read includes; give the regions that the parser must not see."""
        hidden: list[Region] = []
        opened: list[_Directive] = []
        holds: list[bool] = []
        position = 0
        for directive in source.directives:
            word, enabled = directive.word, all(holds)
            if word == "include":
                if enabled:
                    unit.includes[directive.place] = self._include(directive, path)
                continue
            hidden.append((directive.start if enabled else position, directive.end))
            position = directive.end
            if word in ("else", "endif"):
                if not opened or opened[-1].word == word:
                    self.report(MalformedError(f"#{word} has no #ifdef or #ifndef to match", directive.place))
                elif word == "else":
                    opened[-1], holds[-1] = directive, not holds[-1]
                else:
                    del opened[-1], holds[-1]
                continue
            if not directive.argument.isidentifier():
                self.report(TableGenError(f"#{word} takes one macro name", directive.place))
            if word != "define":
                opened.append(directive)
                holds.append((directive.argument in self._macros) == (word == "ifdef"))
            elif enabled:
                self._macros.add(directive.argument)
        if opened:
            self.report(MalformedError(f"this #{opened[-1].word} has no #endif", opened[-1].place))
        if not all(holds):
            hidden.append((position, len(source)))
        return tuple(hidden)

    def _include(self, directive: _Directive, includer: Path) -> Unit:
        path = self.find(directive.argument, includer)
        if path is None:
            self.report(MissingFileError(directive.argument, directive.place))
            return Unit()
        return self.unit(path, directive.place)

"""Splits a file into parts as its RUN lines ask, at the places where `--split-input-file` does."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from mlir_lsp.source.buffer import TextBuffer

MARKER = "// -----"
#: Only lines with one of these words affect how a file is split.
DIRECTIVES = ("RUN:", "DEFINE:")

_directive = re.compile(r"(?:RUN|DEFINE):(.*)").search
#: Matches the flag and its value, which is one shell word.
_split_flag = re.compile(r"""(?<![\w-])--?split-input-file(?![\w-])(?:=((?:"[^"]*"|'[^']*'|[^\s"'|;&])*))?""")
_commands = re.compile(r"""(?:"[^"]*"|'[^']*'|[^|;&\n])+""").findall
_runs_opt_tool = re.compile(r"\s*(?:not\s+)?(?:[\w./-]*[-/])?opt(?:-\d+)?\s").match
_runs_split_file = re.compile(r"\s*split-file\s").match
_names_this_file = re.compile(r"%s(?![\w./])").search
_at_sections = re.compile(r"^(?=//--- \S)", re.MULTILINE).split
_is_other_file = re.compile(r"//--- (?!\S+\.mlir[ \t]*$)", re.MULTILINE).match
_blanks = re.compile(r"[ \t]*")


class Piece(NamedTuple):
    """The text of one part."""

    text: str
    #: False for a test's file in another language, and for a marker that is not a comment.
    is_mlir: bool = True


class Splitting(NamedTuple):
    """How one file is split. Joining its pieces gives its text."""

    #: Empty if the file is not split.
    marker: str = MARKER
    #: No RUN line asks for splitting, so the file may be one module. A marker with text after it is then a comment.
    is_guess: bool = False
    #: The test runs `split-file`: it is several files, each under a `//--- NAME` line.
    has_sections: bool = False

    def pieces(self, text: str) -> list[Piece]:
        found = []
        for section in _at_sections(text) if self.has_sections else [text]:
            if self.has_sections and _is_other_file(section):
                found.append(Piece(section, is_mlir=False))
                continue
            cuts = [*{0: True, **dict(self._cuts(section))}.items(), (len(section), True)]
            found += (Piece(section[start:end], is_mlir) for (start, is_mlir), (end, _) in pairwise(cuts))
        return [piece for piece in found if piece.text] or [Piece("")]

    def _cuts(self, text: str) -> Iterator[tuple[int, bool]]:
        """Yields where each piece starts, and whether it is MLIR.

        MLIR cuts at a marker anywhere on a line, unless a `0` follows it, and reads on right after it.
        """
        for found in re.finditer(f"{re.escape(self.marker)}(?!0)", text) if self.marker else ():
            start, end = found.span()
            rest = _blanks.match(text, end).end()  # type: ignore[union-attr]
            if not self.marker.startswith("//"):
                yield start, False
                yield end, True
            elif rest == len(text) or text.startswith(("\n", "//"), rest):
                yield _before_indentation(text, start), True
            elif not self.is_guess:
                # The marker stays behind, or it would turn the rest of its line into a comment.
                yield rest, True


WHOLE = Splitting("")
GUESS = Splitting(is_guess=True)


def _before_indentation(text: str, offset: int) -> int:
    """The start of the line, if only blanks lie between it and the offset."""
    start = offset
    while start and text[start - 1] in " \t":
        start -= 1
    return start if not start or text[start - 1] == "\n" else offset


def split_parts(text: str) -> list[str]:
    """Splits at each `// -----` that has no text after it, whatever the RUN lines say."""
    return [piece.text for piece in GUESS.pieces(text)]


def lit_commands(buffer: TextBuffer) -> list[str]:
    """The commands of the RUN and DEFINE lines, one for each stage of a pipe."""
    starts = sorted({buffer.line_start(at) for word in DIRECTIVES for at in buffer.find_all(word)})
    directives = filter(None, (_directive(buffer.slice(start, buffer.line_end(start))) for start in starts))
    script = "\n".join(directive[1].strip() for directive in directives).replace("\\\n", " ")
    return [command for line in script.split("\n") for command in _commands(line)]


def splitting_of(buffer: TextBuffer) -> Splitting:
    """Returns the splitting that the RUN lines ask for. If they are unclear or absent, it is a guess."""
    commands = lit_commands(buffer)
    has_sections = any(map(_runs_split_file, commands))
    flags = [flag for flag in map(_split_flag.search, commands) if flag]
    if asked := [flag for flag in flags if _names_this_file(flag.string)]:
        return Splitting(_marker_in(asked[0]), False, has_sections)
    if flags:
        return Splitting(_marker_in(flags[0]), True, has_sections)
    # A substitution such as `%flags` may stand for the flag.
    readers = [command for command in commands if _runs_opt_tool(command) and _names_this_file(command)]
    is_whole = any(not re.search(r"(?<!\S)%(?![sSt]\b)", command) for command in readers)
    return (WHOLE if is_whole else GUESS)._replace(has_sections=has_sections)


def _marker_in(flag: re.Match[str]) -> str:
    if flag[1]:
        import shlex

        with suppress(ValueError):
            return "".join(shlex.split(flag[1])) or MARKER
    return MARKER

"""Splits a file into parts as its RUN lines ask, at the places where `--split-input-file` does."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mlir_lsp.document.run_lines import THIS_FILE, Command, lit_commands, split_flag
from mlir_lsp.source.buffer import TextBuffer
from mlir_lsp.syntax.recovery import indentation

MARKER = "// -----"

_is_opt_tool = re.compile(r"(?:[\w./-]*[-_/])?opt(?:-\d+|\.exe)?").fullmatch
#: Matches a lit substitution other than a path. One such as `%flags` may stand for any flag.
_may_be_flag = re.compile(r"%(?![sSt]\b)").match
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
                yield start - max(0, indentation(text, start)), True
            elif not self.is_guess:
                # The marker stays behind, or it would turn the rest of its line into a comment.
                yield rest, True


WHOLE = Splitting("")
GUESS = Splitting(is_guess=True)


def split_parts(text: str) -> list[str]:
    """Splits at each `// -----` that has no text after it, whatever the RUN lines say."""
    return [piece.text for piece in GUESS.pieces(text)]


def splitting_of(buffer: TextBuffer) -> Splitting:
    """Returns the splitting that the RUN lines ask for. If they are unclear or absent, it is a guess."""
    commands = lit_commands(buffer)
    has_sections = any(command.program == "split-file" for command in commands)
    readers = [command for command in commands if THIS_FILE in command.inputs]
    if marker := _marker_in(readers):
        return Splitting(marker, False, has_sections)
    if marker := _marker_in(commands):
        return Splitting(marker, True, has_sections)
    is_whole = any(_is_opt_tool(reader.program) and not any(map(_may_be_flag, reader.inputs)) for reader in readers)
    return (WHOLE if is_whole else GUESS)._replace(has_sections=has_sections)


def _marker_in(commands: list[Command]) -> str | None:
    """Returns the marker of the commands' first `--split-input-file`, if they have one."""
    flags = (split_flag(flag) for command in commands for flag in command.flags)
    return next((value or MARKER for name, value in flags if name == "split-input-file"), None)

"""Writes a command for a POSIX shell that puts some text through an opt tool."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

LENIENT = "--allow-unregistered-dialect"
#: The most characters of input to quote. A longer command is of no use in a terminal.
_LONGEST_QUOTED = 100_000
_NO_INPUT = "its input, which is too long to quote (save it as a file of its own, or give it on stdin)"


class Command(NamedTuple):
    #: The command, on one line.
    text: str
    #: What it does not do. Each entry completes "It leaves out ...".
    omitted: list[str]


class Input(NamedTuple):
    text: str
    #: The file that the text came from. It may hold more, or something else by now.
    path: str | None


def piped(given: Input, runs: Sequence[Sequence[str]]) -> Command:
    """Returns the command that pipes the input through each run, which is a program and its flags.

    The first reads the file if that is the text, some lines of the file if those are, and otherwise the text, quoted.
    """
    saved = _saved(given.path)
    wanted = given.text.encode(errors="surrogateescape").strip()
    path = f"./{given.path}" if given.path and given.path.startswith("-") else given.path or ""
    commands = [list(run) for run in runs]
    omitted = []
    if wanted and saved.strip() == wanted:
        commands[0].insert(1, path)
    elif lines := _lines_holding(wanted, saved):
        commands.insert(0, ["sed", "-n", "{},{}p".format(*lines), path])
    elif len(quoted := "\n".join(filter(None, map(str.strip, given.text.split("\n"))))) <= _LONGEST_QUOTED:
        commands.insert(0, ["printf", r"%s\n", *quoted.split("\n")])
    else:
        omitted.append(_NO_INPUT)
    return Command(" | ".join(" ".join(map(_quoted, words)) for words in commands), omitted)


def _quoted(word: str) -> str:
    """Quotes a word for the shell. Of a flag it quotes only the value, as people write it."""
    flag, sign, value = word.partition("=")
    return shlex.quote(flag) + sign + shlex.quote(value) if word.startswith("--") and value else shlex.quote(word)


def _saved(path: str | None) -> bytes:
    with suppress(OSError):
        # A pipe has been read already.
        if path and Path(path).is_file() and not path.startswith("/dev/"):
            return Path(path).read_bytes()
    return b""


def _lines_holding(wanted: bytes, saved: bytes) -> tuple[int, int] | None:
    """Returns the first and last line of the text in the file, counting from 1, if they hold no other code."""
    if not wanted or (start := saved.find(wanted)) < 0:
        return None
    before = saved[saved.rfind(b"\n", 0, start) + 1 : start].strip()
    after = saved[start + len(wanted) :].partition(b"\n")[0].strip()
    # A part may start within a comment, right after its marker.
    starts_well = not before or (before.startswith(b"//") and wanted.startswith(b"//"))
    if not starts_well or (after and not after.startswith(b"//")):
        return None
    first = saved.count(b"\n", 0, start) + 1
    return first, first + wanted.count(b"\n")

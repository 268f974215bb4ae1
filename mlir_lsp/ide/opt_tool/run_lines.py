"""The passes that `// RUN:` lines name. A line is only read: nothing on it is ever started."""

import re
import shlex
from collections.abc import Container, Iterator
from itertools import takewhile
from typing import NamedTuple

from mlir_lsp.ide.opt_tool.passes import PIPELINE, pass_flag, split_flag
from mlir_lsp.ide.opt_tool.process import ToolError
from mlir_lsp.source.buffer import TextBuffer

_command = re.compile(r"[ \t]*//[ \t]*RUN:(.*)").match
_is_opt_tool = re.compile(r"(?:^|[-_/%{])opt(?:-\d+|\.exe|\})?$").search
_is_surely_no_pass = re.compile(r"split-input-file|verify-|allow-unregistered|mlir-|load-|emit-bytecode|o$|$").match


class RunLine(NamedTuple):
    line: int
    #: The arguments of each opt tool at the head of the line's pipe.
    stages: list[list[str]]

    @property
    def likely_passes(self) -> list[str]:
        """Without asking the tool."""
        flags = (word for stage in self.stages for word in stage if word.startswith("-"))
        return [flag for flag in flags if not _is_surely_no_pass(split_flag(flag)[0])]

    def flags(self, passes: Container[str]) -> tuple[list[list[str]], list[str]]:
        """Those for each run of the tool, and those that are left out."""
        runs, omitted = list[list[str]](), []
        for stage in self.stages:
            runs.append([])
            for word in (word for word in stage if word.startswith("-") and word != "-"):
                name = split_flag(word)[0]
                if name == PIPELINE or name in passes:
                    runs[-1].append(pass_flag(word, passes))
                else:
                    omitted.append(word)
        if not any(runs):
            raise ToolError(f"this RUN line names no pass that the tool has: {' '.join(omitted)}")
        return [run for run in runs if run], omitted


def run_lines(buffer: TextBuffer) -> Iterator[RunLine]:
    first, command = None, ""
    for start in sorted({buffer.line_start(at) for at in buffer.find_all("RUN:")}):
        if found := _command(buffer.slice(start, buffer.line_end(start))):
            first = buffer.position(start)[0] if first is None else first
            command += found[1].rstrip()
            if command.endswith("\\"):
                command = command[:-1]
            else:
                yield RunLine(first, _stages(command))
                first, command = None, ""


def _stages(command: str) -> list[list[str]]:
    lexer = shlex.shlex(command, posix=True, punctuation_chars="|&;")
    lexer.whitespace_split, lexer.commenters = True, ""
    commands: list[list[str]] = [[]]
    try:
        for word in takewhile(lambda word: word not in ("&&", "||", ";"), lexer):
            last = commands[-1]
            if word == "|":
                commands.append([])
            elif last and last[-1] in (f"-{PIPELINE}", f"--{PIPELINE}"):
                last[-1] += f"={word}"
            elif last or word not in ("not", "--crash"):
                last.append(word)
    except ValueError:
        return []
    # The first may have any name. A later one that is no opt tool, such as FileCheck, ends the pipeline.
    head, *rest = commands[1:] if commands[0][:1] == ["cat"] and commands[1:] else commands
    return [words[1:] for words in [head, *takewhile(lambda words: words and _is_opt_tool(words[0]), rest)]]

"""The commands of a lit test's `RUN:` lines. A line is only read: nothing on it is ever started."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from mlir_lsp.source.buffer import TextBuffer

THIS_FILE = "%s"
PIPELINE = "pass-pipeline"
#: Only lines with one of these words are read.
DIRECTIVES = ("RUN:", "DEFINE:")
#: A limit is needed because each DEFINE line can double a command's length.
_LONGEST_COMMAND = 20_000
#: Every document's RUN lines are read, so the work is limited. No real test comes near this many characters.
_LONGEST_SCRIPT = 200_000
_directive = re.compile(r"(RUN|DEFINE):(.*)").search
_flag = re.compile(r"-{0,2}(\w[\w.-]*)(?:=(.*))?", re.DOTALL).fullmatch
_definition = re.compile(r"\s*(%\{[\w:-]+\})\s*=\s*(.*)").match
_conditionals = re.compile(r"%if [^%]*%\{((?:(?!%\}).)*)%\}(?:\s*%else\s*%\{(?:(?!%\}).)*%\})?")
_is_opt_tool = re.compile(r"(?:^|[-_/%{])opt(?:-\d+|\.exe|\})?$").search
_is_surely_no_pass = re.compile(
    r"split-input-file|verify-|allow-unregistered|mlir-|load-|emit-bytecode|no-implicit-module|irdl-file|debug(-only)?$|$"
).match


class Command(NamedTuple):
    """One program of a RUN line, with its arguments."""

    program: str
    flags: list[str]
    #: The files that the command reads, and the one that its output goes to.
    inputs: list[str]
    output: str | None


class RunLine(NamedTuple):
    """A RUN line, with the lines that continue it."""

    line: int
    #: The flags of each opt tool that this file's text goes through, up to the first program of another kind.
    stages: list[list[str]]
    commands: list[Command]

    @property
    def likely_passes(self) -> list[str]:
        """The flags that may be passes, judged without asking the tool."""
        return [flag for stage in self.stages for flag in stage if not _is_surely_no_pass(split_flag(flag)[0])]


def split_flag(word: str) -> tuple[str, str | None]:
    """Returns a flag's name and value. The name is empty if the word is not a flag."""
    found = _flag(word)
    return (found[1], found[2]) if found else ("", None)


def lit_commands(buffer: TextBuffer) -> list[Command]:
    return [command for line in run_lines(buffer) for command in line.commands]


def flag_names(buffer: TextBuffer) -> set[str]:
    """Returns the name of each flag that a RUN line gives to any program."""
    return {split_flag(flag)[0] for command in lit_commands(buffer) for flag in command.flags}


def run_lines(buffer: TextBuffer, tool_name: str = "") -> Iterator[RunLine]:
    """Yields the file's RUN lines. A program counts as an opt tool if it is named like one, or is `tool_name`."""

    def is_opt_tool(command: Command) -> bool:
        return bool(_is_opt_tool(command.program)) or command.program.rpartition("/")[2] == tool_name != ""

    # For each file that a RUN line has written, the stages that lead to it from this file.
    made: dict[str, list[list[str]]] = {THIS_FILE: []}
    for line, text in _shell_lines(buffer):
        stages = list[list[str]]()
        pipes = _pipes(text)
        for pipe in pipes:
            source = next((name for name in pipe[0].inputs if name in made), None)
            rest = pipe[1:] if pipe[0].program == "cat" else pipe
            tools = list(takewhile(is_opt_tool, rest))
            route = [*made[source], *(tool.flags for tool in tools)] if source and tools else []
            if output := pipe[-1].output:
                made.pop(output, None)
                made |= {output: route} if route and tools == rest else {}
            stages = route or stages
        yield RunLine(line, stages, [command for pipe in pipes for command in pipe])


def _shell_lines(buffer: TextBuffer) -> Iterator[tuple[int, str]]:
    """Yields each RUN command with its first line's number. Lines are joined and definitions expanded as in lit."""
    found = buffer.find_all("RUN:")
    found = [*found, *buffer.find_all("DEFINE:")] if found else found
    first = None
    text = ""
    definitions = dict[str, str]()
    budget = _LONGEST_SCRIPT
    for start in sorted(set(map(buffer.line_start, found))):
        if budget > 0 and (directive := _directive(buffer.slice(start, buffer.line_end(start)))):
            first = buffer.position(start)[0] if first is None else first
            text += directive[2].rstrip()
            if text.endswith("\\"):
                text = text[:-1]
                continue
            if directive[1] == "RUN":
                text = _expanded(text, definitions)
                yield first, text
            elif definition := _definition(text):
                definitions[definition[1]] = definition[2]
            budget -= len(text) + len(definitions)
            first = None
            text = ""


def _expanded(text: str, definitions: dict[str, str]) -> str:
    for name, value in reversed(definitions.items()):
        if len(text) + text.count(name) * len(value) > _LONGEST_COMMAND:
            return ""
        text = text.replace(name, value)
    return _conditionals.sub(r"\1", text) if len(text) <= _LONGEST_COMMAND else ""


def _pipes(text: str) -> list[list[Command]]:
    """Splits a line into pipes. Parentheses stay in their words, as lit's shell takes an unquoted pass pipeline."""
    import shlex

    lexer = shlex.shlex(text, posix=True, punctuation_chars="|&;<>")
    lexer.whitespace_split = True
    lexer.commenters = ""
    pipes: list[list[list[str]]] = [[[]]]
    try:
        for word in lexer:
            if word in ("&&", "||", ";"):
                pipes.append([[]])
            elif word in ("|", "|&"):
                pipes[-1].append([])
            else:
                pipes[-1][-1].append(word.lstrip("(").removesuffix(")" * (word.count(")") > word.count("("))))
    except ValueError:
        # A line that cannot be read counts as a program that we do not know.
        return [[Command(text, [], [], None)]]
    return [list(map(_command, pipe)) for pipe in pipes]


def _command(words: list[str]) -> Command:
    program = ""
    flags = list[str]()
    inputs = list[str]()
    output = None
    waiting = [word for word in reversed(words) if word]
    while waiting:
        word = waiting.pop()
        name, value = split_flag(word) if word.startswith("-") else ("", None)
        if not program:
            program = "" if word in ("not", "--crash", "env") or "=" in word else word
        elif word == "2" and waiting[-1:] in ([">"], [">&"]):
            del waiting[-2:]
        elif word == ">" or name == "o":
            output = value or (waiting.pop() if waiting else None)
        elif name in (PIPELINE, "p"):
            flags.append(f"--{PIPELINE}={value or (waiting.pop() if waiting else '')}")
        else:
            (flags if name else inputs).append(word)
    return Command(program, flags, inputs, None if output == "-" else output)

"""A second opinion: what the tool says of a file when it reads it as the file's own tests would."""

import re
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

from mlir_lsp.ide.opt_tool.passes import split_flag
from mlir_lsp.ide.opt_tool.process import LENIENT, Tool, required
from mlir_lsp.ide.opt_tool.reading import diagnostics_in
from mlir_lsp.ide.opt_tool.run_lines import THIS_FILE, run_lines
from mlir_lsp.source.buffer import TextBuffer
from mlir_lsp.source.diagnostics import Diagnostic, Severity
from mlir_lsp.workspace.document import MARKER, split_parts

_SPLIT, _AS_WRITTEN = "split-input-file", "no-implicit-module"
#: The tool splits at a marker, and warns of one nearly right, wherever this is on a line.
_LIKE_MARKER = MARKER[:-2]
#: Projects extend `transform`, so what a tool lacks of it is as good as another dialect.
_is_foreign = re.compile(
    r"Dialect `.*' not found|unregistered dialect|dialect '.*' is unknown"
    r"|'transform\.[\w.]+' (?:is unknown|found in dialect)|unknown (?:type|attribute).* in dialect `transform`"
).search
_only_reads = re.compile(r"cat|%?filecheck", re.IGNORECASE).fullmatch


def second_opinion(tool: Tool, text: str) -> list[Diagnostic]:
    text = text.replace("\ufeff", " ", 1)
    lines = list(run_lines(TextBuffer(text), tool.name))
    commands = [command for line in lines for command in line.commands]
    said = dict(split_flag(flag) for command in commands for flag in command.flags)
    if "mlir-very-unsafe-disable-verifier-on-parsing" in said:
        return []
    # Where the tests allow no unregistered dialect, a tool that needs one is not theirs, and would misjudge its types.
    flags = [LENIENT] if not lines or LENIENT.lstrip("-") in said else []
    flags += [f"--{_AS_WRITTEN}"] if _AS_WRITTEN in said else []
    parts, given = split_parts(text), text
    if _SPLIT in said:
        flags.append(f"--{_SPLIT}={said[_SPLIT]}" if said[_SPLIT] else f"--{_SPLIT}")
    elif len(parts) > 1 and not any(line.stages for line in lines):
        flags.append(f"--{_SPLIT}")
        given = "".join(map(_without_banners, parts))
    output = tool.run(flags, given)
    found = diagnostics_in(output.messages, tool.name, text)
    if not found:
        required(tool, output)
    found = _within_competence(tool, found, list(accumulate(map(len, parts))))
    # What a substitution such as `%opt` stands for, we cannot know.
    theirs = [
        command.program for command in commands if THIS_FILE in command.inputs and not _only_reads(command.program)
    ]
    if theirs and not any(name.startswith("%") or _stem(name) == _stem(tool.name) for name in theirs):
        return [_doubted(diagnostic, theirs[0]) for diagnostic in found]
    return found


def _stem(program: str) -> str:
    return re.sub(r".*/|(?:-\d+)?(?:\.\w+)?$", "", program)


def _without_banners(part: str) -> str:
    first = part.partition("\n")[0]
    marker = first if first.strip() == MARKER else ""
    return marker + part.removeprefix(marker).replace(_LIKE_MARKER, "//".ljust(len(_LIKE_MARKER)))


def _within_competence(tool: Tool, found: list[Diagnostic], part_ends: list[int]) -> list[Diagnostic]:
    """A dialect that the tool lacks is no fault of the file's. That is said once, and nothing else of such parts."""
    foreign = [diagnostic for diagnostic in found if _is_foreign(diagnostic.message)]
    unread = {bisect_right(part_ends, diagnostic.span.start) for diagnostic in foreign}
    message = f"{tool.name} lacks the dialect used here, so it gives no opinion on the parts that it cannot read"
    return [
        *(replace(first, severity=Severity.INFORMATION, message=message, notes=()) for first in foreign[:1]),
        *(diagnostic for diagnostic in found if bisect_right(part_ends, diagnostic.span.start) not in unread),
    ]


def _doubted(diagnostic: Diagnostic, program: str) -> Diagnostic:
    """The tests' own tool may be built on another version of MLIR."""
    if diagnostic.severity is not Severity.ERROR:
        return diagnostic
    message = f"{diagnostic.message} (this file's tests use {program}, which may differ)"
    return replace(diagnostic, severity=Severity.WARNING, message=message)

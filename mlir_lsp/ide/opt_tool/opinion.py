"""A second opinion: what the tool says of a file when it reads it as the file's own tests would."""

import re
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

from mlir_lsp.document.run_lines import THIS_FILE, flag_names, lit_commands
from mlir_lsp.document.splitting import MARKER, split_parts, splitting_of
from mlir_lsp.external.opt_tool.process import LENIENT, Tool, required
from mlir_lsp.external.opt_tool.reading import diagnostics_in
from mlir_lsp.source.buffer import TextBuffer
from mlir_lsp.source.diagnostics import Diagnostic, Severity

_SPLIT = "split-input-file"
_AS_WRITTEN = "no-implicit-module"
#: The tool splits at a marker, and warns of one nearly right, wherever this is on a line.
_LIKE_MARKER = MARKER[:-2]
#: Projects extend `transform`, so what a tool lacks of it is as good as another dialect.
_is_foreign = re.compile(
    r"Dialect `.*' not found|unregistered dialect|dialect '.*' is unknown"
    r"|'transform\.[\w.]+' (?:is unknown|found in dialect)|unknown (?:type|attribute).* in dialect `transform`"
).search
_starts_with_marker = re.compile(rf"[ \t]*{MARKER}[ \t]*(?:\n|//)").match
_only_reads = re.compile(r"cat|%?filecheck", re.IGNORECASE).fullmatch


def second_opinion(tool: Tool, text: str) -> list[Diagnostic]:
    text = text.replace("\ufeff", " ", 1)
    buffer = TextBuffer(text)
    commands = lit_commands(buffer)
    said = flag_names(buffer)
    if "mlir-very-unsafe-disable-verifier-on-parsing" in said:
        return []
    # Where the tests allow no unregistered dialect, a tool that needs one is not theirs, and would misjudge its types.
    flags = [LENIENT] if not commands or LENIENT.lstrip("-") in said else []
    flags += [f"--{_AS_WRITTEN}"] if _AS_WRITTEN in said else []
    splitting = splitting_of(buffer)
    parts = [piece.text for piece in splitting.pieces(text)]
    is_guess = splitting.is_guess and splitting.marker == MARKER
    given = "".join(map(_without_banners, split_parts(text))) if is_guess else text
    split = [f"--{_SPLIT}={splitting.marker}" if splitting.marker != MARKER else f"--{_SPLIT}"]
    is_split = bool(splitting.marker) and len(parts) > 1
    output = tool.run(flags + split, given) if is_split else tool.run(flags, text)
    found = diagnostics_in(output.messages, tool.name, text)
    if is_split and splitting.is_guess and _error_count(found):
        whole = tool.run(flags, text)
        in_whole = diagnostics_in(whole.messages, tool.name, text)
        if not _error_count(in_whole):
            output = whole
            found = in_whole
            parts = [text]
    if not found:
        required(tool, output)
    found = _without_foreign_parts(tool, found, list(accumulate(map(len, parts))))
    # We cannot know which program a substitution such as `%opt` stands for.
    theirs = [
        command.program for command in commands if THIS_FILE in command.inputs and not _only_reads(command.program)
    ]
    if theirs and not any(name.startswith("%") or _stem(name) == _stem(tool.name) for name in theirs):
        return [_as_warning(diagnostic, theirs[0]) for diagnostic in found]
    return found


def _error_count(found: list[Diagnostic]) -> int:
    return sum(diagnostic.severity is Severity.ERROR for diagnostic in found)


def _stem(program: str) -> str:
    return re.sub(r".*/|(?:-\d+)?(?:\.\w+)?$", "", program)


def _without_banners(part: str) -> str:
    """Blanks whatever looks like a split marker, except for a marker that starts the part."""
    start = part.index(MARKER) + len(MARKER) if _starts_with_marker(part) else 0
    return part[:start] + part[start:].replace(_LIKE_MARKER, "//".ljust(len(_LIKE_MARKER)))


def _without_foreign_parts(tool: Tool, found: list[Diagnostic], part_ends: list[int]) -> list[Diagnostic]:
    """Replaces the diagnostics of parts with a dialect that the tool lacks by one note, as the file is not at fault."""
    foreign = [diagnostic for diagnostic in found if _is_foreign(diagnostic.message)]
    unread = {bisect_right(part_ends, diagnostic.span.start) for diagnostic in foreign}
    message = f"{tool.name} lacks the dialect used here, so it gives no opinion on the parts that it cannot read"
    return [
        *(replace(first, severity=Severity.INFORMATION, message=message, notes=()) for first in foreign[:1]),
        *(diagnostic for diagnostic in found if bisect_right(part_ends, diagnostic.span.start) not in unread),
    ]


def _as_warning(diagnostic: Diagnostic, program: str) -> Diagnostic:
    """Turns an error into a warning, as the tests' own tool may be built on another version of MLIR."""
    if diagnostic.severity is not Severity.ERROR:
        return diagnostic
    message = f"{diagnostic.message} (this file's tests use {program}, which may differ)"
    return replace(diagnostic, severity=Severity.WARNING, message=message)

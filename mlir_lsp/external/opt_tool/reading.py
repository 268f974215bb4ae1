"""Reads what the tool prints: its diagnostics, and the source line that each line of its IR came from."""

import re
from dataclasses import replace
from itertools import zip_longest

from mlir_lsp.source.buffer import TextBuffer
from mlir_lsp.source.diagnostics import Diagnostic, Note, Severity, Span
from mlir_lsp.syntax.braces import STRING

CODE = "opt-tool"
_SEVERITIES = {"error": Severity.ERROR, "warning": Severity.WARNING, "remark": Severity.INFORMATION}
_MOST_DIAGNOSTICS = 200
_diagnostics = re.compile(
    r"^(?:(?:within split at <stdin>:(?P<split>\d{1,9}) offset |<stdin>):(?P<line>\d{1,9}):(?P<column>\d{1,9})"
    r"|(?P<elsewhere>\S+:\d+|loc\(.*?\))): (?P<kind>error|warning|remark|note): (?P<message>.*)",
    re.MULTILINE,
).finditer
_culprit = re.compile(rf"{STRING}|[%^#!@]?[\w$.]+|.?").match
_caret = re.compile(r"\n *\^$", re.MULTILINE).search
_file_place = re.compile(r"(.+?):(\d+:\d+)").fullmatch
_alias_defined = re.compile(r"(#[\w$-]+) *=").match
_location_aliases = re.compile(r"^(#loc\d*) = loc(\(.*)", re.MULTILINE).findall
_leads = re.compile(r'"<stdin>":(\d+)|#loc\d*').finditer
_marks = re.compile(rf"{STRING}| loc\(|[()]").finditer


def diagnostics_in(messages: str, name: str, source: str, start: int = 0) -> list[Diagnostic]:
    """Returns the diagnostics in the tool's messages. It read `source`, which is at `start` in its document."""
    buffer = TextBuffer(source)
    found = list[Diagnostic]()
    heads = list(_diagnostics(messages))
    for said, following in zip_longest(heads, heads[1:]):
        span = (_mention(said["elsewhere"], source) if said["elsewhere"] else _place(said, buffer)).shifted(start)
        message = f"{said['elsewhere']}: {said['message']}" if said["elsewhere"] else said["message"]
        # A message that quotes several lines goes on until the echo of its source line, which has a caret below.
        below = messages[said.end() : following and following.start()]
        if caret := _caret(below):
            message += below[: caret.start()].rpartition("\n")[0]
        if said["kind"] != "note":
            if len(found) == _MOST_DIAGNOSTICS:
                break
            found.append(Diagnostic(CODE, _SEVERITIES[said["kind"]], f"{name}: {message}", span))
        elif found and not message.startswith("see current operation"):
            found[-1] = replace(found[-1], notes=(*found[-1].notes, Note(span, message)))
    return found


def _place(said: re.Match[str], buffer: TextBuffer) -> Span:
    line = max(0, int(said["line"]) + int(said["split"] or 1) - 2)
    text = buffer.line_text(min(line, buffer.line_count - 1))
    column = len(text.encode(errors="replace")[: max(0, int(said["column"]) - 1)].decode(errors="ignore"))
    word = _culprit(text, column)
    return Span(*word.span() if word else (0, 0)).shifted(buffer.line_offset(line))


def _mention(location: str, source: str) -> Span:
    """Returns where the source writes a location, or first uses its alias. The tool reports an op at its `loc`."""
    place = _file_place(location)
    wanted = f'"{place[1]}":{place[2]}' if place else location.removeprefix("loc(").removesuffix(")")
    found = re.search(rf"{re.escape(wanted)}(?!\d)", source)
    if found and (alias := _alias_defined(source, source.rfind("\n", 0, found.start()) + 1)):
        found = re.search(rf"(?<=loc\(){re.escape(alias[1])}(?=\))", source) or found
    return Span(*found.span()) if found else Span(0, 0)


def without_locations(printed: str, first_line: int) -> tuple[str, list[int | None]]:
    """Returns printed IR without its locations, and for each line the document's line that it came from."""
    aliases = dict(_location_aliases(printed))

    def source_line(location: str) -> int | None:
        waiting = [location]
        seen = set[str]()
        while waiting:
            leads = list(_leads(waiting.pop()))
            if direct := next((lead[1] for lead in leads if lead[1]), None):
                return first_line + int(direct) - 1 if int(direct) else None
            waiting += [aliases.get(lead[0], "") for lead in reversed(leads) if lead[0] not in seen]
            seen.update(lead[0] for lead in leads)
        return None

    lines = list[str]()
    origins = list[int | None]()
    openers = dict[int, int]()
    for line in printed.rstrip("\n").split("\n"):
        if line.partition(" ")[0] in aliases:
            continue
        text, trailing = split_locations(line)
        origin = source_line(trailing)
        indent = len(line) - len(line.lstrip())
        if not line.startswith(("}", "^"), indent):
            openers[indent] = len(lines)
        elif trailing and indent in openers:
            # An op's location comes after its regions.
            origins[openers[indent]] = origin
        lines.append(text)
        origins.append(origin)
    return "\n".join([*lines, ""]), origins


def split_locations(line: str) -> tuple[str, str]:
    """Returns the line without the locations of its op and arguments, and the location that ended it."""
    pieces = []
    kept_from = 0
    start = 0
    depth = 0
    trailing = ""
    for mark in _marks(line):
        if depth:
            depth += {"(": 1, " loc(": 1, ")": -1}.get(mark[0], 0)
            if not depth:
                pieces.append(line[kept_from:start])
                kept_from = mark.end()
                trailing = line[start:] if kept_from == len(line) else ""
        elif mark[0] == " loc(" and line[mark.start() - 1] != "=":
            start = mark.start()
            depth = 1
    return "".join([*pieces, line[kept_from:]]), trailing

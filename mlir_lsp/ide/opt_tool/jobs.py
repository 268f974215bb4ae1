"""What the tool is used for. Each takes plain text, so it can run while the document is being edited."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from mlir_lsp.execution.api import Lowered
from mlir_lsp.ide.opt_tool.process import Output, Tool, ToolError, excerpt
from mlir_lsp.ide.opt_tool.reading import CODE, diagnostics_in, without_locations
from mlir_lsp.ide.rewriting.snapshot import TOKEN
from mlir_lsp.source.diagnostics import Diagnostic, Severity, Span
from mlir_lsp.workspace.document import MAX_SIZE

_LENIENT, _LOCATIONS = "--allow-unregistered-dialect", "--mlir-print-debuginfo"
_BYTECODE = b"ML\xefR"
_leading_comments = re.compile(r"(?:[ \t]*(?://.*)?\n)*+").match


def _required(tool: Tool, output: Output) -> Output:
    if not output.ok:
        raise ToolError(f"{tool.name} failed: {excerpt(output.messages) or 'it gave no reason'}")
    return output


def second_opinion(tool: Tool, text: str, is_split: bool) -> list[Diagnostic]:
    output = tool.run([_LENIENT, *["--split-input-file"] * is_split], text.replace("\ufeff", " ", 1))
    found = diagnostics_in(output.messages, tool.name, text)
    if not found:
        _required(tool, output)
    return found


def rewritten(tool: Tool, text: str, flag: str) -> tuple[str, str]:
    """A part after a pass, below the comments that led it; and what else it had that is now lost, if anything."""
    lead = _leading_comments(text)
    head, body = (lead[0], text[lead.end() :]) if lead else ("", text)
    result = _required(tool, tool.run([_LENIENT, flag], text)).text.rstrip("\n")
    if not result:
        raise ToolError(f"{tool.name} printed nothing")
    lost = {f"{token.lastgroup}s" for token in TOKEN.finditer(body) if token.lastgroup in ("comment", "location")}
    return head + result + body[len(body.rstrip("\n")) :], " and ".join(sorted(lost))


def lowered(
    tool: Tool, text: str, start: int, first_line: int, steps: Sequence[tuple[str, Sequence[Sequence[str]]]]
) -> Lowered:
    """Each step has a name, and the flags of each run that it takes. The part `text` is at `start` in its document."""
    views: list[dict[str, object]] = []
    diagnostics, commands, current = list[Diagnostic](), list[str](), text
    for name, runs in [("input", [[]]), *steps]:
        for flags in runs:
            # With locations, so that messages and origins lead back to the document through every step.
            output = tool.run([_LENIENT, _LOCATIONS, *flags], current)
            diagnostics += diagnostics_in(output.messages, tool.name, text, start)
            commands += [shlex.join([tool.name, *flags])] if flags else []
            if not output.ok:
                if all(found.severity is not Severity.ERROR for found in diagnostics):
                    message = f"{tool.name} failed in {name}: {excerpt(output.messages)}"
                    diagnostics.append(Diagnostic(CODE, Severity.ERROR, message, Span(start, start)))
                return Lowered(views, " | ".join(commands), [], diagnostics)
            current = output.text
        shown, origins = without_locations(current, first_line)
        views.append({"name": name, "language": "mlir", "text": shown, "origins": origins})
    return Lowered(views, " | ".join(commands), [], diagnostics)


def from_bytecode(tool: Tool, path: Path) -> str:
    """With its locations, which saving would otherwise lose."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_SIZE:
            raise ToolError(f"cannot read {path}: it is not a file of at most 500 MB")
        data = path.read_bytes()
    except OSError as error:
        raise ToolError(f"cannot read {path}: {error.strerror}") from None
    return _required(tool, tool.run([_LENIENT, _LOCATIONS], data)).text


def to_bytecode(tool: Tool, text: str) -> bytes:
    data = _required(tool, tool.run([_LENIENT, "--emit-bytecode"], text)).data
    if not data.startswith(_BYTECODE):
        raise ToolError(f"what {tool.name} wrote is not MLIR bytecode")
    return data

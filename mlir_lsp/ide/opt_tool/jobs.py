"""The opt tool's jobs: rewriting and lowering. Each takes plain text, so it can run while the document is edited."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cache

from mlir_lsp.execution.protocol import Lowered
from mlir_lsp.external.opt_tool.passes import nested
from mlir_lsp.external.opt_tool.process import LENIENT, Output, Tool, ToolError, excerpt, required
from mlir_lsp.external.opt_tool.reading import CODE, diagnostics_in, split_locations, without_locations
from mlir_lsp.ide.opt_tool.locations import GENERIC, LOCATIONS, changed_lines, print_located, readable
from mlir_lsp.ide.opt_tool.merging import proposals
from mlir_lsp.ide.opt_tool.printed import Printed
from mlir_lsp.ide.opt_tool.written import Written
from mlir_lsp.pipeline.shell import Input, piped
from mlir_lsp.source.diagnostics import Diagnostic, Severity, Span

_location = re.compile(r"\bloc\s*\(").search


def _run_passes(tool: Tool, flags: Sequence[str], text: str, *printing: str) -> tuple[Output, Sequence[str]]:
    """Returns the output and the flags used. Nests a pass for any kind of function, which the tool does not do."""
    output = tool.run([LENIENT, *printing, *flags], text)
    if "unable to schedule pass" in output.messages and len(flags) == 1 and (inner := nested(flags[0])):
        return tool.run([LENIENT, *printing, inner], text), [inner]
    return output, flags


def rewritten(tool: Tool, written: Written, flag: str) -> str:
    """Returns a part after a pass: the same IR as the pass's output, with as much of the old text as possible."""
    output, flags = _run_passes(tool, [flag], written.text)
    result = required(tool, output).text
    has_locations = _location(written.text) is not None

    def read(text: str, *flags: str) -> str:
        """Returns the IR in a form that hides nothing which was written."""
        if has_locations:
            return print_located(tool, text, [GENERIC, *flags])
        return required(tool, tool.run([LENIENT, *flags], text)).text

    if has_locations:
        result = read(written.text, *flags)
    unchanged = read(written.text)
    if result == unchanged:
        return written.text
    try:
        reread = read(result) if result.strip() else ""
    except ToolError as error:
        raise ToolError(f"what {tool.name} printed is not IR that it can read. {error}") from None
    if not reread:
        raise ToolError(f"{tool.name} printed no IR")
    before = Printed(readable(tool, unchanged) if has_locations else unchanged)
    after = Printed(readable(tool, reread) if has_locations else result)

    @cache
    def origins() -> dict[int, int]:
        # Only an op with no `loc` of its own is located at its line.
        plain = "\n".join(split_locations(line)[0] for line in written.text.split("\n"))
        text, lines = without_locations(tool.run([LENIENT, LOCATIONS, *flags], plain).text, 0)
        pairs = _paired_lines(after, Printed(text))
        return {shown: origin for shown, located in pairs if (origin := lines[located]) is not None}

    for proposal in proposals(written, before, after, origins):
        with suppress(ToolError):
            found = read(proposal)
            if found == result or not changed_lines(found, reread):
                return proposal
    raise ToolError(f"{tool.name} does not read its own output the same way twice")


def _paired_lines(one: Printed, other: Printed) -> Iterator[tuple[int, int]]:
    """Pairs the lines of two prints of the same IR. An op in generic form may take more lines in one of them."""
    if len(one.module) == len(other.module):
        yield from zip(one.module, other.module, strict=True)
        return
    left, right = ([split_locations(each.lines[at])[0] for at in each.module] for each in (one, other))
    for _, start, end, other_start, other_end in SequenceMatcher(None, left, right).get_opcodes():
        yield from zip(one.module[start:end], other.module[other_start:other_end], strict=False)


def lowered(
    tool: Tool, given: Input, start: int, first_line: int, steps: Sequence[tuple[str, Sequence[Sequence[str]]]]
) -> Lowered:
    """Returns the code after each step, which is a name and the flags of its runs. `given` is at offset `start`."""
    views: list[dict[str, object]] = []
    diagnostics: list[Diagnostic] = []
    commands: list[list[str]] = []
    text = current = given.text

    def result() -> Lowered:
        return Lowered(views, *piped(given, commands or [[tool.typed_name, LENIENT]]), diagnostics)

    for name, runs in [("input", [[]]), *steps]:
        reports = ""
        for wanted in runs:
            # With locations, so that messages and origins lead back to the document through every step.
            output, flags = _run_passes(tool, wanted, current, LOCATIONS)
            diagnostics += (found := diagnostics_in(output.messages, tool.name, text, start))
            # What an analysis prints is all that its test is about.
            reports += "" if found else output.messages
            commands += [[tool.typed_name, LENIENT, *flags]] if flags else []
            if not output.ok:
                if all(known.severity is not Severity.ERROR for known in diagnostics):
                    message = f"{tool.name} failed in {name}: {excerpt(output.messages)}"
                    diagnostics.append(Diagnostic(CODE, Severity.ERROR, message, Span(start, start)))
                return result()
            current = output.text
        shown, origins = without_locations(current, first_line)
        comments = [f"// {line}\n" for line in reports.splitlines()]
        shown = "".join([*comments, shown])
        origins = [*(None for _ in comments), *origins]
        views.append({"name": name, "language": "mlir", "text": shown, "origins": origins})
    return result()

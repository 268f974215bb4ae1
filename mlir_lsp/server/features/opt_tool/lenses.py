"""The lens on a `// RUN:` line, and the command behind it."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mlir_lsp.document.run_lines import RunLine, run_lines
from mlir_lsp.execution.protocol import Lowered
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.features.opt_tool.background import serve
from mlir_lsp.server.features.opt_tool.steps import lowering
from mlir_lsp.server.protocol import Json, Request, refusal
from mlir_lsp.server.session import Session, command
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.source.faults import Checkpoint

if TYPE_CHECKING:
    from mlir_lsp.external.opt_tool.process import Tool


RUN_LINE = "mlirLsp.runLine"
_MOST_LENSES = 100


def _run_lines(file: OpenDocument) -> Iterator[RunLine]:
    return run_lines(file.document.buffer, os.path.basename(file.opt_tools.name))


def run_lenses(file: OpenDocument) -> list[Json]:
    buffer, lenses = file.document.buffer, []
    for run in islice((run for run in _run_lines(file) if run.likely_passes), _MOST_LENSES):
        start = buffer.line_offset(run.line)
        # RUN lines often have a part to themselves.
        parts = (part for part in file.document.parts if part.start + len(part.buffer) > start and part.root.body.ops)
        line = max(run.line, next((buffer.position(part.start)[0] for part in parts), 0))
        target = {"runLine": run.line, "line": line}
        action = {"title": "▶ Run these passes", "command": RUN_LINE, "arguments": [{"uri": file.uri, **target}]}
        lenses.append({"range": file.positions.range(Span(start, start)), "command": action})
    return lenses


@command(RUN_LINE)
def _run_line(session: Session, request: Request, arguments: Sequence[Any]) -> None:
    from mlir_lsp.external.opt_tool.passes import flags_to_run
    from mlir_lsp.server.features.pipeline import reply_with_steps

    match arguments:
        case [{"uri": str(uri), "runLine": int(run_line), **rest}] if isinstance(at := rest.get("line", run_line), int):
            file, line = session.file(uri), at
        case _:
            raise JsonRpcInvalidParams(f"{RUN_LINE} takes one argument, {{uri: string, runLine, line?: integer}}")

    def start(_: Checkpoint) -> None:
        found = next((run for run in _run_lines(file) if run.line == run_line), None)
        if found is None:
            raise refusal(f"no RUN command starts on line {run_line + 1}")
        run = lowering(file, line)

        def work(tool: "Tool") -> Lowered:
            runs, omitted = flags_to_run(found, file.opt_tools.passes(tool).result())
            if missed := [flag for flag in found.likely_passes if flag in omitted]:
                message = f"Only passes of {tool.name} are run, so the result may differ from the test's. Left out:"
                file.client.show(types.MessageType.Warning, " ".join([message, *missed]))
            name = " ".join(flag.lstrip("-") for flags in runs for flag in flags)
            result = run(tool, steps=[(name, runs)])
            return result._replace(omitted=[*result.omitted, *omitted])

        serve(request, file, work, finish)

    def finish(result: Lowered) -> None:
        if session.protocol.options.get("runOutput") is not True and len(result.steps) > 1:
            # Such a client does nothing with a command's result.
            file.client.log(result.steps[-1]["text"])
            file.client.show(types.MessageType.Info, f"The output of `{result.command}` is in the server's log.")
        reply_with_steps(request, file, file.version, result)

    file.ask(request, start)

"""The tool's passes as steps of a pipeline."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mlir_lsp.execution.protocol import Lowered
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.features.opt_tool.background import in_background, part_on, serve
from mlir_lsp.server.protocol import Json, Request

if TYPE_CHECKING:
    from mlir_lsp.external.opt_tool.process import Tool


def needs_tool(file: OpenDocument, steps: Sequence[str]) -> bool:
    """Whether there is a tool, and one of these passes is not ours."""
    if not (steps and file.opt_tools.name):
        return False
    from mlir_lsp.external.opt_tool.passes import names_in
    from mlir_lsp.project.configuration.libraries import passes_of

    ours = passes_of(file.document.config, file.document.registry)
    return any(name not in ours for step in steps for name in names_in(step))


def typed_name(file: OpenDocument) -> str | None:
    """Of the configured tool, if there is one to be found."""
    try:
        return file.opt_tools.tool(file.uri).typed_name
    except JsonRpcException:
        return None


def lower(
    request: Request, file: OpenDocument, line: int, steps: Sequence[str], finish: Callable[[Lowered], None]
) -> None:
    from mlir_lsp.external.opt_tool.passes import pass_flag

    run = lowering(file, line)

    def work(tool: "Tool") -> Lowered:
        passes = file.opt_tools.passes(tool).result()
        return run(tool, steps=[(step.lstrip("-"), [[pass_flag(step, passes)]]) for step in steps])

    serve(request, file, work, finish)


def lowering(file: OpenDocument, line: int) -> Callable[..., Lowered]:
    from mlir_lsp.ide.opt_tool.jobs import lowered
    from mlir_lsp.pipeline.shell import Input

    part = part_on(file, line)
    first_line = file.document.buffer.position(part.start)[0]
    return partial(lowered, given=Input(part.buffer.text, file.source.path), start=part.start, first_line=first_line)


def reply_with_passes(request: Request, file: OpenDocument, answer: Json) -> None:
    """Adds the tool's passes to ours. A tool that fails costs only a message."""

    def work(tool: "Tool") -> None:
        ours = {entry["name"] for entry in answer["passes"]}
        for name, (summary, options) in file.opt_tools.passes(tool).result().items():
            if name not in ours:
                listed = [{"name": option, "default": None, "summary": text} for option, text in options.items()]
                entry = {"name": name, "summary": summary, "options": listed, "upstream": False, "tool": True}
                answer["passes"].append(entry)
        request.reply(answer)

    def do_without(error: BaseException) -> None:
        file.client.show(types.MessageType.Warning, getattr(error, "message", repr(error)))
        request.reply(answer)

    try:
        tool = file.opt_tools.tool(file.uri)
        in_background(tool, partial(work, tool), do_without, file)
    except JsonRpcException as error:
        do_without(error)

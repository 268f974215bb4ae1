"""The tool's passes as code actions."""

from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from mlir_lsp.document.run_lines import PIPELINE, run_lines, split_flag
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.features.actions import NOT_OFFERED, PROVIDERS, RESOLVERS, can_resolve
from mlir_lsp.server.features.opt_tool.background import part_on, serve
from mlir_lsp.server.protocol import Json, Request
from mlir_lsp.source.faults import Checkpoint

if TYPE_CHECKING:
    from mlir_lsp.external.opt_tool.process import Tool


#: How long a list of actions waits for the tool to name its passes.
_PATIENCE_SECONDS = 3


def _actions(file: OpenDocument, params: types.CodeActionParams, _: Checkpoint) -> list[Json]:
    tools = file.opt_tools
    if not tools.name or not can_resolve(file) or params.context.trigger_kind == types.CodeActionTriggerKind.Automatic:
        return []
    from mlir_lsp.external.opt_tool.passes import likely_passes, names_in
    from mlir_lsp.external.opt_tool.process import ToolError

    kind, line = types.CodeActionKind.RefactorRewrite, params.range.start.line
    try:
        tool = tools.tool(file.uri)
        passes = tools.passes(tool, retry=False).result(_PATIENCE_SECONDS)
    except (JsonRpcException, ToolError, TimeoutError) as error:
        reason = getattr(error, "message", str(error)) or "it has not listed its passes yet"
        title = "Run a pass of the project's opt tool"
        return [{"title": title, "kind": kind, "disabled": {"reason": reason}, "data": ["opt-tool"]}]
    flags = [flag.lstrip("-") for run in run_lines(file.document.buffer, tool.name) for flag in run.likely_passes]
    named = {name for flag in flags for name in names_in(flag)}
    with_options = [flag for flag in flags if "=" in flag and split_flag(flag)[0] in (PIPELINE, *passes)]
    part = part_on(file, line)
    likely = likely_passes(passes, part.buffer.text, part.registry.dialect_names(), named)
    return [
        {"title": f"Run {tool.name} --{name}", "kind": kind, "data": ["opt-tool", file.uri, file.version, [name, line]]}
        for name in dict.fromkeys([*with_options, *likely])
    ]


def _resolve(file: OpenDocument, request: Request, action: Json, _: Checkpoint) -> None:
    from mlir_lsp.external.opt_tool.passes import pass_flag
    from mlir_lsp.ide.opt_tool.jobs import rewritten
    from mlir_lsp.ide.opt_tool.written import written_in
    from mlir_lsp.ide.rewriting.edits import line_edits

    match action["data"][-1]:
        case [str(name), int(line)]:
            part = part_on(file, line)
        case _:
            raise JsonRpcInvalidParams(NOT_OFFERED)
    written, start = written_in(part), part.start

    def work(tool: "Tool") -> str:
        return rewritten(tool, written, pass_flag(name, file.opt_tools.passes(tool).result()))

    def finish(new: str) -> None:
        if new == written.text:
            file.client.show(types.MessageType.Info, f"--{name} changes nothing here.")
        request.reply(action | {"edit": file.workspace_edit(line_edits(written.text, new, start))})

    serve(request, file, work, finish)


PROVIDERS.append((types.CodeActionKind.RefactorRewrite, _actions))
RESOLVERS["opt-tool"] = _resolve

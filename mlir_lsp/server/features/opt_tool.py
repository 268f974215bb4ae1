"""What a project's own `opt` tool adds: passes, a second opinion, RUN lenses and bytecode.

The tool is always waited for on a thread of its own. What reads its output is imported on first use.
"""

from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from mlir_lsp.execution.api import Lowered
from mlir_lsp.server.client import Progress
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.features.actions import PROVIDERS, RESOLVERS, can_resolve
from mlir_lsp.server.own_dialects import path_of
from mlir_lsp.server.protocol import Json, Request, log, refusal
from mlir_lsp.server.session import FEATURES, ON_SAVE, Feature, Session, command
from mlir_lsp.source.diagnostics import Diagnostic, Severity, Span
from mlir_lsp.source.faults import Cancelled, Checkpoint
from mlir_lsp.workspace.expectations import as_shown
from mlir_lsp.workspace.part import Part

if TYPE_CHECKING:
    from mlir_lsp.ide.opt_tool.process import Tool

RUN_LINE, FROM_BYTECODE, TO_BYTECODE = "mlirLsp.runLine", "mlir/convertFromBytecode", "mlir/convertToBytecode"
#: How long a list of actions waits for the tool to name its passes.
_PATIENCE_SECONDS = 3
_MOST_LENSES = 100


def _in_background(
    tool: "Tool", work: Callable[[], None], fail: Callable[[BaseException], None], file: OpenDocument | None
) -> None:
    from mlir_lsp.ide.opt_tool.process import ToolError

    stoppers = file.background_work if file else set()

    def watch() -> None:
        try:
            work()
        except (Exception, Cancelled) as error:
            fail(refusal(str(error)) if isinstance(error, ToolError) else error)
        finally:
            stoppers.discard(tool.cancel)

    stoppers.add(tool.cancel)
    if file and file.is_closed:
        tool.cancel()
    Thread(target=watch, daemon=True).start()


def _serve(request: Request, file: OpenDocument, work: Callable[["Tool"], Any], finish: Callable[[Any], None]) -> None:
    """From the document's thread. `finish` gets the result there, unless the document has changed meanwhile."""
    tool, version = file.opt_tools.tool(file.uri), file.version

    def finish_if_current(result: Any, _: Checkpoint) -> None:
        file.require_version(version)
        finish(result)

    def watch() -> None:
        with Progress(file.client, f"Running {tool.name} on {file.name}", request.cancel) as progress:
            progress.show()
            result = work(tool)
        if file.is_closed:
            raise Cancelled
        file.ask(request, partial(finish_if_current, result))

    request.on_cancel = tool.cancel
    if not request.is_cancelled:
        _in_background(tool, watch, request.fail, file)


def _part_on(file: OpenDocument, line: int) -> Part:
    part = file.document.part_at(file.document.buffer.line_offset(max(line, 0)))
    if part is None:
        raise refusal(f"{file.name} is too large")
    return part


def _second_opinion(file: OpenDocument) -> None:
    def start() -> None:
        from mlir_lsp.ide.opt_tool.jobs import second_opinion

        try:
            tool = file.opt_tools.tool(file.uri)
        except JsonRpcException as error:
            complain(error)
            return
        text, version, is_split = file.document.buffer.text, file.version, len(file.document.parts) > 1

        def work() -> None:
            file.later(partial(publish, version, second_opinion(tool, text, is_split)))

        _in_background(tool, work, complain, file)

    def complain(error: BaseException) -> None:
        if isinstance(error, JsonRpcException):
            file.client.show(types.MessageType.Warning, f"No second opinion on {file.name}: {error.message}")
        elif not isinstance(error, Cancelled):
            log.error("internal error in a second opinion", exc_info=error)

    def publish(version: int, found: list[Diagnostic]) -> None:
        def line(offset: int | None) -> int | None:
            return offset if offset is None else file.document.buffer.position(offset)[0]

        if version == file.version:
            ours = [known for known in file.document.diagnostics() if known.severity is Severity.ERROR]
            said = {line(at) for known in ours for at in (known.span.start, known.op_start)}
            news = [*file.document.config.apply([new for new in found if line(new.span.start) not in said])]
            shown = [new for new in as_shown(file.document, news) if new.code != "unmet-expectation"]
            file.add_findings("second opinion", version, shown)

    if file.opt_tools.name:
        file.later(start)


def _actions(file: OpenDocument, params: types.CodeActionParams, _: Checkpoint) -> list[Json]:
    tools = file.opt_tools
    if not tools.name or not can_resolve(file) or params.context.trigger_kind == types.CodeActionTriggerKind.Automatic:
        return []
    from mlir_lsp.ide.opt_tool.passes import likely_passes, names_in
    from mlir_lsp.ide.opt_tool.process import ToolError
    from mlir_lsp.ide.opt_tool.run_lines import run_lines

    kind, line = types.CodeActionKind.RefactorRewrite, params.range.start.line
    try:
        tool = tools.tool(file.uri)
        passes = tools.passes(tool, retry=False).result(_PATIENCE_SECONDS)
    except (JsonRpcException, ToolError, TimeoutError) as error:
        reason = getattr(error, "message", str(error)) or "it has not listed its passes yet"
        return [{"title": "Run a pass of the project's opt tool", "kind": kind, "disabled": {"reason": reason}}]
    named = {name for run in run_lines(file.document.buffer) for flag in run.likely_passes for name in names_in(flag)}
    part = _part_on(file, line)
    return [
        {"title": f"Run {tool.name} --{name}", "kind": kind, "data": ["opt-tool", file.uri, file.version, [name, line]]}
        for name in likely_passes(passes, part.buffer.text, part.registry.dialect_names(), named)
    ]


def _resolve(file: OpenDocument, request: Request, action: Json, _: Checkpoint) -> None:
    from mlir_lsp.ide.opt_tool.jobs import rewritten
    from mlir_lsp.ide.opt_tool.passes import pass_flag
    from mlir_lsp.ide.rewriting.edits import line_edits

    match action["data"][-1]:
        case [str(name), int(line)]:
            part = _part_on(file, line)
        case _:
            raise JsonRpcInvalidParams("this action was not offered by mlir-lsp")
    text, start = part.buffer.text, part.start

    def work(tool: "Tool") -> tuple[str, str]:
        return rewritten(tool, text, pass_flag(name, file.opt_tools.passes(tool).result()))

    def finish(result: tuple[str, str]) -> None:
        new, lost = result
        if lost:
            file.client.show(types.MessageType.Warning, f"The tool's output lacks the {lost} that were in the code.")
        request.reply(action | {"edit": file.workspace_edit(line_edits(text, new, start))})

    _serve(request, file, work, finish)


def needs_tool(file: OpenDocument, steps: Sequence[str]) -> bool:
    """Whether there is a tool, and one of these passes is not ours."""
    if not (steps and file.opt_tools.name):
        return False
    from mlir_lsp.ide.opt_tool.passes import names_in
    from mlir_lsp.workspace.configuration.libraries import passes_of

    ours = passes_of(file.document.config, file.document.registry)
    return any(name not in ours for step in steps for name in names_in(step))


def lower(
    request: Request, file: OpenDocument, line: int, steps: Sequence[str], finish: Callable[[Lowered], None]
) -> None:
    from mlir_lsp.ide.opt_tool.passes import pass_flag

    run = _lowering(file, line)

    def work(tool: "Tool") -> Lowered:
        passes = file.opt_tools.passes(tool).result()
        return run(tool, steps=[(step.lstrip("-"), [[pass_flag(step, passes)]]) for step in steps])

    _serve(request, file, work, finish)


def _lowering(file: OpenDocument, line: int) -> Callable[..., Lowered]:
    from mlir_lsp.ide.opt_tool.jobs import lowered

    part = _part_on(file, line)
    first_line = file.document.buffer.position(part.start)[0]
    return partial(lowered, text=part.buffer.text, start=part.start, first_line=first_line)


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
        _in_background(tool, partial(work, tool), do_without, file)
    except JsonRpcException as error:
        do_without(error)


def run_lenses(file: OpenDocument) -> list[Json]:
    from mlir_lsp.ide.opt_tool.run_lines import run_lines

    lenses = []
    for run in [run for run in run_lines(file.document.buffer) if run.likely_passes][:_MOST_LENSES]:
        start, target = file.document.buffer.line_offset(run.line), {"runLine": run.line, "line": run.line}
        action = {"title": "▶ Run these passes", "command": RUN_LINE, "arguments": [{"uri": file.uri, **target}]}
        lenses.append({"range": file.positions.range(Span(start, start)), "command": action})
    return lenses


@command(RUN_LINE)
def _run_line(session: Session, request: Request, arguments: Sequence[Any]) -> None:
    from mlir_lsp.ide.opt_tool.run_lines import run_lines
    from mlir_lsp.server.features.pipeline import reply_with_steps

    match arguments:
        case [{"uri": str(uri), "runLine": int(run_line), **rest}] if isinstance(at := rest.get("line", run_line), int):
            file, line = session.file(uri), at
        case _:
            raise JsonRpcInvalidParams(f"{RUN_LINE} takes one argument, {{uri: string, runLine, line?: integer}}")

    def start(_: Checkpoint) -> None:
        found = next((run for run in run_lines(file.document.buffer) if run.line == run_line), None)
        if found is None:
            raise refusal(f"no RUN command starts on line {run_line + 1}")
        run = _lowering(file, line)

        def work(tool: "Tool") -> Lowered:
            runs, omitted = found.flags(file.opt_tools.passes(tool).result())
            name = " ".join(flag.lstrip("-") for flags in runs for flag in flags)
            return run(tool, steps=[(name, runs)])._replace(omitted=omitted)

        _serve(request, file, work, finish)

    def finish(result: Lowered) -> None:
        if session.protocol.options.get("runOutput") is not True and len(result.steps) > 1:
            # Such a client does nothing with a command's result.
            file.client.log(result.steps[-1]["text"])
            file.client.show(types.MessageType.Info, f"The output of `{result.command}` is in the server's log.")
        reply_with_steps(request, file, file.version, result)

    file.ask(request, start)


def _uri_in(params: Any) -> str:
    if not (isinstance(params, dict) and isinstance(params.get("uri"), str)):
        raise JsonRpcInvalidParams("the parameters must be {uri: string}")
    return str(params["uri"])


def _from_bytecode(session: Session, request: Request, params: Any) -> None:
    from mlir_lsp.ide.opt_tool.jobs import from_bytecode

    # An editor shows the text under a scheme of its own, with the file's path.
    uri = f"file:{_uri_in(params).partition(':')[2]}"
    tool, path = session.opt_tools.tool(uri), path_of(uri)
    if path is None:
        raise JsonRpcInvalidParams(f"{params['uri']} is not a file")
    request.on_cancel = tool.cancel
    _in_background(tool, lambda: request.reply({"output": from_bytecode(tool, Path(path))}), request.fail, None)


def _to_bytecode(session: Session, request: Request, params: Any) -> None:
    from mlir_lsp.ide.opt_tool.jobs import to_bytecode

    file = session.file(_uri_in(params))

    def start(_: Checkpoint) -> None:
        if len(file.document.parts) > 1 and file.opt_tools.name:
            raise refusal("bytecode holds one module: remove the `// -----` lines")
        work = partial(to_bytecode, text=file.document.buffer.text)
        _serve(request, file, work, lambda data: request.reply({"output": b64encode(data).decode()}))

    file.ask(request, start)


FEATURES[FROM_BYTECODE], FEATURES[TO_BYTECODE] = Feature(_from_bytecode), Feature(_to_bytecode)
ON_SAVE.append(_second_opinion)
PROVIDERS.append((types.CodeActionKind.RefactorRewrite, _actions))
RESOLVERS["opt-tool"] = _resolve

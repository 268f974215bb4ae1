"""The commands behind "Lower to...": every step of a lowering, and the levels and passes to choose from."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from pygls.exceptions import JsonRpcInvalidParams

from mlir_lsp.document.expectations import with_expected_muted
from mlir_lsp.execution.api import Run, lowered_by
from mlir_lsp.execution.protocol import LEVELS, Lowered, Lowering, Outcome
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.features import opt_tool
from mlir_lsp.server.features.commands import fields, first_line, watch
from mlir_lsp.server.protocol import Request, refusal
from mlir_lsp.server.session import Session, command
from mlir_lsp.source.diagnostics import Severity
from mlir_lsp.source.faults import Checkpoint

LOWER_TO, LIST_PASSES = "mlirLsp.lowerTo", "mlirLsp.listPasses"


class Target(NamedTuple):
    uri: str
    line: int
    level: str | None
    passes: list[str]
    checks: bool


def _target(arguments: Sequence[Any]) -> Target:
    match fields(arguments, uri=None, line=0, level=None, passes=None, checks=False):
        case [str(uri), int(line), str(level), None, bool(checks)]:
            if level not in LEVELS:
                raise JsonRpcInvalidParams(f"there is no level '{level}'; the levels are {', '.join(LEVELS)}")
            return Target(uri, line, level, [], checks)
        case [str(uri), int(line), None, list(passes), bool(checks)] if all(isinstance(p, str) for p in passes):
            return Target(uri, line, None, passes, checks)
    shape = "{uri: string, line?: integer, checks?: boolean} with either level: string or passes: string[]"
    raise JsonRpcInvalidParams(f"{LOWER_TO} takes one argument, {shape}")


@command(LOWER_TO)
def _lower_to(session: Session, request: Request, arguments: Sequence[Any]) -> None:
    target = _target(arguments)
    file = session.file(target.uri)

    def start(_: Checkpoint) -> None:
        # Not needed to start up.
        from mlir_lsp.ide.excerpts.functions import function_alone, function_at

        if opt_tool.needs_tool(file, target.passes):
            reply = partial(reply_with_steps, request, file, file.version)
            opt_tool.lower(request, file, target.line, target.passes, reply)
            return
        buffer = file.document.buffer
        offset = buffer.line_end(buffer.line_offset(target.line))
        part = file.document.part_at(offset)
        if part is None:
            raise refusal(f"{file.name} is too large to lower")
        first = buffer.position(part.start)[0]
        wanted = Lowering(target.level, target.passes, first, every_step=True, tool=opt_tool.typed_name(file))
        path, root = file.source.path, file.source.root
        function = function_at(part, offset)
        alone = function and function_alone(part, function, for_a_pass=bool(target.passes))
        only = function.symbol_name if function and alone else None
        run = Run(alone or part.buffer.text, "", checks=target.checks, path=path, root=root, lowering=wanted)
        wait, finish = partial(lowered_by, run, part.start), partial(_finish, request, file, file.version, only)
        watch(run, request, file, f"Lowering {file.name}", wait, finish)

    file.ask(request, start)


def _finish(
    request: Request, file: OpenDocument, version: int, only: str | None, result: tuple[Outcome, Lowered | None]
) -> None:
    outcome, lowered = result
    if lowered is None:
        message = "the lowering was cancelled" if outcome.status == "cancelled" else outcome.message
        raise refusal(message, status=outcome.status, missingPackage=outcome.missing_package)
    if file.is_closed:
        raise refusal(f"{file.name} has been closed")
    file.ask(request, lambda _: reply_with_steps(request, file, version, lowered, only))


def reply_with_steps(
    request: Request, file: OpenDocument, version: int, lowered: Lowered, only: str | None = None
) -> None:
    file.require_version(version)
    found = [replace(each, span=first_line(file, each.span)) for each in lowered.diagnostics]
    # Without a step, the errors are the document's own, and on show already.
    file.add_findings(LOWER_TO, version, with_expected_muted(file.document, found if lowered.steps else []))
    request.reply(
        {
            "version": version,
            "ok": all(diagnostic.severity is not Severity.ERROR for diagnostic in lowered.diagnostics),
            "function": only,
            "steps": lowered.steps,
            "command": lowered.command,
            "omitted": lowered.omitted,
            "missingPackage": lowered.missing_package,
            "diagnostics": [file.diagnostic(diagnostic) for diagnostic in found],
        }
    )


@command(LIST_PASSES)
def _list_passes(session: Session, request: Request, arguments: Sequence[Any]) -> None:
    def reply(file: OpenDocument | None) -> None:
        # The passes are not needed to start up.
        from mlir_lsp.pipeline.passes import PASSES
        from mlir_lsp.project.configuration.libraries import passes_of

        passes = [
            {
                "name": name,
                "summary": pass_.summary,
                "options": [
                    {"name": each.name, "default": each.default, "summary": each.summary} for each in pass_.options
                ],
                "upstream": pass_.upstream is not None,
            }
            for name, pass_ in (passes_of(file.document.config, file.document.registry) if file else PASSES).items()
        ]
        answer = {"levels": [{"name": name, "summary": text} for name, text in LEVELS.items()], "passes": passes}
        answer["runLines"] = [lens["command"]["arguments"][0] for lens in opt_tool.run_lenses(file)] if file else []
        if file and file.opt_tools.name:
            opt_tool.reply_with_passes(request, file, answer)
        else:
            request.reply(answer)

    [uri] = fields(arguments, uri=None)
    if uri is None:
        reply(None)
    else:
        file = session.file(uri)
        file.ask(request, lambda _: reply(file))

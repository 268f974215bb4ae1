"""Run lenses, and the commands that start and stop a run."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mlir_lsp.document.part import Part
from mlir_lsp.execution.api import Run
from mlir_lsp.execution.protocol import Outcome
from mlir_lsp.ide.links import find_file
from mlir_lsp.ide.runnables import function_to_run, runnables
from mlir_lsp.server.client import Client
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.features.commands import fields, first_line, watch
from mlir_lsp.server.features.opt_tool import run_lenses
from mlir_lsp.server.protocol import Json, Request, refusal
from mlir_lsp.server.session import Session, command, document_request
from mlir_lsp.source.diagnostics import Diagnostic, Severity, Span
from mlir_lsp.source.faults import Checkpoint

RUN, STOP, OUTPUT = "mlirLsp.run", "mlirLsp.stop", "mlirLsp/runOutput"
TIME_LIMIT = 30
MOST_OUTPUT = 1_000_000
#: How much output goes in the closing message, for editors that have nowhere else to show it.
_MOST_SHOWN = 1_000
#: Of output that is cut, this much of the end is kept too: the results and the buffers come last.
_KEPT_AT_END = 200_000


class Target(NamedTuple):
    uri: str
    function: str
    line: int
    arguments: list[str]
    checks: bool
    show_buffers: bool
    save_in: str | None


@document_request(types.TEXT_DOCUMENT_CODE_LENS, yields_to_edits=True)
def _lenses(file: OpenDocument, _: types.CodeLensParams, checkpoint: Checkpoint) -> list[Json]:
    lenses = run_lenses(file)
    for name, span, parameters in runnables(file.document, checkpoint):
        start = file.positions.position(span.start)
        listed = [{"name": parameter, "type": type_} for parameter, type_ in parameters]
        target = {"uri": file.uri, "function": name, "line": start["line"], "parameters": listed}
        run = {"title": "▶ Run…" if parameters else "▶ Run", "command": RUN, "arguments": [target]}
        lenses.append({"range": {"start": start, "end": start}, "command": run})
    for lens in lenses:
        lens["command"]["command"] += file.client.protocol.command_suffix
    return lenses


def _target(arguments: Sequence[Any]) -> Target:
    match fields(
        arguments, uri=None, function="main", line=0, arguments=[], checks=True, showBuffers=False, saveIn=None
    ):
        case [str(uri), str(name), int(line), list(values), bool(checks), bool(show), str() | None as save_in] if all(
            isinstance(value, str) for value in values
        ):
            return Target(uri, name, line, values, checks, show, save_in)
    shape = (
        "uri: string, function?, saveIn?: string, line?: integer, arguments?: string[], checks?, showBuffers?: boolean"
    )
    raise JsonRpcInvalidParams(f"{RUN} takes one argument, {{{shape}}}")


def _new_folder(target: Target) -> str | None:
    """A folder to save in, named after the function. It is made here, so that no file is ever overwritten."""
    if target.save_in is None:
        return None
    if not os.path.isabs(target.save_in):
        raise JsonRpcInvalidParams(f"saveIn must be an absolute path, but is '{target.save_in}'")
    name = re.sub(r"[^\w-]", "_", target.function)[:100]
    names = (f"{name}-{number}" for number in count(1))
    folder = next(path for name in names if not os.path.lexists(path := os.path.join(target.save_in, name)))
    try:
        os.mkdir(folder)
    except (OSError, ValueError) as error:
        raise refusal(f"cannot save in {target.save_in}: {getattr(error, 'strerror', error)}") from None
    return folder


def _located(argument: str, file: OpenDocument) -> str:
    """The server's own working folder means nothing to the user."""
    return str(find_file(argument, file.folders) or argument) if argument.endswith(".npy") else argument


@command(RUN)
def _run(session: Session, request: Request, arguments: Sequence[Any]) -> None:
    target = _target(arguments)
    file = session.file(target.uri)

    def start(_: Checkpoint) -> None:
        # Not needed to start up.
        from mlir_lsp.ide.excerpts.functions import function_alone

        near = file.document.buffer.line_offset(target.line)
        part, function = function_to_run(file.document, target.function, near)
        file.add_findings(RUN, file.version, [])
        folder = _new_folder(target)
        run = Run(
            function_alone(part, function) or part.buffer.text,
            target.function,
            [_located(argument, file) for argument in target.arguments],
            TIME_LIMIT,
            target.checks,
            print_arguments=target.show_buffers,
            save=folder,
            for_editor=True,
            path=file.source.path,
            root=file.source.root,
        )
        report = Report(request, file, target.function, part, folder)
        watch(run, request, file, f"Running @{target.function}", partial(run.wait, report.output.write), report.finish)

    file.ask(request, start)


@command(STOP)
def _stop(session: Session, request: Request, _: Sequence[Any]) -> None:
    for file in session.files.values():
        file.stop_background_work()
    request.reply(None)


class Report:
    """Tells the editor how a run goes. It is made in a job of the document, and used on another thread."""

    def __init__(self, request: Request, file: OpenDocument, function: str, part: Part, folder: str | None) -> None:
        self._folder = folder
        self._request, self._file, self._function, self._version = request, file, function, file.version
        self._text, self._part_start = part.buffer.text, part.start
        self._first_line = file.document.buffer.position(part.start)[0]
        self.output = Output(file.client, file.uri)

    def finish(self, outcome: Outcome) -> None:
        file, summary = self._file, f"@{self._function}: {outcome.message}"
        if outcome.status == "ok":
            summary = f"@{self._function} finished in {outcome.seconds:.2f} s"
            summary += f" ({outcome.call_seconds * 1000:.3g} ms in the function)" if outcome.call_seconds else ""
        if outcome.span:
            line = self._first_line + self._text.count("\n", 0, outcome.span.start) + 1
            summary = f"@{self._function}, line {line}: {outcome.message}"
            file.later(partial(self._mark, outcome.message, outcome.span.shifted(self._part_start)))
        if self._folder:
            # This succeeds only if nothing was saved.
            with suppress(OSError):
                os.rmdir(self._folder)
        saved = self._folder if self._folder and outcome.status == "ok" and os.path.isdir(self._folder) else None
        if saved:
            summary += f", and saved {', '.join(sorted(os.listdir(saved)))} in {saved}"
        if outcome.is_shortened and not self.output.is_wanted:
            # A client that takes the output itself can offer to save.
            summary += ". To get large buffers in full, use mlir-lsp run --save FOLDER"
        self.output.finish(summary, outcome.status in ("ok", "cancelled"))
        self._request.reply(
            {
                "status": outcome.status,
                "message": outcome.message,
                "seconds": outcome.seconds,
                "summary": summary,
                "shortened": outcome.is_shortened,
                "saved": saved,
                "missingPackage": outcome.missing_package,
            }
        )

    def _mark(self, message: str, span: Span) -> None:
        file = self._file
        # An error that stopped the run is on show already.
        is_known = any(known.span.start == span.start for known in file.diagnostics if known.severity is Severity.ERROR)
        if file.version == self._version and not is_known:
            fault = Diagnostic("run-failed", Severity.ERROR, message, first_line(file, span))
            file.add_findings(RUN, self._version, [fault])


class Output:
    """A client that asks for it gets our own notification; any other, log messages and a closing message."""

    def __init__(self, client: Client, uri: str) -> None:
        self._client, self._uri = client, uri
        self.is_wanted = client.protocol.options.get("runOutput") is True
        self._room, self._tail, self._open_line = MOST_OUTPUT, "", ""
        #: The end of what was cut.
        self._held = ""

    def write(self, text: str) -> None:
        room = self._room
        self._room -= len(text)
        if self._room < 0:
            self._held = (self._held + text[max(0, room) :])[-_KEPT_AT_END:]
            text = f"{text[:room]}\n[output cut at {MOST_OUTPUT:,} characters; its end follows]\n" if room >= 0 else ""
        if text:
            self._send(text)

    def _send(self, text: str) -> None:
        if self.is_wanted:
            self._client.protocol.tell(OUTPUT, {"uri": self._uri, "text": text})
            return
        self._tail = (self._tail + text)[-_MOST_SHOWN:]
        lines, end, self._open_line = (self._open_line + text).rpartition("\n")
        if end:
            self._client.log(lines)

    def finish(self, summary: str, is_fine: bool) -> None:
        if self._held:
            # The first line that is held may have lost its start.
            self._send(self._held.partition("\n")[2] or self._held)
        if not self.is_wanted:
            if self._open_line:
                self._client.log(self._open_line)
            kind = types.MessageType.Info if is_fine else types.MessageType.Error
            self._client.show(kind, f"{summary}\n{self._tail}".rstrip())

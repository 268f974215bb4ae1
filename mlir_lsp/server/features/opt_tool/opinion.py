"""A second opinion from the tool, on each save."""

from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mlir_lsp.document.expectations import with_expected_muted
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.features.opt_tool.background import in_background
from mlir_lsp.server.protocol import log
from mlir_lsp.server.session import ON_SAVE
from mlir_lsp.source.diagnostics import Diagnostic, Severity
from mlir_lsp.source.faults import Cancelled

if TYPE_CHECKING:
    from mlir_lsp.external.opt_tool.process import Tool


#: For each document, the tool that was last set to read it, and the last complaint.
_readers: "WeakKeyDictionary[OpenDocument, Tool]" = WeakKeyDictionary()
_complaints: WeakKeyDictionary[OpenDocument, str] = WeakKeyDictionary()


def _second_opinion(file: OpenDocument) -> None:
    def start() -> None:
        from mlir_lsp.external.opt_tool.process import ToolError
        from mlir_lsp.ide.opt_tool.opinion import second_opinion

        try:
            tool = file.opt_tools.tool(file.uri)
        except JsonRpcException as error:
            complain(error.message, error.message)
            return
        text, version = file.document.buffer.text, file.version
        if earlier := _readers.get(file):
            earlier.cancel()
        _readers[file] = tool

        def work() -> None:
            try:
                file.later(partial(publish, version, second_opinion(tool, text)))
            except ToolError as error:
                complain(error.headline, str(error))

        in_background(tool, work, log_failure, file)

    def complain(headline: str, message: str) -> None:
        # Editors that save by themselves would repeat it every second.
        if _complaints.get(file) != headline:
            _complaints[file] = headline
            file.client.show(types.MessageType.Warning, f"No second opinion on {file.name}: {message}")

    def log_failure(error: BaseException) -> None:
        if not isinstance(error, Cancelled):
            log.error("internal error in a second opinion", exc_info=error)

    def publish(version: int, found: list[Diagnostic]) -> None:
        def line(offset: int | None) -> int | None:
            return offset if offset is None else file.document.buffer.position(offset)[0]

        _complaints.pop(file, None)
        if version == file.version:
            ours = [known for known in file.document.diagnostics() if known.severity is Severity.ERROR]
            said = {line(at) for known in ours for at in (known.span.start, known.op_start)}
            news = [*file.document.config.apply([new for new in found if line(new.span.start) not in said])]
            file.add_findings("second opinion", version, with_expected_muted(file.document, news))

    if file.opt_tools.name:
        file.later(start)


ON_SAVE.append(_second_opinion)

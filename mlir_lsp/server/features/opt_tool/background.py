"""The tool is always waited for on a thread of its own."""

from collections.abc import Callable
from functools import partial
from threading import Thread
from typing import TYPE_CHECKING, Any

from mlir_lsp.document.part import Part
from mlir_lsp.server.client import Progress
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.protocol import Request, refusal
from mlir_lsp.source.faults import Cancelled, Checkpoint

if TYPE_CHECKING:
    from mlir_lsp.external.opt_tool.process import Tool


def in_background(
    tool: "Tool", work: Callable[[], None], fail: Callable[[BaseException], None], file: OpenDocument | None
) -> None:
    from mlir_lsp.external.opt_tool.process import ToolError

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


def serve(request: Request, file: OpenDocument, work: Callable[["Tool"], Any], finish: Callable[[Any], None]) -> None:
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
        in_background(tool, watch, request.fail, file)


def part_on(file: OpenDocument, line: int) -> Part:
    part = file.document.part_at(file.document.buffer.line_offset(line))
    if part is None:
        raise refusal(f"{file.name} is too large")
    return part

"""What the commands that lower and run share: reading their one argument, and waiting for a child process."""

from collections.abc import Callable, Sequence
from threading import Thread
from typing import Any, TypeVar

from mlir_lsp.execution.api import Run
from mlir_lsp.server.client import Progress
from mlir_lsp.server.documents import OpenDocument
from mlir_lsp.server.protocol import Request
from mlir_lsp.source.diagnostics import Span

Result = TypeVar("Result")


def fields(arguments: Sequence[Any], /, **defaults: Any) -> list[Any]:
    """Of a command's only argument, in the order of `defaults`."""
    given = arguments[0] if len(arguments) == 1 and isinstance(arguments[0], dict) else {}
    return [given.get(key, default) for key, default in defaults.items()]


def first_line(file: OpenDocument, span: Span) -> Span:
    """Enough of a loop or a function to underline."""
    return Span(span.start, min(span.end, file.document.buffer.line_end(span.start)))


def watch(
    run: Run,
    request: Request,
    file: OpenDocument,
    title: str,
    wait: Callable[[], Result],
    finish: Callable[[Result], None],
) -> None:
    """Waits and finishes on a thread of its own, so that the document can be edited meanwhile."""

    def work() -> None:
        try:
            with Progress(file.client, title, run.cancel) as progress:
                progress.show()
                result = wait()
            finish(result)
        except Exception as error:
            request.fail(error)
        finally:
            file.background_work.discard(run.cancel)

    file.background_work.add(run.cancel)
    request.on_cancel = run.cancel
    if request.is_cancelled or file.is_closed:
        run.cancel()
    Thread(target=work, daemon=True).start()

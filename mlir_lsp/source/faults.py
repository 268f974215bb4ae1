"""Our own failures, refusals, and stopping long work."""

import os
from collections.abc import Callable

#: When this is set, as in the tests, an internal error is raised and not only logged.
STRICT = "MLIR_LSP_STRICT"

#: Called every few milliseconds of long work, with the share done. It may block, or raise Cancelled.
Checkpoint = Callable[[float], None]


class Refused(Exception):
    """A request that is well formed, but cannot be met. The message tells the user why."""


class Cancelled(BaseException):
    """Not an Exception, so that the guards around hooks let it through."""


def share_of(checkpoint: Checkpoint | None, start: float, end: float) -> Checkpoint:
    """For a step that takes the work from `start` done to `end` done."""
    return lambda done: checkpoint(start + (end - start) * done) if checkpoint else None


def survive_internal_error(doing: str, error: Exception) -> None:
    if os.environ.get(STRICT):
        raise error
    import logging  # Slow to import, and almost never needed.

    logging.getLogger("mlir_lsp").error("internal error while %s", doing, exc_info=error)

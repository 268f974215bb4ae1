"""Starts the server on stdio, and ends it with its client."""

import gc
import logging
import os
import sys
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mlir_lsp.server.session import Session

_WATCH_SECONDS = 1
#: macOS gives a thread 512 KB, too little for deeply nested regions.
_STACK_BYTES = 64 << 20
_COMMON_METHODS = ("textDocument/didOpen", "textDocument/didChange", "textDocument/completion")
_TYPICAL = Path(__file__).with_name("typical.mlir")


def serve(opt_tool: str = "", opt_tool_seconds: float | None = None) -> int:
    # Importing the protocol's types makes many objects and no garbage.
    gc.disable()
    from mlir_lsp import __version__
    from mlir_lsp.server import features  # noqa: F401
    from mlir_lsp.server.session import Session
    from mlir_lsp.server.transport import Writer, claim_stdio, read_messages

    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    threading.stack_size(_STACK_BYTES)
    # The reading thread waits this long for a busy one, each time it needs the interpreter.
    sys.setswitchinterval(0.001)
    incoming, outgoing = claim_stdio()
    session = Session(__version__)
    session.opt_tools.start_with(opt_tool, opt_tool_seconds)
    session.protocol.open_uris = session.files
    session.protocol.set_writer(Writer(outgoing), include_headers=False)
    session.protocol.notifications["initialized"] = lambda _: _begin(session)
    _warm_up(session)
    gc.freeze()
    gc.enable()
    try:
        for body in read_messages(incoming):
            session.protocol.receive(body)
            del body
    except SystemExit as leaving:
        return 1 if leaving.code else 0
    except KeyboardInterrupt:
        return 1
    finally:
        session.end()
    return 0


def _begin(session: "Session") -> None:
    session.opt_tools.configure(session.protocol.options)
    session.configs.watch()
    session.dialects.start()
    if session.server.process_id:
        threading.Thread(target=_watch_client, args=(session, session.server.process_id), daemon=True).start()


def _warm_up(session: "Session") -> None:
    """Does now, while the editor is starting too, what the first file would otherwise wait for."""
    from mlir_lsp.dialects import bundled_registry
    from mlir_lsp.document.document import Document

    for method in _COMMON_METHODS:
        session.protocol.prepare(method)
    Document(_TYPICAL.read_text(encoding="utf-8"), bundled_registry()).analyse().diagnostics()


def _is_alive(process: int) -> bool:
    try:
        os.kill(process, 0)
    except (OSError, OverflowError) as error:
        return isinstance(error, PermissionError)
    return True


def _watch_client(session: "Session", process: int) -> None:
    """On Windows any signal kills. A client that we never see, as from a container, is left to end our input."""
    if os.name == "posix" and process > 0 and _is_alive(process):
        while _is_alive(process):
            time.sleep(_WATCH_SECONDS)
        session.end()
        os._exit(1)

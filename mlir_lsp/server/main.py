"""Starts the server on stdio, and ends it with its client."""

import gc
import logging
import os
import sys
import threading
import time
from threading import Thread
from typing import TYPE_CHECKING

from mlir_lsp.source.faults import survive_internal_error

if TYPE_CHECKING:
    from mlir_lsp.server.session import Session

_WATCH_SECONDS = 1
#: macOS gives a thread 512 KB, too little for deeply nested regions.
_STACK_BYTES = 64 << 20
_COMMON_DIALECTS = ("builtin", "func", "arith", "scf", "memref", "affine", "tensor", "linalg", "cf", "math", "vector")


def serve() -> int:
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
    session.protocol.set_writer(Writer(outgoing), include_headers=False)
    session.protocol.notifications["initialized"] = lambda _: _begin(session)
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
    Thread(target=_warm_up, args=(session,), daemon=True).start()
    if session.server.process_id:
        Thread(target=_watch_client, args=(session, session.server.process_id), daemon=True).start()


def _warm_up(session: "Session") -> None:
    """Loads what a first file is likely to need, until one is opened: that then loads only what it does need."""
    from mlir_lsp.dialects import bundled_registry

    for name in _COMMON_DIALECTS:
        time.sleep(0.005)
        if session.files:
            return
        with session.turns:
            try:
                bundled_registry().dialect(name)
            except Exception as error:
                survive_internal_error(f"loading the {name} dialect", error)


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

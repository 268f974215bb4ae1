"""Keeps Python's garbage collector off large IR: a full collection at 100,000 lines takes half a second."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

#: The IR of a text of at least this many characters is frozen: the collector no longer scans it.
BULK = 200_000

_is_scratch = ContextVar("is_scratch", default=False)


@contextmanager
def collector_paused(size: int) -> Iterator[None]:
    """Pauses the collector while `size` characters are parsed, and freezes the IR if that is large."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if size >= BULK and not _is_scratch.get():
            gc.freeze()
        if was_enabled:
            gc.enable()


@contextmanager
def scratch_work() -> Iterator[None]:
    """Marks work whose IR is thrown away. That IR is not frozen, so it is collected afterwards."""
    before = _is_scratch.set(True)
    try:
        with collector_paused(0):
            yield
    finally:
        _is_scratch.reset(before)


def release_memory() -> None:
    """Collects the IR of large documents that are gone."""
    if not _is_scratch.get():
        gc.unfreeze()
        gc.collect()
        gc.freeze()

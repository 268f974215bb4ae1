"""Keeps Python's garbage collector off large IR: a full collection at 100,000 lines takes half a second."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

#: From this many characters, what a parse makes is kept out of the collector's sight.
BULK = 200_000

_is_scratch = ContextVar("is_scratch", default=False)


@contextmanager
def collector_paused(size: int) -> Iterator[None]:
    """For making IR of `size` characters, of which nothing is garbage."""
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
    """For work whose IR is thrown away. It is collected afterwards, as what is frozen never would be."""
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

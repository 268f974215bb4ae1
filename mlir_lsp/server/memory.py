"""Returns to the system what a large document used."""

import ctypes
import gc
import sys
from functools import _lru_cache_wrapper


def give_back() -> None:
    """Python frees memory a megabyte at a time, and a few cached types scattered through it would pin it all."""
    gc.unfreeze()
    for thing in gc.get_objects():
        # A cache with no bound holds things that are made once, not things from documents.
        if type(thing) is _lru_cache_wrapper and thing.cache_info().maxsize:
            thing.cache_clear()
    gc.collect()
    gc.freeze()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

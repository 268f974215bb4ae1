"""A search of any directed graph, such as a region's blocks or a project's includes."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def reachable(starts: Iterable[T], successors: Callable[[T], Iterable[T]]) -> set[T]:
    """Returns the starts, and all that can be reached from them."""
    found = set(starts)
    pending = list(found)
    while pending:
        new = set(successors(pending.pop())) - found
        found |= new
        pending += new
    return found

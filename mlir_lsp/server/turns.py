"""Threads take turns at IR, so that documents can share types, definitions and caches without locks."""

from collections import deque
from threading import Lock


class Turns:
    """A lock that is handed on in the order of asking."""

    def __init__(self) -> None:
        self._guard = Lock()
        #: The holder, then those that wait. Each waits on its own lock.
        self._line: deque[Lock] = deque()

    def __enter__(self) -> None:
        ticket = Lock()
        with self._guard:
            if self._line:
                ticket.acquire()
            self._line.append(ticket)
        ticket.acquire()

    def __exit__(self, *_: object) -> None:
        with self._guard:
            self._line.popleft()
            if self._line:
                self._line[0].release()

    def give_way(self) -> None:
        """The holder lets all who wait go first."""
        if len(self._line) > 1:
            self.__exit__()
            self.__enter__()

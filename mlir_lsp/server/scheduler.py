"""Runs the jobs of all open documents on a few shared threads.

One job runs at a time, so documents can share types, definitions and caches without locks. A long job lets others run
by calling `give_way`. It keeps its thread meanwhile, so there is a thread for each job that is under way, and none for
a document that is idle or waiting.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Lock, Thread
from typing import NamedTuple

#: The most idle threads that are kept, short jobs that are under way at once, and heavy jobs likewise.
FEW = 4
#: A job that has run for this many seconds is long. Jobs wait for short ones to end, but not for long ones.
_LONG_SECONDS = 0.05
#: Seconds that a lane must be without a job to count as quiet.
QUIET = 0.15


class Job(NamedTuple):
    #: It must not raise.
    run: Callable[[], None]
    #: The user is waiting for it, so its lane goes before the others that wait.
    is_urgent: bool = False
    #: It is known to be long, as reading a large file is.
    is_heavy: bool = False


class Lane:
    """One document's jobs, which run in the order they came. Only the scheduler changes it."""

    def __init__(self) -> None:
        self.waiting: deque[Job] = deque()
        #: How many jobs it has ever been given.
        self.received = 0
        #: While one of its jobs is under way: the lock on which that job's thread waits for its turn.
        self.wake: Lock | None = None
        #: Of that job: whether it is heavy, and for how long it has run.
        self.is_heavy = False
        self.seconds = 0.0


class Scheduler:
    def __init__(self) -> None:
        self._guard = Lock()
        #: The lane whose job is running, and since when.
        self._running: Lane | None = None
        self._since = 0.0
        #: The lanes that wait for a turn, as ordered sets. Urgent ones go first, and the rest take turns.
        self._urgent: dict[Lane, None] = {}
        self._line: dict[Lane, None] = {}
        #: After a few, one of the rest goes first, so that a stream of requests starves nobody.
        self._urgent_in_a_row = 0
        self._under_way: set[Lane] = set()
        self._idle_threads: list[Lock] = []
        self._alarms: SimpleQueue[tuple[float, Lane, int, Job]] = SimpleQueue()
        Thread(target=self._ring_alarms, name="alarms", daemon=True).start()

    def submit(self, lane: Lane, job: Job) -> None:
        """From any thread."""
        with self._guard:
            lane.waiting.append(job)
            lane.received += 1
            if lane.wake is None:
                self._enqueue(lane, job.is_urgent)
                self._hand_on()

    def submit_when_quiet(self, lane: Lane, job: Job) -> None:
        """Submits the job after `QUIET` seconds, unless the lane has been given another by then."""
        self._alarms.put((time.monotonic() + QUIET, lane, lane.received, job))

    def give_way(self) -> None:
        """Called by the running job. Returns once the lanes that can run have had a turn."""
        if not (self._urgent or self._line):
            return
        with self._guard:
            lane = self._running
            assert lane and lane.wake
            wake = lane.wake
            lane.seconds += time.monotonic() - self._since
            self._line[lane] = None
            self._running = None
            self._hand_on()
        wake.acquire()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """For a thread that is not one of ours, to touch what the documents share."""
        lane = Lane()
        wake = lane.wake = _held_lock()
        with self._guard:
            self._line[lane] = None
            self._hand_on()
        wake.acquire()
        try:
            yield
        finally:
            with self._guard:
                self._running = None
                self._hand_on()

    def _enqueue(self, lane: Lane, is_urgent: bool) -> None:
        if is_urgent:
            self._line.pop(lane, None)
            self._urgent[lane] = None
        elif lane not in self._urgent:
            self._line[lane] = None

    def _hand_on(self) -> None:
        """If no job is running, wakes the next. The caller holds the guard."""
        lane = None if self._running else self._take_next()
        if lane is None:
            return
        self._running = lane
        self._since = time.monotonic()
        if lane.wake is None:
            lane.wake = self._idle_threads.pop() if self._idle_threads else self._start_thread()
            lane.is_heavy = lane.waiting[0].is_heavy
            lane.seconds = 0.0
            self._under_way.add(lane)
        lane.wake.release()

    def _take_next(self) -> Lane | None:
        """The first lane that can run. A job that has not begun takes another thread, so it may have to wait."""
        short = sum(lane.seconds < _LONG_SECONDS for lane in self._under_way)
        heavy = sum(lane.is_heavy for lane in self._under_way)
        lines = [(self._urgent, FEW), (self._line, 1)]
        for line, most_short in lines if self._urgent_in_a_row < FEW else reversed(lines):
            for lane in line:
                if lane.wake or (short < most_short and (heavy < FEW or not lane.waiting[0].is_heavy)):
                    del line[lane]
                    self._urgent_in_a_row = self._urgent_in_a_row + 1 if line is self._urgent and self._line else 0
                    return lane
        return None

    def _start_thread(self) -> Lock:
        wake = _held_lock()
        Thread(target=self._work, args=(wake,), name="jobs", daemon=True).start()
        return wake

    def _work(self, wake: Lock) -> None:
        is_kept = True
        while is_kept and wake.acquire():
            lane = self._running
            assert lane
            lane.waiting.popleft().run()
            is_kept = self._finish(lane, wake)

    def _finish(self, lane: Lane, wake: Lock) -> bool:
        """Tells whether the job's thread is kept for another."""
        with self._guard:
            self._under_way.remove(lane)
            self._running = lane.wake = None
            is_kept = len(self._idle_threads) < FEW
            if is_kept:
                self._idle_threads.append(wake)
            if lane.waiting:
                self._enqueue(lane, lane.waiting[0].is_urgent or lane.waiting[-1].is_urgent)
            self._hand_on()
        return is_kept

    def _ring_alarms(self) -> None:
        """Every alarm has the same delay, so they come in the order in which they are due."""
        while True:
            due, lane, received, job = self._alarms.get()
            if lane.received == received:
                time.sleep(max(0.0, due - time.monotonic()))
            if lane.received == received:
                self.submit(lane, job)
            # Or the last document would stay in memory after it is closed.
            del job


def _held_lock() -> Lock:
    lock = Lock()
    lock.acquire()
    return lock

"""All long work, for every visitor, with progress and cancelling.

Small work is first tried on the caller's own thread. Other work starts among the short jobs, which
never queue behind a long one. Once it has run for a turn it is long, and long jobs take turns:
each pauses in its `report` while others are waiting.
"""

import math
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, Protocol, TypeVar, TypeVarTuple

from svm_playground.capacity import CORES, KERNEL_CACHES_MB
from svm_playground.turns import Places

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

WORKERS = min(4, max(2, CORES - 1))
MAX_LONG_JOBS = 8  # begun and unfinished; a paused job keeps its memory
CACHE_MB = min(1000, KERNEL_CACHES_MB // MAX_LONG_JOBS)
QUICK_SECONDS = 0.3
TURN_SECONDS = 1.0

_short = Places(2 * WORKERS, lease=2 * TURN_SECONDS)
_long = Places(MAX_LONG_JOBS)
_turns = Places(WORKERS, lease=5 * TURN_SECONDS)
_unfinished: "weakref.WeakSet[Job[Any]]" = weakref.WeakSet()


class Report(Protocol):
    """Told the fraction done, what is going on and any result so far. It may pause, or raise."""

    def __call__(self, fraction: float, status: str, partial: Any = None, /) -> None: ...


def no_progress(fraction: float, status: str, partial: Any = None) -> None:
    """The `Report` of work that nobody follows."""


class Interrupted(Exception):
    """Raised inside a job's work, by `Job.report`, to make it give way."""


class Job(Generic[T]):
    """The call `function(*arguments, report)`. `value` is its result, or the last partial one."""

    def __init__(self, function: Callable[[*Arguments, Report], T], *arguments: *Arguments) -> None:
        self.call: tuple[Any, ...] = function, *arguments
        self.value: T | None = None
        self.previous: T | None = None  # the result that this job is to replace
        self.error: Exception | None = None
        self.fraction = 0.0
        self.status = "Starting"
        self.cancelled = False
        self.is_waiting = False
        self.outlasts_page = False
        self._deadline = self._turn_ends = math.inf
        self._pausing = threading.Lock()
        self._finished = threading.Event()

    @property
    def running(self) -> bool:
        return not (self._finished.is_set() or self.cancelled)

    @property
    def latest(self) -> T | None:
        """The result or, until there is one, the one before."""
        return self.value if self._finished.is_set() and not self.cancelled else self.previous

    def report(self, fraction: float, status: str, partial: T | None = None) -> None:
        """The work calls this often, and lets the `Interrupted` that it may raise pass."""
        if self.cancelled or time.monotonic() > self._deadline:
            raise Interrupted
        self.fraction, self.status = min(max(fraction, 0.0), 1.0), status or self.status
        if partial is not None:
            self.value = partial
        with self._pausing:  # so that each of the work's threads pauses here
            if time.monotonic() > self._turn_ends:
                self._next_turn()

    def cancel(self) -> None:
        """Stop the work, keeping the last partial value."""
        self.cancelled |= not self._finished.is_set()

    def wait(self, seconds: float | None = None) -> None:
        self._finished.wait(seconds)

    def attempt(self, seconds: float = math.inf) -> None:
        """Do the work on this thread, unless it takes longer than `seconds`."""
        self._deadline = time.monotonic() + seconds
        function, *arguments = self.call
        try:
            self.report(0.0, "Working")
            self.value = function(*arguments, self.report)
        except Interrupted:
            if not self.cancelled:
                return
        except Exception as error:  # handed to whoever shows the job
            self.error = error
        self._finished.set()

    def work(self) -> None:
        """Do the work on this thread, in turns with all other jobs."""
        with suppress(Interrupted):
            self._take(_short)
            self.attempt()
            if self.running:  # it proved long when there was no room for that, so it starts again
                _long.take(self, self._waiting)
                self._take(_turns)
                self.attempt()
        for places in (_short, _turns, _long):
            places.give_up(self)
        self._finished.set()

    def _next_turn(self) -> None:
        _short.give_up(self)
        _turns.give_up(self)
        _long.take(self, _interrupt)
        self._take(_turns)

    def _take(self, places: Places) -> None:
        status = self.status
        places.take(self, self._waiting)
        self.status, self.is_waiting = status, False
        self._turn_ends = time.monotonic() + TURN_SECONDS

    def _waiting(self, ahead: int) -> None:
        if self.cancelled:
            raise Interrupted
        self.status, self.is_waiting = f"Waiting for its turn, with {ahead} ahead", True


def _interrupt(ahead: int) -> None:
    raise Interrupted


class Jobs:
    """One workspace's jobs: one to a named slot, replaced when the call changes."""

    def __init__(self) -> None:
        self._slots: dict[str, Job[Any]] = {}
        self._interrupted: set[str] = set()  # slots whose job starts afresh when next asked for

    def __del__(self) -> None:
        self.clear()

    def run(
        self,
        slot: str,
        function: Callable[[*Arguments, Report], T],
        *arguments: *Arguments,
        small: bool = False,
    ) -> Job[T]:
        """The job for this call, started if new. `small` work is light and reports often.

        The call is its own key, so `function` must depend on nothing but its frozen arguments.
        """
        if not self.has(slot, function, *arguments):
            job = Job(function, *arguments)
            job.previous = self.latest(slot)
            self.drop(slot)
            self._slots[slot] = job
            _start(job, small)
        job = self._slots[slot]
        if job.latest is job.value is not None:
            job.previous = None
        return job

    def has(self, slot: str, *call: object) -> bool:
        """Whether this call has been started."""
        job = self._slots.get(slot)
        return job is not None and job.call == call and slot not in self._interrupted

    def latest(self, slot: str) -> Any:
        return job.latest if (job := self._slots.get(slot)) else None

    def is_running(self, slot: str) -> bool:
        job = self._slots.get(slot)
        return job is not None and job.running

    def drop(self, slot: str) -> None:
        self._interrupted.discard(slot)
        if job := self._slots.pop(slot, None):
            job.cancel()

    def leave_page(self) -> None:
        """Stop the work that only the page that is being left was waiting for."""
        for slot, job in self._slots.items():
            if job.running and not job.outlasts_page:
                job.cancel()
                self._interrupted.add(slot)

    def leave_data(self) -> None:
        """Drop every job but those under way that outlast their page."""
        for slot, job in list(self._slots.items()):
            if not (job.running and job.outlasts_page):
                self.drop(slot)

    def clear(self) -> None:
        for slot in list(self._slots):
            self.drop(slot)


def _start(job: Job[Any], small: bool) -> None:
    if small:
        job.attempt(QUICK_SECONDS)
    if job.running:
        _unfinished.add(job)
        threading.Thread(target=job.work, name="job").start()
        job.wait(0 if small else QUICK_SECONDS / 2)


def cancel_all() -> None:
    """Let the process exit without waiting for anybody's fit."""
    for job in list(_unfinished):
        job.cancel()

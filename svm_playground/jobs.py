"""All long work: one bounded pool for every visitor, with progress and cancelling.

Small work is first tried on the caller's own thread, so a live refit never waits behind anybody's
long fit. What overruns there, and all large work, queues for the pool.
"""

import os
import threading
import time
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, Protocol, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

WORKERS = min(4, max(2, (os.cpu_count() or 1) - 1))
MEMORY_BUDGET_MB = 2000  # for the kernel caches of all running fits together
CACHE_MB = MEMORY_BUDGET_MB // WORKERS
QUICK_SECONDS = 0.3
WAITING = "Waiting for other fits to finish"

_pool = ThreadPoolExecutor(WORKERS, thread_name_prefix="job")
_unfinished: "weakref.WeakSet[Job[Any]]" = weakref.WeakSet()


class Report(Protocol):
    """Told the fraction done, what is going on and any result so far. It may raise, to stop."""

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
        self.status = WAITING
        self.cancelled = False
        self.outlasts_page = False
        self._deadline = float("inf")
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

    def cancel(self) -> None:
        """Stop the work, keeping the last partial value."""
        self.cancelled |= not self._finished.is_set()

    def wait(self, seconds: float | None = None) -> None:
        self._finished.wait(seconds)

    def attempt(self, seconds: float = float("inf")) -> None:
        self._deadline = time.monotonic() + seconds
        function, *arguments = self.call
        try:
            self.report(0.0, "Working")
            self.value = function(*arguments, self.report)
        except Interrupted:
            if not self.cancelled:
                self.status = WAITING
                return
        except Exception as error:  # handed to whoever shows the job
            self.error = error
        self._finished.set()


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

    def clear(self) -> None:
        for slot in list(self._slots):
            self.drop(slot)


def _start(job: Job[Any], small: bool) -> None:
    if small:
        job.attempt(QUICK_SECONDS)
    if job.running:
        _unfinished.add(job)
        _pool.submit(job.attempt)
        job.wait(0 if small else QUICK_SECONDS / 2)


def cancel_all() -> None:
    """Let the process exit without waiting for anybody's fit."""
    for job in list(_unfinished):
        job.cancel()

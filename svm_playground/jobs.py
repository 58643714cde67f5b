"""All long work: one bounded pool for every visitor, with progress and cancelling.

Small work is first tried on the caller's own thread, so a live refit never waits behind anybody's
long fit. What overruns there, and all large work, queues for the pool.
"""

import os
import threading
import time
import weakref
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, TypeVar

T = TypeVar("T")

WORKERS = min(4, max(2, (os.cpu_count() or 1) - 1))
MEMORY_BUDGET_MB = 2000  # for the kernel caches of all running fits together
CACHE_MB = MEMORY_BUDGET_MB // WORKERS
QUICK_SECONDS = 0.3

_pool = ThreadPoolExecutor(WORKERS, thread_name_prefix="job")
_unfinished: "weakref.WeakSet[Job[Any]]" = weakref.WeakSet()


class Interrupted(Exception):
    """Raised inside a job's work, by `Job.report`, to make it give way."""


class Job(Generic[T]):
    """One piece of work. `value` is its result, or what it has reported so far."""

    def __init__(self, key: Hashable) -> None:
        self.key = key
        self.value: T | None = None
        self.error: Exception | None = None
        self.fraction = 0.0
        self.status = "Waiting for other fits to finish"
        self.cancelled = False
        self._deadline = float("inf")
        self._finished = threading.Event()

    @property
    def running(self) -> bool:
        return not (self._finished.is_set() or self.cancelled)

    def report(self, fraction: float, status: str = "", partial: T | None = None) -> None:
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

    def attempt(self, work: "Callable[[Job[T]], T]", seconds: float = float("inf")) -> None:
        self._deadline = time.monotonic() + seconds
        try:
            self.report(0.0, "Working")
            self.value = work(self)
        except Interrupted:
            if not self.cancelled:
                self.status = "Waiting for other fits to finish"
                return
        except Exception as error:  # handed to whoever shows the job
            self.error = error
        self._finished.set()


class Jobs:
    """One visitor's jobs: one to a named slot, replaced when its key changes."""

    def __init__(self) -> None:
        self._slots: dict[str, Job[Any]] = {}

    def __del__(self) -> None:
        self.clear()

    def run(self, slot: str, key: Hashable, work: Callable[[Job[T]], T], *, small: bool) -> Job[T]:
        """The job for `key`, started if new. `small` work needs little memory and reports often."""
        if (job := self._slots.get(slot)) and job.key == key:
            return job
        self.drop(slot)
        job = self._slots[slot] = Job[T](key)
        if small:
            job.attempt(work, QUICK_SECONDS)
        if job.running:
            _unfinished.add(job)
            _pool.submit(job.attempt, work)
            job.wait(0 if small else QUICK_SECONDS / 2)
        return job

    def get(self, slot: str, key: Hashable) -> Job[Any] | None:
        """The job for `key`, if it has been started."""
        job = self._slots.get(slot)
        return job if job and job.key == key else None

    def is_running(self, slot: str) -> bool:
        job = self._slots.get(slot)
        return job is not None and job.running

    def drop(self, slot: str) -> None:
        if job := self._slots.pop(slot, None):
            job.cancel()

    def drop_running(self, *, keep: Callable[[str], bool]) -> None:
        for slot, job in list(self._slots.items()):
            if job.running and not keep(slot):
                self.drop(slot)

    def clear(self) -> None:
        for slot in list(self._slots):
            self.drop(slot)


def cancel_all() -> None:
    """Let the process exit without waiting for anybody's fit."""
    for job in list(_unfinished):
        job.cancel()

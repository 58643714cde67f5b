"""Long work in short pieces: on several threads, with progress, a time limit and a way to stop."""

import functools
import math
import os
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import TypeVar

import joblib

from svm.compiled.jit import seconds_compiling

Item = TypeVar("Item")

REPORT_EVERY = 0.025  # seconds


@dataclass(frozen=True)
class Progress:
    """How far a fit has come. `fraction` is a rough share from 0 to 1 that never falls."""

    iterations: int
    violation: float
    seconds: float
    fraction: float


class _CancelledError(Exception):
    """Unwinds a thread once another has failed or been interrupted."""


@functools.cache
def _cores() -> int:
    return int(joblib.cpu_count())


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """The helper threads that all fits share. A forked process needs its own, hence the key."""
    return ThreadPoolExecutor(max(1, _cores() - 1), thread_name_prefix="svm")


class Runner:
    """Runs one fit or prediction. `progress` is only ever called on the thread that made it."""

    def __init__(
        self,
        n_jobs: int | None = None,
        time_limit: float | None = None,
        progress: Callable[[Progress], object] | None = None,
        problems: int = 1,
    ) -> None:
        wanted = -1 if n_jobs is None else n_jobs
        self.threads = max(1, min(wanted, _cores()) if wanted > 0 else _cores() + 1 + wanted)
        self.time_limit = math.inf if time_limit is None else time_limit
        self.busy = False  # are the helpers already at work?
        self._progress = progress
        self._problems = problems
        self._latest: dict[int, tuple[int, float, float]] = {}
        self._owner = threading.get_ident()
        self._started = self._reported = time.perf_counter()
        self._paused = -seconds_compiling()
        self._failure: BaseException | None = None

    @property
    def out_of_time(self) -> bool:
        """Has the time limit passed? Compiling does not count, nor time spent in `progress`."""
        spent = time.perf_counter() - self._started
        return spent - seconds_compiling() - self._paused >= self.time_limit

    def pause_clock(self, seconds: float) -> None:
        """Leave some time out of the limit."""
        self._paused += seconds / self._problems

    def record(self, problem: int, iterations: int, violation: float, fraction: float) -> None:
        """Record where one of the fit's dual problems stands."""
        # A dual may be solved in rounds, each of which counts from 0.
        steps, _, share = self._latest.get(problem, (0, 0.0, 0.0))
        self._latest[problem] = max(iterations, steps), violation, max(fraction, share)
        self.poll()

    def poll(self) -> None:
        """Call between pieces of work: reports progress when due, and raises if told to stop."""
        if self._failure is not None:
            raise _CancelledError
        if self._progress is None or threading.get_ident() != self._owner:
            return
        now = time.perf_counter()
        if now - self._reported >= REPORT_EVERY:
            self._reported = now
            latest = list(self._latest.values()) or [(0, math.inf, 0.0)]
            iterations, violations, fractions = zip(*latest, strict=True)
            share = sum(fractions) / self._problems
            self._progress(Progress(sum(iterations), max(violations), now - self._started, share))
            self._paused += time.perf_counter() - now

    def in_pieces(self, work: Callable[[int], object], count: int, step: int) -> None:
        """Call `work` with 0, step, 2·step and so on below `count`, sharing them if several."""
        if count <= step:
            work(0)
        else:
            self.each(work, range(0, count, step), share=not self.busy)

    def each(self, work: Callable[[Item], object], items: Iterable[Item], share: bool) -> None:
        """Call `work` on every item; if `share`, idle helper threads take items too.

        The caller always works and never waits for a helper to start, so calls may nest, and a
        pool that is busy with other fits delays nobody.
        """
        items = list(items)
        queue = iter(items)

        def work_through() -> None:
            try:
                for item in queue:
                    self.poll()
                    work(item)
            except BaseException as error:
                self._failure = self._failure or error

        was_busy, self.busy = self.busy, self.busy or (share and len(items) >= self.threads)
        count = self.threads - 1 if share else 0
        helpers = [_pool(os.getpid()).submit(work_through) for _ in range(count)]
        work_through()
        running = [helper for helper in helpers if not helper.cancel()]
        while running:
            try:
                running = list(wait(running, REPORT_EVERY).not_done)
                self.poll()
            except BaseException as error:
                self._failure = self._failure or error
        self.busy = was_busy
        if self._failure is not None:
            raise self._failure

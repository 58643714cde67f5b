"""The kernel rows that SMO may use at present, within a budget of memory.

SMO moves only variables whose row is here, so it never waits for one. Between its slices, the
rows of the worst violators are computed in a batch, which is several times quicker than singly.
"""

import numpy as np

from svm.active import ActiveSet
from svm.arrays import Indices, aligned, padded
from svm.compiled.optimality import worst_violators
from svm.gram import CHEAP, Gram
from svm.runner import Runner

MIN_ROWS = 8  # held whatever the budget
ALL_AT_ONCE = 4e6  # a matrix of less arithmetic is quicker to compute than to choose from


class RowCache:
    """Rows of K among the active variables. k's is `K[slot[k]]`, or absent if `slot[k]` is −1."""

    def __init__(self, gram: Gram, rows: Indices, megabytes: float, runner: Runner) -> None:
        self._gram, self._all_rows, self._runner = gram, rows, runner
        width = padded(len(rows), np.float32)
        count = min(len(rows), max(MIN_ROWS, int(megabytes * 2**20 / (8 * width))))
        self._memory = aligned((count, width), np.float64, np.empty).ravel()
        self.active_set: ActiveSet | None = None

    def refill(self, active: ActiveSet) -> None:
        """Make sure that the variables most worth moving have their rows."""
        if active is not self.active_set:
            self._start(active)
        if self.used == active.count:
            return
        # Few enough that most get used, and enough to repay the call from Python.
        batch = int(max(48, 0.15 * active.free, 1e6 / (active.count * self._gram.cost)))
        batch = min(batch, 512, len(self.K) // 4 if len(self.K) < active.count else batch)
        room = len(self.K)
        if self._gram.cost < CHEAP and active.count > 2000:  # recompute rather than keep many
            room = min(room, 2 * active.free + 12 * batch)
        wanted = worst_violators(active.violations, self.slot, active.violation, batch)
        self._fetch(active, wanted, room)

    def _start(self, active: ActiveSet) -> None:
        memory, width = self._memory.view(active.state.dtype), active.state.shape[1]
        capacity = min(active.count, len(memory) // width)
        self.K = memory[: capacity * width].reshape(capacity, width)
        self.active_set, self._rows = active, self._all_rows[active.members]
        self.slot, self.used = np.full(active.count, -1), 0
        if capacity == active.count and capacity**2 * self._gram.cost < ALL_AT_ONCE:
            self._fetch(active, np.arange(capacity), capacity)
        elif active.free:
            self._fetch(active, active.are_free().nonzero()[0][:capacity], capacity)

    def _fetch(self, active: ActiveSet, wanted: Indices, room: int) -> None:
        """Compute absent rows. Past `room` in all, they replace the mildest violators."""
        end = max(self.used, min(self.used + len(wanted), room))
        slots, self.used = np.arange(self.used, end), end
        if short := len(wanted) - len(slots):
            (held,) = (self.slot >= 0).nonzero()
            share = active.violations[:, held].max(axis=0) / active.violation
            worth = np.where(share >= 1, 2, share + active.are_free(held))
            evicted = held[worth.argpartition(short - 1)[:short]]
            slots = np.concatenate([slots, self.slot[evicted]])
            self.slot[evicted] = -1
        if len(wanted):
            self._gram.fill(self._rows[wanted], self._rows, self.K, slots, self._runner)
            self.slot[wanted] = slots

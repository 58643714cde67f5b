"""A search's results, and the collecting of them while it runs."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm.arrays import Floats, Indices
from svm.runner import REPORT_EVERY
from svm.search.fold import Outcome, Params

TIE = 1e-12  # means closer than this differ only by the order of their sums


@dataclass(frozen=True, eq=False)
class Search:
    """Arrays have a row for each of `params` and a column for each fold."""

    params: list[Params]
    fold_scores: Floats
    """NaN where no model could be fitted, or none has been yet."""
    n_support: Indices
    converged: NDArray[np.bool_]
    done: NDArray[np.bool_]

    @property
    def mean_score(self) -> Floats:
        return np.asarray(self.fold_scores.mean(axis=1))

    @property
    def best_index(self) -> int:
        """The first cell with the highest mean, among those that converged on every fold."""
        means = np.where(self.converged.all(axis=1), self.mean_score, np.nan)
        if np.isnan(means).all():
            raise ValueError(
                "No cell has a converged fit and a score on every fold. Scale the features, "
                "lower C, or use fewer folds."
            )
        return int(np.argmax(means >= np.nanmax(means) - TIE * abs(np.nanmax(means))))

    @property
    def best_params(self) -> Params:
        return self.params[self.best_index]

    @property
    def best_score(self) -> float:
        return float(self.mean_score[self.best_index])


class Monitor:
    """Collects outcomes and reports progress. Tasks in its process learn from it when to stop."""

    def __init__(
        self,
        params: Sequence[Params] = (),
        folds: int = 0,
        progress: Callable[[Search], object] | None = None,
    ) -> None:
        shape = len(params), folds
        self.timed_out: set[int] = set()  # cells that ran out of time on one fold skip the others
        self._params, self._progress = list(params), progress
        self._arrays = (
            np.full(shape, np.nan),
            np.zeros(shape, np.intp),
            *np.zeros((2, *shape), bool),
        )
        self._lock = threading.Lock()
        self._due = 0.0
        self._reason: BaseException | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Monitor, ()

    def so_far(self) -> Search:
        return Search(self._params, *(array.copy() for array in self._arrays))

    def record(self, cells: Sequence[int], fold: int, outcomes: Sequence[Outcome]) -> None:
        *columns, _ = zip(*outcomes, strict=True)
        with self._lock:
            for array, values in zip(self._arrays, [*columns, True], strict=True):
                array[cells, fold] = values
        self.poll()

    def poll(self, *_: object) -> None:
        with self._lock:
            if self._progress and self._reason is None and time.perf_counter() >= self._due:
                try:
                    self._progress(self.so_far())
                except Exception as error:
                    self._reason = error
                self._due = time.perf_counter() + REPORT_EVERY
        if self._reason is not None:
            raise self._reason

    def stop(self, reason: BaseException) -> None:
        self._reason = self._reason or reason

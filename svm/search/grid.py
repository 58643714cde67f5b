"""The search itself: cut the grid into tasks, run them through joblib, and gather the results."""

import threading
import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import ParameterGrid, check_cv
from sklearn.pipeline import Pipeline
from sklearn.utils import column_or_1d, indexable

from svm.arrays import Floats, Indices
from svm.base import BaseSVM
from svm.inputs import check_parameters
from svm.runner import REPORT_EVERY
from svm.search import scores
from svm.search.fold import FAILED, Fold, Outcome, Params, prepare, svm_in
from svm.search.shared_kernel import MATRICES_PER_TASK, SharedKernelFold, can_share, megabytes

MIN_CELLS = 8  # in a task, so that most fits have a solution to start from
FEW_ROWS = 250  # up to here, threads cost more than they save, and tasks are five times as long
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


def grid_search(
    estimator: Any,
    X: Any,
    y: Any,
    param_grid: Any,
    cv: Any = 5,
    *,
    scoring: Any = None,
    n_jobs: int | None = None,
    progress: Callable[[Search], object] | None = None,
) -> Search:
    """Cross-validate an `SVC`, an `SVR`, or a `Pipeline` that ends in one, at every grid point.

    `param_grid`, `cv` and `scoring` are as in `GridSearchCV`, with the SVM's bare parameter names.
    Tasks run on `n_jobs` threads, by default one a core, or wherever `joblib.parallel_config`
    sends them. `progress` is given the results so far, many times a second and from one thread at
    a time; an exception from it stops the search.
    """
    model = clone(estimator[-1] if isinstance(estimator, Pipeline) else estimator)
    params = _checked(param_grid, svm_in(model))
    X, y = indexable(X, column_or_1d(y))
    splits = list(check_cv(cv, y, classifier=is_classifier(model)).split(X, y))
    shape = len(params), len(splits)
    arrays = np.full(shape, np.nan), np.zeros(shape, np.intp), *np.zeros((2, *shape), bool)
    monitor = _Monitor(progress, lambda: Search(params, *(array.copy() for array in arrays)))

    scorers = _metric_or_scorer(estimator, model, params, scoring)
    folds = []
    for train, test in splits:
        monitor.poll()
        folds.append(prepare(estimator, model, X, y, train, test, scorers))
    runs = _runs(params, MIN_CELLS * (1 if len(folds[0].y) > FEW_ROWS else 5))
    workers, threads = _plan_workers(folds, params, len(runs), n_jobs)

    tasks = (
        joblib.delayed(_run_task)(fold, {k: params[k] for k in run}, monitor, (run, column))
        for run in runs
        for column, fold in enumerate(workers)
    )
    pool = joblib.Parallel(threads, prefer="threads", return_as="generator_unordered", batch_size=1)
    finished: Generator[tuple[Any, list[Outcome]], None, None] = pool(tasks)
    try:
        for where, outcomes in finished:
            with monitor.lock:
                *columns, _ = zip(*outcomes, strict=True)
                for array, values in zip(arrays, [*columns, True], strict=True):
                    array[where] = values
            monitor.poll()
    except BaseException as error:
        monitor.stop(error)
        finished.throw(error)  # has joblib cancel the other tasks, without a warning
        raise
    return Search(params, *arrays)


def _run_task(
    fold: Fold | SharedKernelFold, cells: dict[int, Params], monitor: "_Monitor", where: Any
) -> tuple[Any, list[Outcome]]:
    wanted = [k for k in cells if k not in monitor.timed_out]
    found = dict(zip(wanted, fold.fit_each([cells[k] for k in wanted], monitor.poll), strict=True))
    monitor.timed_out.update(k for k, outcome in found.items() if outcome.out_of_time)
    return where, [found.get(k, FAILED) for k in cells]


class _Monitor:
    """Lets tasks report progress and learn that the search is over, if they share its process."""

    def __init__(self, progress: Any = None, so_far: Any = None) -> None:
        self.lock = threading.Lock()
        self.timed_out: set[int] = set()  # cells that ran out of time on one fold skip the others
        self._progress, self._so_far = progress, so_far
        self._due = 0.0
        self._reason: BaseException | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Monitor, ()

    def poll(self, *_: object) -> None:
        with self.lock:
            if self._progress and self._reason is None and time.perf_counter() >= self._due:
                try:
                    self._progress(self._so_far())
                except Exception as error:
                    self._reason = error
                self._due = time.perf_counter() + REPORT_EVERY
        if self._reason is not None:
            raise self._reason

    def stop(self, reason: BaseException) -> None:
        self._reason = self._reason or reason


def _checked(param_grid: Any, svm: Any) -> list[Params]:
    params: list[Params] = list(ParameterGrid(param_grid))
    known = svm.get_params(deep=False)
    if unknown := sorted({name for cell in params for name in cell} - known.keys()):
        raise ValueError(
            f"{type(svm).__name__} has no parameter {unknown[0]!r}. Use its bare names, such as "
            "'C' and 'gamma', without a pipeline step's prefix."
        )
    if isinstance(svm, BaseSVM):
        for values in known, *params:
            check_parameters(values)
    return params


def _plan_workers(
    folds: list[Fold], params: Sequence[Params], runs: int, n_jobs: int | None
) -> tuple[Sequence[Fold | SharedKernelFold], int]:
    """The object that fits each fold, and joblib's `n_jobs`, within the SVM's `cache_size`."""
    wanted = n_jobs or joblib.parallel.get_active_backend()[1]
    backend = joblib.parallel.get_active_backend(prefer="threads")[0]
    is_local = getattr(backend, "supports_sharedmem", False)  # or else each worker has the budget
    threads = min(backend.effective_n_jobs(wanted or -1), runs * len(folds)) if is_local else 1
    workers: Sequence[Fold | SharedKernelFold] = folds
    if isinstance(svm := svm_in(folds[0].model), BaseSVM):
        matrix = max(map(megabytes, folds))
        room = int(svm.cache_size / (MATRICES_PER_TASK * matrix))  # for this many tasks at a time
        if folds[0].metric and can_share(folds[0].model, params) and 4 * room > threads:
            threads = min(threads, room if wanted or len(folds[0].y) > FEW_ROWS else 1)
            spare = svm.cache_size / matrix - threads * MATRICES_PER_TASK
            kept = spare if is_local and len(set(map(_kernel_of, params))) > 1 else 0
            workers = [SharedKernelFold(f, params, k + 1 <= kept) for k, f in enumerate(folds)]
        if threads > 1:
            svm.cache_size, svm.n_jobs = svm.cache_size / threads, 1
    return workers, threads if is_local else wanted or -1


def _kernel_of(cell: Params) -> str:
    return repr([item for item in cell.items() if item[0] not in ("C", "epsilon")])


def _metric_or_scorer(
    estimator: Any, model: Any, params: Sequence[Params], scoring: Any
) -> tuple[Any, Any]:
    """One of our metrics if it will do, or else a scikit-learn scorer."""
    if isinstance(scoring, list | tuple | set | dict):
        raise ValueError("`scoring` must be one metric's name or one scorer, not several.")
    metrics = scores.FOR_CLASSES if is_classifier(model) else scores.FOR_NUMBERS
    usual = all(
        cell.get("break_ties", True) and cell.get("decision_function_shape", "ovr") == "ovr"
        for cell in (vars(model), *params)
    )
    if usual and not callable(scoring) and scoring in metrics:
        return metrics[scoring], None
    return None, check_scoring(estimator, scoring)


def _runs(params: Sequence[Params], min_cells: int) -> list[list[int]]:
    """The cells of each task. Those with one kernel matrix stay together, in order of ε, then C."""
    by_kernel: dict[str, list[int]] = {}
    for index, cell in enumerate(params):
        by_kernel.setdefault(_kernel_of(cell), []).append(index)
    runs: list[list[int]] = []
    for cells in by_kernel.values():
        if not runs or len(runs[-1]) >= min_cells:
            runs.append([])
        runs[-1] += sorted(
            cells, key=lambda k: (-params[k].get("epsilon", 0), params[k].get("C", 0))
        )
    return runs

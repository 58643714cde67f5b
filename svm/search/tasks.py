"""Cut some cells into tasks, one fold and a few kernel matrices each, and run them by joblib."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace

import joblib
from sklearn.base import clone

from svm.base import BaseSVM
from svm.search.fold import FAILED, Fold, Outcome, Params, svm_in
from svm.search.results import Monitor
from svm.search.shared_kernel import MATRICES_PER_TASK, SharedKernelFold, can_share, megabytes

MIN_CELLS = 8  # in a task, so that most fits have a solution to start from
FEW_ROWS = 250  # up to here, threads cost more than they save, and tasks are five times as long
MANY_ROWS = 1_000  # past this, a task has one kernel matrix, which a few cells do not repay
CELLS_TO_SHARE = 4

Finished = tuple[list[int], int, list[Outcome]]  # the cells, the fold, and what was found


def run_cells(
    folds: Sequence[Fold], cells: Mapping[int, Params], monitor: Monitor, n_jobs: int | None
) -> None:
    """Fit every cell on every fold. `cells` are keyed by their rows in the `monitor`."""
    rows = len(folds[0].y)
    runs = _runs(cells, 1 if rows > MANY_ROWS else MIN_CELLS if rows > FEW_ROWS else 5 * MIN_CELLS)
    workers, threads = _plan_workers(folds, list(cells.values()), len(runs), n_jobs)
    tasks = (
        joblib.delayed(_run_task)(fold, {k: cells[k] for k in run}, monitor, column)
        for run in runs
        for column, fold in enumerate(workers)
    )
    pool = joblib.Parallel(threads, prefer="threads", return_as="generator_unordered", batch_size=1)
    finished: Generator[Finished, None, None] = pool(tasks)
    try:
        for task in finished:
            monitor.record(*task)
    except BaseException as error:
        monitor.stop(error)
        finished.throw(error)  # has joblib cancel the other tasks, without a warning
        raise


def _run_task(
    fold: Fold | SharedKernelFold, cells: dict[int, Params], monitor: Monitor, column: int
) -> Finished:
    wanted = [k for k in cells if k not in monitor.timed_out]
    found = dict(zip(wanted, fold.fit_each([cells[k] for k in wanted], monitor.poll), strict=True))
    monitor.timed_out.update(k for k, outcome in found.items() if outcome.out_of_time)
    return list(cells), column, [found.get(k, FAILED) for k in cells]


def _plan_workers(
    folds: Sequence[Fold], params: Sequence[Params], runs: int, n_jobs: int | None
) -> tuple[Sequence[Fold | SharedKernelFold], int]:
    """The object that fits each fold, and joblib's `n_jobs`, within the SVM's `cache_size`."""
    wanted = n_jobs or joblib.parallel.get_active_backend()[1]
    backend = joblib.parallel.get_active_backend(prefer="threads")[0]
    is_local = getattr(backend, "supports_sharedmem", False)  # or else each worker has the budget
    threads = min(backend.effective_n_jobs(wanted or -1), runs * len(folds)) if is_local else 1
    model = clone(folds[0].model)  # a copy of its own, to take this search's share of the budget
    folds = [replace(fold, model=model) for fold in folds]
    workers: Sequence[Fold | SharedKernelFold] = folds
    if isinstance(svm := svm_in(model), BaseSVM):
        matrix = max(map(megabytes, folds))
        room = int(svm.cache_size / (MATRICES_PER_TASK * matrix))  # for this many tasks at a time
        kernels = len(set(map(_kernel_of, params)))
        repays = len(folds[0].y) <= MANY_ROWS or len(params) >= CELLS_TO_SHARE * kernels
        if folds[0].metric and can_share(model, params) and repays and 4 * room > threads:
            threads = min(threads, room if wanted or len(folds[0].y) > FEW_ROWS else 1)
            spare = svm.cache_size / matrix - threads * MATRICES_PER_TASK
            kept = spare if is_local and kernels > 1 else 0
            workers = [SharedKernelFold(f, params, k + 1 <= kept) for k, f in enumerate(folds)]
        if threads > 1:
            svm.cache_size, svm.n_jobs = svm.cache_size / threads, 1
    return workers, threads if is_local else wanted or -1


def _kernel_of(cell: Params) -> str:
    return repr([item for item in cell.items() if item[0] not in ("C", "epsilon", "nu")])


def _runs(cells: Mapping[int, Params], min_cells: int) -> list[list[int]]:
    """The cells of each task. Those with one kernel matrix stay together, the easiest first."""

    def difficulty(k: int) -> tuple[float, ...]:
        return -cells[k].get("epsilon", 0), -cells[k].get("nu", 0), cells[k].get("C", 0)

    by_kernel: dict[str, list[int]] = {}
    for index, cell in cells.items():
        by_kernel.setdefault(_kernel_of(cell), []).append(index)
    runs: list[list[int]] = []
    for same_kernel in by_kernel.values():
        if not runs or len(runs[-1]) >= min_cells:
            runs.append([])
        runs[-1] += sorted(same_kernel, key=difficulty)
    return runs

"""The exhaustive search, which takes what `GridSearchCV` takes."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.model_selection import ParameterGrid, check_cv
from sklearn.pipeline import Pipeline
from sklearn.utils import column_or_1d, indexable

from svm.base import BaseSVM
from svm.inputs import check_parameters
from svm.search.fold import Fold, Params, last_step, prepare_folds, svm_in
from svm.search.results import Monitor, Search
from svm.search.tasks import run_cells


def grid_search(
    estimator: Any,
    X: Any,
    y: Any,
    param_grid: Any,
    cv: Any = 5,
    *,
    groups: Any = None,
    scoring: Any = None,
    n_jobs: int | None = None,
    progress: Callable[[Search], object] | None = None,
) -> Search:
    """Cross-validate one of our SVMs, or a `Pipeline` that ends in one, at every grid point.

    `param_grid`, `cv`, `groups` and `scoring` are as in `GridSearchCV`; the SVM's parameters may
    also go by their bare names. Tasks run on `n_jobs` threads, by default one a core, or wherever
    `joblib.parallel_config` sends them. `progress` is given the results so far, many times a
    second and from one thread at a time; an exception from it stops the search.
    """
    params: list[Params] = list(ParameterGrid(param_grid))
    variants = list(_variants(estimator, params))
    X, y, groups = indexable(X, column_or_1d(y), groups)
    rows = np.arange(len(y))
    splitter = check_cv(cv, y, classifier=is_classifier(estimator))
    splits = [(rows[train], rows[test]) for train, test in splitter.split(X, y, groups)]
    if not splits:
        raise ValueError("`cv` gave no folds. A generator of folds can be used only once.")
    monitor = Monitor(params, len(splits), progress)
    for variant, cells in variants:
        folds = prepare_folds(variant, X, y, splits, scoring, monitor.poll, cells.values())
        run_cells(folds, cells, monitor, n_jobs)
    return monitor.so_far()


def search_folds(
    folds: Sequence[Fold],
    params: Sequence[Params],
    progress: Callable[[Search], object] | None = None,
) -> Search:
    """`grid_search` of these cells, with bare names, on folds from `prepare_folds`."""
    monitor = Monitor(params, len(folds), progress)
    run_cells(folds, dict(enumerate(params)), monitor, None)
    return monitor.so_far()


def _variants(estimator: Any, params: Sequence[Params]) -> Iterator[tuple[Any, dict[int, Params]]]:
    """The estimator at each setting of its other steps, with those cells in bare names."""
    model = last_step(estimator)
    prefix = f"{estimator.steps[-1][0]}__" if isinstance(estimator, Pipeline) else ""
    prefix += "" if svm_in(model) is model else "estimator__"
    own, others = svm_in(model).get_params(deep=False), estimator.get_params()
    found: dict[Any, tuple[Params, dict[int, Params]]] = {}
    for index, cell in enumerate(params):
        around = {name: cell[name] for name in cell if name.removeprefix(prefix) not in own}
        if unknown := sorted(around.keys() - others.keys()):
            raise ValueError(
                f"{type(estimator).__name__} has no parameter {unknown[0]!r}. The SVM's go by "
                f"names such as '{prefix}gamma'."
            )
        inner = {name.removeprefix(prefix): cell[name] for name in cell if name not in around}
        key = tuple((name, _identity(value)) for name, value in around.items())
        found.setdefault(key, (around, {}))[1][index] = inner
    for around, cells in found.values():
        variant = clone(estimator).set_params(**clone(around, safe=False)) if around else estimator
        if isinstance(svm := svm_in(last_step(variant)), BaseSVM):
            for values in svm.get_params(deep=False), *cells.values():
                check_parameters(values)
        yield variant, cells


def _identity(value: Any) -> Any:
    """Equal for equal numbers and words, and otherwise only for the very same object."""
    return (type(value), value) if np.isscalar(value) else id(value)

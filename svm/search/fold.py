"""One fold's prepared rows, and the fitting and scoring of a run of cells on them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, get_tags

from svm.arrays import Indices, Matrix
from svm.base import BaseSVM
from svm.dual import Machine
from svm.estimators import fit_one_vs_rest
from svm.search import scores
from svm.search.scores import Metric

Params = dict[str, Any]


class Outcome(NamedTuple):
    """Of one cell on one fold."""

    score: float
    n_support: int
    converged: bool
    out_of_time: bool = False


FAILED = Outcome(np.nan, 0, False)


@dataclass(eq=False)
class Fold:
    """Scored by `metric` from decision values if there is one, and otherwise by `scorer`."""

    model: Any
    Z: Matrix
    y: Any
    Z_test: Matrix
    y_test: Any
    metric: Metric | None
    scorer: Callable[[Any], float] | None

    def fit_each(self, cells: Sequence[Params], poll: Callable[..., None]) -> list[Outcome]:
        """Fit cell after cell, each from the last solution if that gives the same model.

        A fit that runs out of time ends its run of rising C or falling ν: the rest are harder.
        """
        outcomes, last, timed_out = [], None, None
        for cell in cells:
            poll()
            model = clone(self.model)
            svm_in(model).set_params(**cell)
            run = cell | {"C" if "C" in cell else "nu": None}
            if run == timed_out or not self._fit(model, last, poll):
                outcomes.append(FAILED._replace(out_of_time=run == timed_out))
                continue
            parts = getattr(model, "estimators_", [model])
            support = np.unique(np.concatenate([getattr(part, "support_", []) for part in parts]))
            converged = all(map(_has_converged, parts))
            out_of_time = any(machine.out_of_time for machine in _machines(model))
            outcomes.append(Outcome(self._score(model), len(support), converged, out_of_time))
            last = model if converged else None
            timed_out = run if out_of_time else None
        return outcomes

    def _fit(self, model: Any, start: Any, poll: Callable[..., None]) -> bool:
        """False if there is no such model: the kernel overflows, or no margin suits C or ν."""
        inner = svm_in(model)
        if not isinstance(inner, BaseSVM):
            model.fit(self.Z, self.y)
            return True
        try:
            if inner is model:
                inner._fit(self.Z, self.y, None, start, poll)
            else:
                fit_one_vs_rest(model, self.Z, self.y, poll)
        except ValueError:
            poll()  # raises again if the search was stopped
            feasible = {"nu": np.finfo(float).eps} if hasattr(inner, "nu") else {}
            # This raises again if the input is invalid.
            clone(inner).set_params(**feasible)._prepare(self.Z, self.y, None)
            return False
        return not any(machine.collapsed for machine in _machines(model))

    def _score(self, model: Any) -> float:
        if self.metric is None:
            assert self.scorer
            return float(self.scorer(model))
        if not is_classifier(model):
            return float(self.metric(self.y_test, None, model.predict(self.Z_test)[None])[0])
        f = model.decision_function(self.Z_test)
        return float(self.metric(self.y_test, model.classes_, f[None])[0])


@dataclass(frozen=True, eq=False)
class _Scorer:
    """Gives a scikit-learn scorer what it expects: the whole pipeline, and rows as they came."""

    scorer: Callable[..., float]
    steps: list[tuple[str, Any]]
    name: str
    X: Any
    y: Any

    def __call__(self, model: Any) -> float:
        whole = Pipeline([*self.steps, (self.name, model)]) if self.name else model
        return self.scorer(whole, self.X, self.y)


def prepare_folds(
    estimator: Any,
    X: Any,
    y: Any,
    splits: Iterable[tuple[Indices, Indices]],
    scoring: Any,
    poll: Callable[[], object] = lambda: None,
    cells: Iterable[Params] = (),
) -> list[Fold]:
    """The folds, ready for any number of searches. `cells` matter if they set how classes vote."""
    model, folds = clone(last_step(estimator)), []
    scorers = _metric_or_scorer(estimator, model, cells, scoring)
    for train, test in splits:
        poll()
        folds.append(_prepare(estimator, model, X, y, train, test, scorers))
    return folds


def _metric_or_scorer(
    estimator: Any, model: Any, cells: Iterable[Params], scoring: Any
) -> tuple[Any, Any]:
    """One of our metrics if it will do, or else a scikit-learn scorer."""
    if isinstance(scoring, list | tuple | set | dict):
        raise ValueError("`scoring` must be one metric's name or one scorer, not several.")
    metrics = scores.FOR_CLASSES if is_classifier(model) else scores.FOR_NUMBERS
    usual = all(
        cell.get("break_ties", True) and cell.get("decision_function_shape", "ovr") == "ovr"
        for cell in (vars(model), *cells)
    )
    if usual and not callable(scoring) and scoring in metrics:
        return metrics[scoring], None
    return None, check_scoring(estimator, scoring)


def _prepare(
    estimator: Any, model: Any, X: Any, y: Any, train: Indices, test: Indices, scoring: Any
) -> Fold:
    """Fit the steps before `model` on the training rows alone. `scoring` is (metric, scorer)."""
    Z, X_test = _safe_indexing(X, train), _safe_indexing(X, test)
    if get_tags(model).input_tags.pairwise:
        Z, X_test = (_safe_indexing(part, train, axis=1) for part in (Z, X_test))
    if is_classifier(model) and len(train) and (y[train] == y[train[0]]).all():
        lost = np.setdiff1d(y, y[train]).tolist()
        raise ValueError(
            f"A fold has only class {y[train].tolist()[0]!r} to train on"
            + (f", because every row of class {lost[0]!r} is among its test rows" if lost else "")
            + ". Add rows of another class, or pass `cv` folds that keep some for training."
        )
    *before, (name, _) = estimator.steps if isinstance(estimator, Pipeline) else [("", None)]
    steps = [(title, clone(step)) for title, step in before if step not in (None, "passthrough")]
    Z_test = X_test
    for _, step in steps:
        Z, Z_test = step.fit_transform(Z, y[train]), step.transform(Z_test)
    metric, scorer = scoring
    bound = scorer and _Scorer(scorer, steps, name, X_test, y[test])
    return Fold(model, Z, y[train], Z_test, y[test], metric, bound)


def last_step(estimator: Any) -> Any:
    return estimator[-1] if isinstance(estimator, Pipeline) else estimator


def svm_in(model: Any) -> Any:
    """The estimator whose parameters are searched."""
    return model.estimator if isinstance(model, OneVsRestClassifier) else model


def _machines(model: Any) -> list[Machine]:
    parts = getattr(model, "estimators_", [model])
    return [machine for part in parts for machine in getattr(part, "machines_", ())]


def _has_converged(model: Any) -> bool:
    if isinstance(model, BaseSVM):
        return model.converged_
    return bool(np.max(getattr(model, "n_iter_", 0)) < getattr(model, "max_iter", np.inf))

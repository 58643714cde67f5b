"""Cross-validation on training rows, as sweeps, tuning and the verdict all do it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

import svm
from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import Floats, Ints, Labels
from svm_playground.experiment.result import NeedsPoints
from svm_playground.experiment.split import Split, sample, strata_of, unfitted_preparer
from svm_playground.models import Model
from svm_playground.settings import Settings
from svm_playground.tables import Dataset
from svm_playground.text import number, score

Folds = list[tuple[Ints, Ints]]
Grid = Mapping[str, Sequence[Any]]

METRICS = {  # by task, the first being the default: the setting's key and scikit-learn's name
    "classification": {
        "accuracy": "accuracy",
        "balanced": "balanced_accuracy",
        "f1": "f1_macro",
        "auc": "roc_auc_ovr",
    },
    "regression": {"r2": "r2", "mse": "neg_mean_squared_error"},
}
TITLES = {"balanced": "balanced accuracy", "f1": "F1", "auc": "AUC", "r2": "R²", "mse": "MSE"}
MIN_ROWS = 4
MAX_INNER_FOLDS = 4
MAX_NAMED = 3


@dataclass(frozen=True)
class Metric:
    """Scores are kept so that higher is better: MSE is negated until it is shown."""

    key: str
    scoring: str
    title: str
    positive: str | None = None  # the class that a two-class F1 is about

    def shown(self, value: Any) -> Any:
        return -value if self.key == "mse" else value

    def text(self, value: float) -> str:
        return number(-value) if self.key == "mse" else score(value)

    def targets(self, y: Labels) -> Labels:
        return y if self.positive is None else (y == self.positive).astype(np.intp)

    def of(self, model: Any, y: Labels, f: Any) -> float:
        """The score of a fitted model whose machines give `f` on rows with targets `y`."""
        if not hasattr(model, "classes_"):
            return svm.search.score(self.scoring, y, None, f[:, 0])
        classes = self.targets(model.classes_)
        f = f[:, 0] if f.shape[1] == 1 else estimators.class_scores(model, f)
        return svm.search.score(self.scoring, self.targets(y), classes, f)


def metric_key(settings: Settings, task: str) -> str:
    return settings.metric if settings.metric in METRICS[task] else next(iter(METRICS[task]))


def metric_of(settings: Settings, data: Dataset) -> Metric:
    key = metric_key(settings, data.task)
    scoring, title = METRICS[data.task][key], TITLES.get(key, key)
    if key in ("f1", "auc"):
        labels, sizes = np.unique(data.y, return_counts=True)
        if len(labels) > 2:
            return Metric(key, scoring, f"macro {title}")
        if key == "f1" and len(labels) == 2:
            rarer = str(labels[int(sizes[1] <= sizes[0])])
            return Metric(key, "f1", f"F1 of class {rarer}", rarer)
    return Metric(key, scoring, title)


@dataclass(frozen=True, eq=False)
class Validation:
    """Some of a split's training rows, cut into folds. Held-out rows never come here."""

    split: Split
    settings: Settings
    data: Dataset
    metric: Metric
    folds: Folds
    notes: tuple[str, ...]  # whatever had to be done differently from what was asked

    @property
    def kind(self) -> Model:
        return self.settings.model_for(self.split.task)

    def search(
        self, grids: Sequence[Grid], progress: Callable[[svm.Search], object] | None = None
    ) -> svm.Search:
        settings = self.settings
        if any("C" in grid for grid in grids):
            settings = replace(settings, hard=False)
        given = estimators.parameters_of(settings, self.split, time_limit(self.data))
        # Class weights and the target's spread come from each fold's own rows.
        solver = given.solver | {"tol": estimators.TOL * given.target_scale}
        if self.split.is_regression:
            solver["scale_C"] = settings.scales_target
        weights = "balanced" if settings.balanced else None
        model = self.kind.build(
            replace(given, class_weight=weights, target_scale=1.0, solver=solver)
        )
        steps = [("prepare", unfitted_preparer(self.data, settings)), ("model", model)]
        X, y = self.data.X, self.metric.targets(self.data.y)
        return svm.grid_search(
            Pipeline(steps), X, y, grids, self.folds, scoring=self.metric.scoring, progress=progress
        )

    def within(self, rows: Ints) -> "Validation":
        """The same on some of these rows, with a few folds of their own."""
        settings = replace(self.settings, folds=min(self.settings.folds, MAX_INNER_FOLDS))
        return _cut(self.split, settings, self.data.take(rows), self.metric, ())


def time_limit(data: Dataset) -> float:
    """The seconds allowed to one fit among many: far more than a sensible setting needs."""
    return 0.2 + len(data.y) / 500 + (len(data.y) / 3000) ** 2


def standard_error(found: svm.Search) -> Floats:
    """Of each cell's mean score."""
    folds = found.fold_scores.shape[1]
    return np.asarray(found.fold_scores.std(axis=1, ddof=1) / np.sqrt(folds), float)


def validation(split: Split, settings: Settings, most_rows: int | None = None) -> Validation:
    data, notes = split.train.data, []
    if len(data.y) < MIN_ROWS or (not split.is_regression and (data.y == data.y[0]).all()):
        kinds = "" if split.is_regression else ", of two classes or more"
        fix = "Add points on the Playground" if settings.is_edited else "Add rows or hold out fewer"
        raise NeedsPoints(f"Cross-validation needs {MIN_ROWS} training rows{kinds}. {fix}.")
    if most_rows and len(data.y) > most_rows:
        data = sample(data, most_rows, settings.seed)
        kind = "random" if split.is_regression else "stratified"
        notes.append(f"a {kind} sample of {len(data.y):,} of the {len(split.train):,} rows")
    return _cut(split, settings, data, metric_of(settings, split.train.data), notes)


def _cut(
    split: Split, settings: Settings, data: Dataset, metric: Metric, sampled: Sequence[str]
) -> Validation:
    rows, strata, lone = strata_of(data)
    notes = [_lone_note(sorted(data.y[lone]))] if len(lone) else []
    # F1 and AUC mean nothing on a fold whose test rows are all of one class.
    most = np.sort(np.bincount(strata, minlength=2))[-2 if metric.key in ("f1", "auc") else -1]
    most = most // 2 if split.is_regression else most  # R² needs two rows
    if most < 2:
        raise NeedsPoints(
            f"There are too few rows to cross-validate {metric.title}: it needs two in each of "
            "two classes. Add rows, or choose another metric."
            if metric.key in ("f1", "auc")
            else "There are too few rows to cross-validate. Add some more."
        )
    k = int(min(settings.folds, most))
    if k < settings.folds:
        notes.append(f"There are rows enough for only {k} folds.")
    # Every k-th row of an order that is shuffled within each class.
    order = rows[np.lexsort((np.random.default_rng(settings.seed).random(len(rows)), strata))]
    tests = [np.sort(order[first::k]) for first in range(k)]
    folds = [(np.setdiff1d(np.append(rows, lone), test), test) for test in tests]
    notes[:0] = [f"Cross-validated on {what}." for what in sampled]
    return Validation(split, settings, data, metric, folds, tuple(notes))


def _lone_note(labels: list[str]) -> str:
    if len(labels) == 1:
        return f"Class {labels[0]} has one row, which every fold trains on and none scores."
    names = ", ".join(labels[:MAX_NAMED]) + (" and others" if len(labels) > MAX_NAMED else "")
    return f"Classes {names} have one row each, which every fold trains on and none scores."

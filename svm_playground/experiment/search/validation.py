"""Cross-validation on training rows, as sweeps, tuning and the verdict all do it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

import svm
from svm.search import Fold, prepare_folds
from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import Floats, Ints, Labels
from svm_playground.experiment.holdout.rule import Folds, SplitRule, sample, strata_of
from svm_playground.experiment.result import NeedsPoints
from svm_playground.experiment.split import Split, unfitted_preparer
from svm_playground.models import Model
from svm_playground.settings import Settings
from svm_playground.tables import Dataset
from svm_playground.text import number, score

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
NO_TARGET = (
    "With no target there are no right answers, so no setting can score better than another."
)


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

    @property
    def training_rows(self) -> float:
        """The mean number that a fold trains on."""
        return float(np.mean([len(train) for train, _ in self.folds]))

    def search(
        self, grids: Sequence[Grid], progress: Callable[[svm.Search], object] | None = None
    ) -> svm.Search:
        """Every cell of these grids, which name the estimator's own parameters."""
        pipeline = self._pipeline(hard=self.settings.hard and not any("C" in g for g in grids))
        X, y, scoring = self.data.X, self.metric.targets(self.data.y), self.metric.scoring
        return svm.grid_search(
            pipeline, X, y, grids, self.folds, scoring=scoring, progress=progress
        )

    def prepared(self, poll: Callable[[], object]) -> list[Fold]:
        """The folds as the model sees them, for several searches over C."""
        X, y = self.data.X, self.metric.targets(self.data.y)
        return prepare_folds(
            self._pipeline(hard=False), X, y, self.folds, self.metric.scoring, poll
        )

    def _pipeline(self, hard: bool) -> Pipeline:
        settings = replace(self.settings, hard=hard)
        given = estimators.parameters_of(settings, self.split, time_limit(len(self.data.y)))
        # Class weights and the target's spread come from each fold's own rows.
        solver = given.solver | {"tol": estimators.TOL * given.target_scale}
        if self.split.is_regression:
            solver["scale_C"] = settings.scales_target
        weights = "balanced" if settings.balanced else None
        model = self.kind.build(
            replace(given, class_weight=weights, target_scale=1.0, solver=solver)
        )
        return Pipeline([("prepare", unfitted_preparer(self.data, settings)), ("model", model)])

    def within(self, rows: Ints) -> "Validation":
        """The same on some of these rows, with a few folds of their own."""
        settings = replace(self.settings, folds=min(self.settings.folds, MAX_INNER_FOLDS))
        return _cut(self.split, settings, self.data.take(rows), self.metric, ())


def time_limit(rows: int) -> float:
    """The seconds allowed to one fit among many: far more than a sensible setting needs."""
    return 0.2 + rows / 500 + (rows / 3000) ** 2


def standard_error(fold_scores: Floats) -> Floats:
    """Of the mean over the last axis."""
    return np.asarray(fold_scores.std(axis=-1, ddof=1) / np.sqrt(fold_scores.shape[-1]), float)


def validation(split: Split, settings: Settings, most_rows: int | None = None) -> Validation:
    if split.task == "outliers":
        raise NeedsPoints(NO_TARGET)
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
    _, strata, lone = strata_of(data)
    rule, needs_two_classes = split.rule, metric.key in ("f1", "auc")
    # F1 and AUC mean nothing on test rows of one class, nor R² on a single row or value.
    most = np.sort(np.bincount(strata, minlength=2))[-2 if needs_two_classes else -1]
    most = most // 2 if split.is_regression else most
    folds = rule.folds(data, int(min(settings.folds, most)), settings.seed) if most > 1 else []
    if needs_two_classes or (metric.key == "r2" and not rule.is_plain_random):
        folds = [(train, test) for train, test in folds if (data.y[test] != data.y[test[0]]).any()]
    if len(folds) < 2:
        raise NeedsPoints(_shortage(rule, metric))
    notes = [f"Cross-validated on {what}." for what in sampled]
    if rule.kind != "random":
        notes.append(f"Each fold is scored on {rule.new_rows}.")
    if len(lone) and rule.kind != "time":
        notes.append(_lone_note(sorted(data.y[lone])))
    if len(folds) < settings.folds:
        notes.append(f"There are rows enough for only {len(folds)} folds.")
    return Validation(split, settings, data, metric, folds, tuple(notes))


def _shortage(rule: SplitRule, metric: Metric) -> str:
    if rule.kind != "random":
        return (
            f"There are too few values of {rule.column} to cross-validate {metric.title} on "
            f"{rule.new_rows}. Add rows, or choose another split on the Data page."
        )
    if metric.key in ("f1", "auc"):
        return (
            f"There are too few rows to cross-validate {metric.title}: it needs two in each of "
            "two classes. Add rows, or choose another metric."
        )
    return "There are too few rows to cross-validate. Add some more."


def _lone_note(labels: list[str]) -> str:
    if len(labels) == 1:
        return f"Class {labels[0]} has one row, which every fold trains on and none scores."
    names = ", ".join(labels[:MAX_NAMED]) + (" and others" if len(labels) > MAX_NAMED else "")
    return f"Classes {names} have one row each, which every fold trains on and none scores."

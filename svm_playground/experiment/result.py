"""Fit a model to a split and score it. Everything else gets to `fit` through `Experiment`."""

import math
import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline

import svm
from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import Estimator, Floats, Ints, Labels
from svm_playground.experiment.machines import MachineFacts, machines_of
from svm_playground.experiment.split import Rows, Split
from svm_playground.jobs import Report, no_progress
from svm_playground.models import DEFAULT, Model
from svm_playground.settings import KERNEL_TITLES, Settings

CHUNK_ROWS = 5_000  # predicted between two reports


class NeedsPoints(ValueError):
    """Half-drawn data: a prompt rather than an error."""


@dataclass(frozen=True, eq=False)
class Scored:
    """Some rows' true targets, f(x) by machine, and predictions."""

    y: Labels
    f: Floats
    predicted: Labels

    @property
    def score(self) -> float:
        return score_of(self.y, self.predicted)

    @property
    def mse(self) -> float:
        return float(np.mean((self.y - self.predicted) ** 2))


@dataclass(frozen=True, eq=False)
class Result:
    settings: Settings
    split: Split
    model: Estimator
    machines: tuple[MachineFacts, ...]  # none for scikit-learn's linear models
    train: Scored
    test: Scored | None
    threshold: float = 0.0  # with two classes, the second is predicted where f(x) is above it

    @property
    def kind(self) -> Model:
        return self.settings.model_for(self.split.task)

    @property
    def title(self) -> str:
        if not self.kind.has_kernel:
            return self.kind.title
        kernel = KERNEL_TITLES[self.settings.kernel]
        return kernel if self.kind.key == DEFAULT else f"{kernel} {self.kind.title}"

    @property
    def numbers(self) -> dict[str, float]:
        """The numbers that the model was fitted with, by setting."""
        settings, split = self.settings, self.split
        found = {"C": math.inf} if settings.is_hard(split.task) else {}
        for name in settings.numbers(split.task):
            found[name] = estimators.number_of(name, settings, split)
        return found

    @property
    def metric(self) -> str:
        return "R²" if self.split.is_regression else "accuracy"

    @cached_property
    def baseline_score(self) -> float:
        """The score of always answering the commonest class or the mean, on the held-out rows."""
        y = self.train.y
        if self.split.is_regression:
            answer = y.mean()
        else:
            labels, sizes = np.unique(y, return_counts=True)
            answer = labels[sizes.argmax()]
        truth = (self.test or self.train).y
        return score_of(truth, np.full(len(truth), answer))

    @cached_property
    def support(self) -> Ints:
        """The training rows that are support vectors of any machine."""
        rows = [machine.rows[machine.group > 0] for machine in self.machines]
        return np.unique(np.concatenate(rows or [np.arange(0)]))

    @property
    def stop_reason(self) -> str:
        """Why the fit is unfinished; empty if it converged."""
        if self.kind.has_kernel:
            inner = estimators.svms_in(self.model)
            return next((each.stop_reason_ for each in inner if not each.converged_), "")
        limit = getattr(self.model, "max_iter", None)
        finished = not limit or np.max(self.model.n_iter_) < limit
        return "" if finished else "It reached its limit on iterations."

    @property
    def has_two_classes(self) -> bool:
        return self.split.task == "classification" and len(self.model.classes_) == 2

    @property
    def pipeline(self) -> Pipeline:
        """The fitted preparation and model, which predicts from rows in their own units."""
        model = self.model
        if self.threshold:
            cut = float(np.nextafter(self.threshold, np.inf))  # it tests f ≥ cut
            model = FixedThresholdClassifier(
                FrozenEstimator(model), threshold=cut, response_method="decision_function"
            ).fit(self.split.train.Z, self.train.y)
        return Pipeline([("prepare", self.split.preparer), ("model", model)])

    def predictions(self, f: Floats) -> Labels:
        """From f(x), with a last axis of machines, to labels or numbers."""
        return estimators.predictions(self.model, f - self.threshold)

    def cut_at(self, threshold: float, settings: Settings) -> "Result":
        cut = replace(self, threshold=threshold, settings=settings)
        train, test = (
            part and replace(part, predicted=cut.predictions(part.f))
            for part in (self.train, self.test)
        )
        return replace(cut, train=cast(Scored, train), test=test)

    def machine(self, pair: int) -> MachineFacts | None:
        return self.machines[self.machine_index(pair)] if self.machines else None

    def machine_index(self, pair: int) -> int:
        return pair if pair < self.train.f.shape[1] else 0


def fit(
    split: Split,
    settings: Settings,
    report: Report = no_progress,
    *,
    time_limit: float | None = None,
    start: Result | None = None,
) -> Result:
    """`start` is an unfinished or nearby result on the same rows, to go on from."""
    _check_points(split)
    kind = settings.model_for(split.task)
    model = estimators.estimator_of(settings, split, time_limit)
    Z, y = split.train.Z, None if split.task == "outliers" else split.train.data.y

    def progress(state: svm.Progress) -> None:
        report(state.fraction, f"Fitting: {state.iterations:,} steps in {state.seconds:.0f} s")

    if not kind.has_kernel:
        report(0.0, f"Fitting {kind.title}")
        model.fit(Z, y)
    elif isinstance(model, OneVsRestClassifier):
        svm.fit_one_vs_rest(model, Z, y, progress)
    else:
        model.fit(Z, y, start=start.model if start else None, progress=progress)
    for each in estimators.svms_in(model):
        if any(machine.collapsed for machine in each.machines_):
            raise ValueError(each.stop_reason_)  # f is noise, so there is nothing to draw or score
    return result_of_model(model, split, settings, report)


def result_of_model(
    model: Estimator, split: Split, settings: Settings, report: Report = no_progress
) -> Result:
    """Score a model that has been fitted to the split's training rows."""
    machines = machines_of(model, split)

    def scored(rows: Rows) -> Scored:
        f: Floats
        if rows is split.train and split.task == "outliers":
            f = model.training_scores_[:, None].copy()  # an odd row would support itself
        elif rows is split.train and machines and all(len(m.rows) == len(rows) for m in machines):
            f = np.empty((len(rows), len(machines)))
            for k, machine in enumerate(machines):
                f[machine.rows, k] = machine.f
        else:
            f = values_in_chunks(model, rows, report)
        f = without_noise(f, machines)
        return Scored(rows.data.y, f, estimators.predictions(model, f))

    test = scored(split.test) if split.test else None
    return Result(settings, split, model, machines, scored(split.train), test)


def values_in_chunks(model: Estimator, rows: Rows, report: Report) -> Floats:
    parts = []
    for first in range(0, len(rows), CHUNK_ROWS):
        if first:
            report(first / len(rows), "Scoring")
        parts.append(estimators.values(model, rows.Z[first : first + CHUNK_ROWS]))
    return np.vstack(parts)


def without_noise(f: Floats, machines: tuple[MachineFacts, ...]) -> Floats:
    """`f`, made exactly constant for each machine whose w is 0: noise must not pick a class."""
    for k, machine in enumerate(machines):
        if machine.is_flat:
            level = float(machine.f.mean())
            f[..., k] = level if abs(level) > 10 * machine.estimator.tol else 0.0
    return f


def score_of(y: Labels, predicted: Labels) -> float:
    """R² for numbers and accuracy for classes. R² is NaN where the targets do not vary."""
    return svm.r_squared(y, predicted) if y.dtype.kind == "f" else float(np.mean(y == predicted))


def silence_convergence_warnings() -> None:
    """For the server and the command, where `Result.stop_reason` tells the user instead."""
    warnings.filterwarnings("ignore", category=ConvergenceWarning)


def parts_of_score(y: Labels, predicted: Labels) -> Floats:
    """A number for each row, whose mean is `score_of`. Two models' parts can be paired."""
    if y.dtype.kind == "f":
        return np.asarray(1 - (y - predicted) ** 2 / (y.var() or 1))
    return np.asarray(y == predicted, float)


def _check_points(split: Split) -> None:
    y = split.train.data.y
    if not len(y):
        kinds = " of two classes" if split.task == "classification" else ""
        raise NeedsPoints(f"Click on the plot to add some points{kinds}.")
    if split.task == "classification" and (y == y[0]).all() and split.train is not split.reference:
        raise NeedsPoints(f"Every point is of class {y[0]}. Add one of another class.")

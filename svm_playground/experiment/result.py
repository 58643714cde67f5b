"""Fit a model to a split and score it. Pages and the command line both come through `fit`."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline

import svm
from svm_playground.experiment import models
from svm_playground.experiment.arrays import Estimator, Floats, Ints, Labels, Report, no_progress
from svm_playground.experiment.machines import Machine, machines_of
from svm_playground.experiment.split import Rows, Split
from svm_playground.settings import Settings

CHUNK_ROWS = 5_000  # predicted between two reports

# `Result.stop_reason` tells the user; the warning would only fill the server's log.
warnings.filterwarnings("ignore", category=ConvergenceWarning)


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
    machines: tuple[Machine, ...]  # none for scikit-learn's linear models
    train: Scored
    test: Scored | None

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
        if inner := models.svms_in(self.model):
            return next((each.stop_reason_ for each in inner if not each.converged_), "")
        finished = np.max(self.model.n_iter_) < self.model.max_iter
        return "" if finished else "It reached its limit on iterations."

    @property
    def pipeline(self) -> Pipeline:
        """The fitted preparation and model, which predicts from rows in their own units."""
        return Pipeline([("prepare", self.split.preparer), ("model", self.model)])

    def machine(self, pair: int) -> Machine | None:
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
    model = models.estimator_of(settings, split, time_limit)
    Z, y = split.train.Z, split.train.data.y

    def progress(state: svm.Progress) -> None:
        report(state.fraction, f"Fitting: {state.iterations:,} steps in {state.seconds:.0f} s")

    if isinstance(model, svm.SVC | svm.SVR):
        model.fit(Z, y, start=start.model if start else None, progress=progress)
    elif isinstance(model, OneVsRestClassifier):
        with config_context(enable_metadata_routing=True):
            model.estimator.set_fit_request(progress=True)
            model.fit(Z, y, progress=progress)
    else:
        report(0.0, f"Fitting {models.title_of(model)}")
        model.fit(Z, y)

    machines = machines_of(model, split)

    def scored(rows: Rows) -> Scored:
        if rows is split.train and machines and all(len(m.rows) == len(rows) for m in machines):
            f: Floats = np.empty((len(rows), len(machines)))
            for k, machine in enumerate(machines):
                f[machine.rows, k] = machine.f
        else:
            f = values_in_chunks(model, rows, report)
        f = without_noise(f, machines)
        return Scored(rows.data.y, f, models.predictions(model, f))

    test = scored(split.test) if split.test else None
    return Result(settings, split, model, machines, scored(split.train), test)


def values_in_chunks(model: Estimator, rows: Rows, report: Report) -> Floats:
    parts = []
    for first in range(0, len(rows), CHUNK_ROWS):
        if first:
            report(first / len(rows), "Scoring")
        parts.append(models.values(model, rows.Z[first : first + CHUNK_ROWS]))
    return np.vstack(parts)


def without_noise(f: Floats, machines: tuple[Machine, ...]) -> Floats:
    """`f`, made exactly constant for each machine whose w is 0: noise must not pick a class."""
    for k, machine in enumerate(machines):
        if machine.is_flat:
            level = float(machine.f.mean())
            f[..., k] = level if abs(level) > 10 * machine.estimator.tol else 0.0
    return f


def score_of(y: Labels, predicted: Labels) -> float:
    """R² for numbers and accuracy for classes. R² is NaN where the targets do not vary."""
    if y.dtype.kind != "f":
        return float(np.mean(y == predicted))
    spread = float(np.var(y))
    return 1 - float(np.mean((y - predicted) ** 2)) / spread if spread else float("nan")


def _check_points(split: Split) -> None:
    y = split.train.data.y
    if not len(y):
        kinds = "" if split.is_regression else " of two classes"
        raise NeedsPoints(f"Click on the plot to add some points{kinds}.")
    if not split.is_regression and (y == y[0]).all() and split.train is not split.reference:
        raise NeedsPoints(f"Every point is of class {y[0]}. Add one of another class.")

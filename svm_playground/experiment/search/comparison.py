"""Several models on the same rows, and a fair verdict on the linear kernel against RBF."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats

from svm import KERNELS
from svm_playground.experiment import models
from svm_playground.experiment.arrays import Floats, Report, no_progress
from svm_playground.experiment.picture import Picture, picture_of
from svm_playground.experiment.result import NeedsPoints, fit
from svm_playground.experiment.search import cells
from svm_playground.experiment.search.cells import Axes
from svm_playground.experiment.search.validation import Metric, Validation, validation
from svm_playground.experiment.split import Split
from svm_playground.experiment.stages import Experiment
from svm_playground.settings import Settings

RIVALS = ("linear", "rbf")
CONFIDENCE = 0.95
MAX_ROWS = 2_000
FEW_ROWS, FEW_FOLDS = 500, 5  # up to here the folds are cut twice, which narrows the interval
MIN_ROWS = 10
LOG_C = tuple(range(-5, 10, 2))
LOG_GAMMA = tuple(range(-6, 7, 2))  # about "scale"


def kernels_shown(settings: Settings, is_regression: bool) -> list[str]:
    extras = [key for key in settings.models if not (is_regression and key == models.LOGISTIC)]
    return [*RIVALS, *extras]


def with_kernels(experiment: Experiment) -> Experiment:
    """Kernels cannot be compared on the linear model that large data may use, but on its sample."""
    if experiment.settings.large != "linear":
        return experiment
    return replace(experiment, settings=replace(experiment.settings, large="sample"))


def model_key(experiment: Experiment, kernel: str) -> Hashable:
    """What this kernel's picture depends on, so that moving γ leaves the linear fit alone."""
    used = KERNELS[kernel].parameters if kernel in KERNELS else ()
    ignored = {"kernel", "gamma", "degree", "coef0"}.difference(used)
    values = experiment.settings.values("model")
    return experiment.key("view"), *(value for name, value in values.items() if name not in ignored)


def picture_with(experiment: Experiment, kernel: str, report: Report = no_progress) -> Picture:
    report(0.0, "Preparing the data")
    split, plane = experiment.split(), experiment.plane()
    settings = replace(experiment.settings, kernel=kernel)
    try:
        return picture_of(fit(split, settings, report, time_limit=experiment.time_limit), plane)
    except ValueError as problem:
        return Picture(split, plane, problem=problem.with_traceback(None))


@dataclass(frozen=True, eq=False)
class Verdict:
    """Each kernel's score on the same outer folds, tuned each time on the rest of the rows."""

    metric: Metric
    linear: Floats
    rbf: Floats
    folds: int  # in each repetition
    notes: tuple[str, ...]

    @property
    def differences(self) -> Floats:
        return self.rbf - self.linear

    @property
    def interval(self) -> tuple[float, float]:
        """For the mean difference. Training sets overlap, so the folds are not independent.

        Nadeau and Bengio (2003) widen the variance of the mean from s²/n to s²(1/n + test/train).
        """
        n, mean = len(self.differences), float(self.differences.mean())
        variance = self.differences.var(ddof=1) * (1 / n + 1 / (self.folds - 1))
        reach = float(stats.t.ppf((1 + CONFIDENCE) / 2, n - 1)) * math.sqrt(variance)
        return mean - reach, mean + reach

    @property
    def winner(self) -> str | None:
        low, high = self.interval
        return "rbf" if low > 0 else "linear" if high < 0 else None

    @property
    def sentence(self) -> str:
        linear, rbf = (self.metric.text(float(each.mean())) for each in (self.linear, self.rbf))
        scores = f"cross-validated {self.metric.title}"
        if self.winner == "rbf":
            return f"RBF is better than linear here: {scores} {rbf} against {linear}."
        if self.winner == "linear":
            return f"Linear is better than RBF here: {scores} {linear} against {rbf}."
        return f"No difference can be detected: {scores} is {linear} for linear and {rbf} for RBF."


def verdict(split: Split, settings: Settings, report: Report = no_progress) -> Verdict:
    """Nested cross-validation: the rows that score a setting took no part in choosing it."""
    if len(split.train) < MIN_ROWS:
        raise NeedsPoints(f"A verdict needs {MIN_ROWS} training rows or more.")
    outer = validation(split, settings, MAX_ROWS)
    folds = list(outer.folds)
    if len(outer.data.y) <= FEW_ROWS and len(folds) <= FEW_FOLDS:
        folds += validation(split, replace(settings, seed=settings.seed ^ 1)).folds
    scores = []
    for k, fold in enumerate(folds):

        def on_the_way(fraction: float, k: int = k) -> None:
            report(
                (k + fraction) / len(folds), f"Tuning both kernels, fold {k + 1} of {len(folds)}"
            )

        on_the_way(0.0)
        inner = cells.search(
            outer.within(fold[0]), _axes(outer), lambda so_far: on_the_way(so_far.fraction)
        )
        chosen = [replace(inner, sheets=(sheet,)).recommended for sheet in inner.sheets]
        tried = [cell.axes.grid(with_kernel=True) for cell in chosen if cell]
        found = replace(outer, folds=[fold]).search(tried, lambda so_far: on_the_way(1.0))
        if len(tried) < len(RIVALS) or not np.isfinite(found.mean_score).all():
            raise ValueError("No verdict: one kernel's fits did not finish. Scale the features.")
        scores.append(found.mean_score)
    linear, rbf = np.transpose(scores)
    return Verdict(outer.metric, linear, rbf, len(outer.folds), outer.notes)


def _axes(outer: Validation) -> list[Axes]:
    scale = round(math.log2(models.gamma_of(replace(outer.settings, gamma="scale"), outer.split)))
    return [Axes("linear", LOG_C), Axes("rbf", LOG_C, tuple(scale + k for k in LOG_GAMMA))]

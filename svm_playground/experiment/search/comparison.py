"""Several models on the same rows, and a fair verdict on the linear kernel against RBF."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats

from svm_playground.experiment.arrays import Floats, Ints
from svm_playground.experiment.result import NeedsPoints, Result
from svm_playground.experiment.search import walk
from svm_playground.experiment.search.axes import Axes
from svm_playground.experiment.search.tuning import scale_power
from svm_playground.experiment.search.validation import Metric, Validation, validation
from svm_playground.experiment.stages import Experiment
from svm_playground.jobs import Report, no_progress
from svm_playground.models import DEFAULT
from svm_playground.settings.table import DECISION, GRID, SWEEP

RIVALS = ("linear", "rbf")
CONFIDENCE = 0.95
MAX_ROWS = 2_000
FEW_ROWS, FEW_FOLDS = 500, 5  # up to here the folds are cut twice, which narrows the interval
MIN_ROWS = 10
LOG_C = tuple(range(-5, 10, 2))
LOG_GAMMA = tuple(range(-6, 7, 2))  # about "scale"
TUNED = ("kernel", "C", "nu", "gamma", "degree", "coef0", "hard")


def contenders(experiment: Experiment, extras: Sequence[str]) -> dict[str, Experiment]:
    """Linear, RBF and `extras`, each a kernel or a model, with only the settings that it uses.

    So moving γ leaves the linear fit alone.
    """
    found = {}
    for key in (*RIVALS, *extras):
        settings = experiment.settings.using(key)
        used = settings.parameters("classification") | settings.parameters("regression")
        unused = {"kernel", "gamma", "degree", "coef0"} - used
        found[key] = replace(experiment, settings=settings).without("search", *DECISION, *unused)
    return found


def for_verdict(experiment: Experiment) -> Experiment:
    """Without the settings that the verdict ignores. It always tunes C, never ν."""
    return experiment.changed(model=DEFAULT).without("view", *TUNED, *SWEEP, *GRID, *DECISION)


def disagreements(result: Result, others: Sequence[Result]) -> Ints:
    """The positions of `result`'s training rows to which another model gives another class."""
    differs = np.zeros(len(result.split.train), bool)
    for other in others:  # on a large file, they may have been fitted to different rows
        rows, other_rows = result.split.train.data.rows, other.split.train.data.rows
        _, own, theirs = np.intersect1d(rows, other_rows, return_indices=True)
        differs[own] |= result.train.predicted[own] != other.train.predicted[theirs]
    return np.flatnonzero(differs)


@dataclass(frozen=True, eq=False)
class Verdict:
    """Each kernel's score on the same outer folds, tuned each time on the rest of the rows."""

    metric: Metric
    linear: Floats
    rbf: Floats
    test_ratio: float  # a fold's test rows over its training rows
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
        variance = self.differences.var(ddof=1) * (1 / n + self.test_ratio)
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


def verdict(experiment: Experiment, report: Report = no_progress) -> Verdict:
    """Nested cross-validation: the rows that score a setting took no part in choosing it."""
    experiment = for_verdict(experiment)
    split, settings = experiment.split(), experiment.settings
    if len(split.train) < MIN_ROWS:
        raise NeedsPoints(f"A verdict needs {MIN_ROWS} training rows or more.")
    outer = validation(split, settings, MAX_ROWS)
    folds = list(outer.folds)
    # Another seed cuts no other folds in time, and hardly any from a few groups.
    if split.rule.kind == "random" and len(outer.data.y) <= FEW_ROWS and len(folds) <= FEW_FOLDS:
        folds += validation(split, replace(settings, seed=settings.seed ^ 1)).folds
    scores = []
    for k, fold in enumerate(folds):

        def progress(fraction: float, k: int = k) -> None:
            report(
                (k + fraction) / len(folds), f"Tuning both kernels, fold {k + 1} of {len(folds)}"
            )

        progress(0.0)
        inner = walk.search(
            outer.within(fold[0]), _axes(outer), lambda so_far: progress(so_far.fraction)
        )
        chosen = [replace(inner, grids=(grid,)).recommended for grid in inner.grids]
        tried = [{"kernel": c.kernel} | c.axes.params((0, 0, 0)) for c in chosen if c]
        grids = [{name: [value] for name, value in cell.items()} for cell in tried]
        found = replace(outer, folds=[fold]).search(grids, lambda so_far: progress(1.0))
        if len(tried) < len(RIVALS) or not np.isfinite(found.mean_score).all():
            raise ValueError("No verdict: one kernel's fits did not finish. Scale the features.")
        scores.append(found.mean_score)
    linear, rbf = np.transpose(scores)
    trained, tested = (sum(map(len, side)) for side in zip(*folds, strict=True))
    return Verdict(outer.metric, linear, rbf, tested / trained, outer.notes)


def _axes(outer: Validation) -> list[Axes]:
    scale = scale_power(outer.split, outer.settings)
    return [Axes("linear", LOG_C), Axes("rbf", LOG_C, tuple(scale + k for k in LOG_GAMMA))]

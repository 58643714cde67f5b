"""Small studies that refit a scene many times: by γ or ν, by fold, by model and by size."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import Floats, subsample
from svm_playground.experiment.holdout.choice import wanted_rules
from svm_playground.experiment.holdout.rule import SplitRule
from svm_playground.experiment.picture import Picture, picture_of
from svm_playground.experiment.plane import Plane, plane_of
from svm_playground.experiment.probabilities import calibrate
from svm_playground.experiment.result import Result
from svm_playground.experiment.search import cells
from svm_playground.experiment.search.tuning import Tuning, coarse_axes
from svm_playground.experiment.search.validation import validation
from svm_playground.experiment.split import Rows, Split, prepared
from svm_playground.experiment.stages import Experiment
from svm_playground.jobs import Report, no_progress
from svm_playground.settings import Settings

GAMMAS = np.geomspace(0.001, 100, 21)
NUS = np.linspace(0.05, 0.95, 19)
SAMPLES = 8  # fresh ones, whose peaks are marked
RIVALS = {"logistic": "Logistic regression", "linear": "Linear SVM", "rbf": "RBF SVM"}
SIZES = (250, 500, 1000, 2000, 4000, 8000)
PREDICTED_ROWS = 5_000
REPEATS = 3
TIME_LIMIT = 5.0
# A thread's own time leaves out other visitors' work, but on Windows it ticks too slowly.
CLOCK = time.perf_counter if sys.platform == "win32" else time.thread_time


@dataclass(frozen=True)
class Cost:
    """One model at one size. Times are in seconds, the best of `REPEATS`."""

    kernel: str
    rows: int
    fitting: float
    predicting: float
    support: int


@dataclass(frozen=True, eq=False)
class FoldView:
    """One fold's model, and on its plot the corners of what a scaler maps to −1 … 1."""

    picture: Picture
    own_box: Floats  # by the fold's scaler
    leaky_box: Floats  # by a scaler of all the rows


def by_gamma(experiment: Experiment, report: Report = no_progress) -> list[Result]:
    whole = experiment.split()
    return [experiment.changed(gamma=float(gamma)).fit(whole, report) for gamma in GAMMAS]


def by_nu(experiment: Experiment, report: Report = no_progress) -> dict[float, Result]:
    """The fit at each of `NUS` that the data allows."""
    whole, found = experiment.split(), {}
    if "nu" not in experiment.settings.parameters(whole.task):
        raise ValueError("The shares need a model with ν.")
    for nu in NUS.tolist():
        with suppress(ValueError):
            found[nu] = experiment.changed(nu=nu).fit(whole, report)
    return found


def splits_of(experiment: Experiment) -> dict[str, str]:
    """The ways in which the table's rows can be held out."""
    return titled([SplitRule(), *wanted_rules("auto", experiment.structure())])


def titled(rules: list[SplitRule]) -> dict[str, str]:
    """From each rule's value of the setting `split` to its title."""
    return {rule.text: rule.new_rows.capitalize() for rule in rules}


def folds(whole: Split, settings: Settings, *, leaky: bool = False) -> Iterator[Split]:
    """The training rows cut five ways. A `leaky` fold is scaled by what all the rows say."""
    data = whole.train.data
    for kept, held in whole.rule.folds(data, 5, settings.seed):
        if leaky:
            train, test = (Rows(data.take(rows), whole.train.Z[rows]) for rows in (kept, held))
            yield replace(whole, train=train, test=test, reference=train, available=len(train))
        else:
            yield prepared(whole.source, data.take(kept), data.take(held), settings)


def fold_scores(settings: Settings, report: Report = no_progress, *, leaky: bool = False) -> Floats:
    """Each fold's held-out score, on built-in data."""
    experiment = Experiment(settings, time_limit=TIME_LIMIT)
    parts = folds(experiment.split(), settings, leaky=leaky)
    results = (experiment.fit(part, report) for part in parts)
    return np.array([result.test.score for result in results if result.test])


def fold_view(experiment: Experiment, fold: int, report: Report = no_progress) -> FoldView:
    settings = experiment.settings
    parts = list(folds(experiment.split(), settings))
    part = parts[fold % len(parts)]
    plane, corners = (
        plane_of(part, settings),
        np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]),
    )

    def box(on: Plane) -> Floats:
        if part.train.Z.shape[1] != 2 or settings.scaling == "none":
            return np.empty((0, 2))
        return np.asarray((corners - on.origin) @ np.linalg.pinv(on.axes))

    picture = picture_of(experiment.fit(part, report), plane)
    return FoldView(picture, box(plane), box(experiment.plane()))


def plateau(experiment: Experiment, report: Report = no_progress) -> Tuning:
    """The Tune page's coarse pass."""
    whole, settings = experiment.split(), experiment.settings
    watch = lambda so_far: report(so_far.fraction, "Searching the grid")  # noqa: E731
    found = cells.search(validation(whole, settings), coarse_axes(whole, settings), watch)
    return Tuning(settings, found)


def other_peaks(experiment: Experiment, report: Report = no_progress) -> Floats:
    """The top cell of each of `SAMPLES` fresh samples, as rows of (log₂ C, log₂ γ)."""
    first = experiment.settings.seed + 1
    seeds = (seed % 2**32 for seed in range(first, first + SAMPLES))
    peaks = (plateau(experiment.changed(seed=seed), report).peak for seed in seeds)
    return np.reshape([(peak.log_C, peak.log_gamma or 0) for peak in peaks if peak], (-1, 2))


def platt_curve(result: Result, report: Report = no_progress) -> Floats:
    """f(x), in rising order, and the second class's calibrated probability: two rows."""
    if len(result.split.classes) != 2:
        raise ValueError("The probability curve needs two classes.")
    f = result.train.f[:, 0]
    rows = np.argsort(f)[np.union1d(subsample(len(f), 500), [0, len(f) - 1])]
    chances = calibrate(result, report).predict_proba(result.split.train.data.take(rows).X)
    return np.array([f[rows], chances[:, 1]])


def rivals(settings: Settings, report: Report = no_progress) -> list[float]:
    """The cross-validated score of each of `RIVALS`, with nothing tuned."""
    if Experiment(settings).split().is_regression:
        raise ValueError("Logistic regression is for classes, and this target is a number.")
    untuned = replace(settings, C=1.0, gamma="scale", hard=False, holdout=0.0)
    return [float(fold_scores(untuned.using(k), report).mean()) for k in RIVALS]


@cache
def rivals_on(example: str) -> list[float]:
    """The same for every visitor, so worked out once."""
    return rivals(Settings.of(example))


def costs(settings: Settings, report: Report = no_progress) -> list[Cost]:
    """Time each of `RIVALS` on more and more of a toy's points, on one core."""
    if not settings.is_toy or Experiment(settings).split().is_regression:
        raise ValueError("Costs are measured on toy classes, which come in any size.")
    found = []
    for rows in SIZES:
        part = Experiment(replace(settings, size=rows, holdout=0.0, hard=False)).split()
        new = np.resize(part.train.Z, (PREDICTED_ROWS, part.train.Z.shape[1]))
        codes = np.unique(part.train.data.y, return_inverse=True)[1]
        for kernel in RIVALS:
            report(rows / SIZES[-1] / 2, f"Timing {rows:,} rows")
            model = estimators.estimator_of(settings.using(kernel), part, TIME_LIMIT)
            if kernel == "logistic":
                model.set_params(solver="liblinear")  # which keeps to one thread
            else:
                model.set_params(n_jobs=1, tol=estimators.TOL)
            fitting = _best_time(partial(model.fit, part.train.Z, codes))
            predicting = _best_time(partial(model.decision_function, new))
            support = len(getattr(model, "support_", ()))
            found.append(Cost(kernel, rows, fitting, predicting, support))
    return found


def _best_time(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        began = CLOCK()
        work()
        times.append(CLOCK() - began)
    return min(times)

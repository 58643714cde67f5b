"""One number run through its range: a fit, a picture and a cross-validated score at each value."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svm_playground.experiment import estimators
from svm_playground.experiment.holdout.rule import sample
from svm_playground.experiment.machines import AlphaGroup
from svm_playground.experiment.picture import Picture, chosen_picture
from svm_playground.experiment.plane import without_surface
from svm_playground.experiment.result import NeedsPoints, Result
from svm_playground.experiment.search.sweep_values import EVENLY_SPACED, values_of
from svm_playground.experiment.search.validation import (
    Metric,
    metric_of,
    standard_error,
    time_limit,
    validation,
)
from svm_playground.experiment.split import Rows, Split
from svm_playground.experiment.stages import Experiment
from svm_playground.jobs import Report, no_progress
from svm_playground.settings import KINDS, Settings
from svm_playground.tables import ODD, Task, counted
from svm_playground.text import number

MAX_ROWS = 5_000
COLUMNS = 130  # of the mesh, which is sent for every value


@dataclass(frozen=True, eq=False)
class SweepPoint:
    """The sweep at one value. A score is NaN where there is none."""

    value: float
    picture: Picture
    result: Result
    trained: float
    validated: float = math.nan
    error: float = math.nan

    @property
    def bound(self) -> int:
        """Rows whose α is at its bound in any machine."""
        rows = [machine.rows[machine.group == AlphaGroup.BOUND] for machine in self.result.machines]
        return len(np.unique(np.concatenate(rows or [[]])))

    @property
    def free(self) -> int:
        return len(self.result.support) - self.bound

    @property
    def odd(self) -> float:
        """The share of rows that a one-class model flags."""
        return float(np.mean(self.result.train.predicted == ODD))

    def shares(self, pair: int) -> tuple[float, float]:
        """Of one machine's rows: the bound support vectors, and all. ν lies between the two."""
        group = self.result.machines[self.result.machine_index(pair)].group
        return float(np.mean(group == AlphaGroup.BOUND)), float(np.mean(group > 0))


@dataclass(frozen=True, eq=False)
class Sweep:
    name: str
    metric: Metric | None  # with no target there is no score
    points: tuple[SweepPoint, ...]
    stills: tuple[float, ...]  # the values that get a small plot
    current: float  # where the other pages have this number
    notes: tuple[str, ...]

    @property
    def symbol(self) -> str:
        return KINDS[self.name].label

    @property
    def is_logarithmic(self) -> bool:
        return self.name not in EVENLY_SPACED

    def title(self, point: SweepPoint) -> str:
        return f"{self.symbol} = {number(point.value)}"

    def nearest(self, value: float) -> int:
        scale = np.log if self.is_logarithmic else np.asarray
        return int(np.abs(scale([point.value for point in self.points]) - scale(value)).argmin())


def sweepable(settings: Settings, task: Task) -> list[str]:
    used = replace(settings, hard=False).parameters(task)
    return [name for name in ("gamma", "C", "epsilon", "nu") if name in used]


def swept(settings: Settings, task: Task) -> str:
    """The number that was asked for, or else the one that stands in for it, as ν does for C."""
    names = sweepable(settings, task)
    if settings.sweep in names:
        return settings.sweep
    return names[0 if settings.sweep == "gamma" else -1]


def sweep(experiment: Experiment, report: Report = no_progress) -> Sweep:
    report(0.0, "Preparing the data")
    split = experiment.split()
    name = swept(experiment.settings, split.task)
    settings = without_surface(experiment.settings, split)
    plane, notes = replace(experiment, settings=settings).plane(), []
    if name == "C" and settings.is_hard(split.task):
        settings = replace(settings, hard=False)
        notes.append("A sweep of C sets the hard margin aside.")
    if len(split.train) > MAX_ROWS:
        data = sample(split.train.data, MAX_ROWS, settings.seed)
        split = replace(split, train=Rows(data, split.preparer.transform(data.X)))
    needed = 2 if split.task == "classification" else 1
    if settings.is_edited and len(np.unique(split.train.data.y)) < needed:
        raise NeedsPoints("There is nothing to fit yet. Add points on the Playground.")

    values, stills = values_of(name, settings, split)
    metric = None if split.task == "outliers" else metric_of(settings, split.train.data)
    seconds = max(1.0, time_limit(len(split.train)))
    points: list[SweepPoint] = []
    problem: ValueError | None = None
    last: Result | None = None
    for k, value in enumerate(values):

        def progress(fraction: float = 0.0, status: str = "", _: object = None, k: int = k) -> None:
            report(0.4 * (k + fraction) / len(values), f"Fitting value {k + 1} of {len(values)}")

        progress()
        here = Experiment(settings, time_limit=seconds).changed(**{name: value})
        try:
            last = here.fit(split, progress, start=last)
        except ValueError as error:
            problem, last = problem or error, None
            continue
        if last.stop_reason:
            problem, last = problem or ValueError(last.stop_reason), None
            if name == "C":  # the rest are harder still
                break
            continue
        trained = metric.of(last.model, last.train.y, last.train.f) if metric else math.nan
        points.append(
            SweepPoint(value, chosen_picture(last, plane, settings, COLUMNS), last, trained)
        )
    if problem and not points:
        raise ValueError(f"No value of the sweep has a finished fit. {problem}")
    if problem:
        lost = counted(len(values) - len(points), "value")
        notes.append(f"Left out: {lost} with no finished fit. {problem}")

    try:
        points, more = _validated(points, name, split, settings, report)
    except NeedsPoints as shortage:
        more = [str(shortage)]
    current = estimators.number_of(name, settings, split)
    return Sweep(name, metric, tuple(points), stills, current, (*notes, *more))


def _validated(
    points: list[SweepPoint], name: str, split: Split, settings: Settings, report: Report
) -> tuple[list[SweepPoint], list[str]]:
    folds = validation(split, settings)
    found = folds.search(
        [{name: [point.value for point in points]}],
        lambda so_far: report(0.4 + 0.6 * so_far.done.mean(), "Cross-validating"),
    )
    means = np.where(found.converged.all(axis=1), found.mean_score, np.nan)
    notes = list(folds.notes)
    if gaps := int(np.isnan(means).sum()):
        notes.append(f"No cross-validated score at {counted(gaps, 'value')}: a fold's fit failed.")
    scored = zip(points, means.tolist(), standard_error(found.fold_scores).tolist(), strict=True)
    return [replace(point, validated=mean, error=error) for point, mean, error in scored], notes

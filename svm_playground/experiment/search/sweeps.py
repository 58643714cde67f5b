"""One number run through its range: a fit, a picture and a cross-validated score at each value."""

import math
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from svm.search import suits_warm_start
from svm_playground.experiment import estimators
from svm_playground.experiment.machines import AlphaGroup
from svm_playground.experiment.picture import Picture, picture_of
from svm_playground.experiment.result import NeedsPoints, Result
from svm_playground.experiment.search.validation import (
    Metric,
    metric_of,
    standard_error,
    time_limit,
    validation,
)
from svm_playground.experiment.split import Rows, Split, sample
from svm_playground.experiment.stages import Experiment
from svm_playground.jobs import Report, no_progress
from svm_playground.settings import KINDS, Settings
from svm_playground.settings.fields import Number
from svm_playground.tables import Task, counted
from svm_playground.text import number

MAX_ROWS = 5_000
MANY_ROWS = 2_000  # past this, or with many classes, a sweep takes fewer values
MANY_CLASSES = 6
MAX_VALUES = 40
DECADES = ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,))
COLUMNS = 110  # of the mesh: these plots are small


@dataclass(frozen=True, eq=False)
class SweepPoint:
    """The sweep at one value. `validated` and its `error` are NaN where there is no such score."""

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


@dataclass(frozen=True, eq=False)
class Sweep:
    name: str
    metric: Metric
    points: tuple[SweepPoint, ...]
    stills: tuple[float, ...]  # the values that get a small plot
    current: float  # where the other pages have this number
    notes: tuple[str, ...]

    @property
    def symbol(self) -> str:
        return KINDS[self.name].label

    @property
    def is_logarithmic(self) -> bool:
        return self.name != "epsilon"

    def title(self, point: SweepPoint) -> str:
        return f"{self.symbol} = {number(point.value)}"

    def nearest(self, value: float) -> int:
        scale = np.log if self.is_logarithmic else np.asarray
        return int(np.abs(scale([point.value for point in self.points]) - scale(value)).argmin())


def sweepable(settings: Settings, task: Task) -> list[str]:
    used = replace(settings, hard=False).parameters(task)
    return [name for name in ("gamma", "C", "epsilon") if name in used]


def swept(settings: Settings, task: Task) -> str:
    names = sweepable(settings, task)
    return settings.sweep if settings.sweep in names else names[0]


def sweep(experiment: Experiment, report: Report = no_progress) -> Sweep:
    report(0.0, "Preparing the data")
    split = experiment.split()
    name = swept(experiment.settings, split.task)
    settings = replace(experiment.settings, curve=True)
    plane, notes = replace(experiment, settings=settings).plane(), []
    if name == "C" and settings.is_hard(split.task):
        settings = replace(settings, hard=False)
        notes.append("A sweep of C sets the hard margin aside.")
    if len(split.train) > MAX_ROWS and settings.model_for(split.task).has_kernel:
        data = sample(split.train.data, MAX_ROWS, settings.seed)
        split = replace(split, train=Rows(data, split.preparer.transform(data.X)))
    if settings.is_edited and len(np.unique(split.train.data.y)) < 2 - split.is_regression:
        raise NeedsPoints("There is nothing to fit yet. Add points on the Playground.")

    values, stills = _values(name, settings, split)
    metric = metric_of(settings, split.train.data)
    seconds = max(1.0, time_limit(split.train.data))
    points: list[SweepPoint] = []
    problem: ValueError | None = None
    last: Result | None = None
    is_warm = suits_warm_start(vars(settings))
    for k, value in enumerate(values):

        def progress(fraction: float = 0.0, status: str = "", _: object = None, k: int = k) -> None:
            report(0.4 * (k + fraction) / len(values), f"Fitting value {k + 1} of {len(values)}")

        progress()
        here = Experiment(settings, time_limit=seconds).changed(**{name: value})
        try:
            last = here.fit(split, progress, start=last if is_warm else None)
        except ValueError as error:
            problem, last = problem or error, None
            continue
        if last.stop_reason:
            problem, last = problem or ValueError(last.stop_reason), None
            if name == "C":  # the rest are harder still
                break
            continue
        trained = metric.of(last.model, last.train.y, last.train.f)
        points.append(SweepPoint(value, picture_of(last, plane, COLUMNS), last, trained))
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
    scored = zip(points, means.tolist(), standard_error(found).tolist(), strict=True)
    return [replace(point, validated=mean, error=error) for point, mean, error in scored], notes


def _values(name: str, settings: Settings, split: Split) -> tuple[list[float], tuple[float, ...]]:
    """Round values over the range in which something happens, and those of the small plots."""
    limits = cast(Number, KINDS[name])
    typed = tuple(value for value in settings.stills if limits.low <= value <= limits.high)
    is_heavy = len(split.train) > MANY_ROWS or len(split.classes) > MANY_CLASSES
    most = MAX_VALUES // 3 if is_heavy else MAX_VALUES
    if name == "epsilon":
        spread = float(np.std(split.reference.data.y)) or 1.0
        unit = 10.0 ** round(math.log10(spread))
        stills = typed or tuple(share * unit for share in (0.05, 0.1, 0.5, 1))
        top = max(1.2 * spread, *stills)
        steps = (lead * 10.0 ** math.floor(math.log10(top / most)) for lead in (1, 2, 5, 10))
        step = next(step for step in steps if top / step <= most)
        values = [k * step for k in range(int(top / step) + 1)]
    else:
        low, high, shown = -2, 3, (-2, 0, 1, 3)
        if name == "gamma":
            scale = estimators.gamma_of(replace(settings, gamma="scale"), split)
            at = min(max(round(math.log10(scale)), -9), 7)
            low, high = at - 3, at + (2 if settings.kernel == "rbf" else 1)
            shown = (at - 2, at - 1, at, high)
        stills = typed or tuple(10.0**power for power in shown)
        low = min(low, math.floor(math.log10(stills[0])))
        high = max(high, math.ceil(math.log10(stills[-1])))
        leads = next((each for each in DECADES if len(each) * (high - low) < most), (1,))
        values = [lead * 10.0**power for power in range(low, high) for lead in leads]
        values.append(10.0**high)
    stills = tuple(float(f"{value:.12g}") for value in stills)
    tidy = {float(f"{value:.12g}") for value in values} | set(stills)
    return sorted(value for value in tidy if limits.low <= value <= limits.high), stills

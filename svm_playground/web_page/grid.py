"""Fits over a grid of the sliders' values, as fine a grid as the file's size allows.

The grid starts as the one scene on show. Each slider in turn then gains a value, in the middle of
its widest gap, until the next would pass the limit on size, on fits or on time.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from typing import cast

import numpy as np

from svm_playground.experiment import Experiment, Picture, estimators
from svm_playground.experiment.stages import StageCache
from svm_playground.jobs import Report
from svm_playground.settings import KINDS
from svm_playground.settings.fields import Number

MAX_FITS = 600
MAX_STOPS = 41
SECONDS = 20.0  # of fitting and drawing, after which no slider that can move gains more values
FIT_SECONDS = 0.5  # for any fit but the scene's own; the page says so where that was too short

Stops = dict[str, list[float]]  # by setting, in rising order


@dataclass
class Plot:
    """One model. `pack` turns each of its pictures into what the page stores."""

    experiment: Experiment
    pack: Callable[[Picture], str]
    fits: dict[tuple[float, ...], str] = field(default_factory=dict)  # by the values of `uses`

    @property
    def uses(self) -> list[str]:
        return self.experiment.settings.numbers(self.experiment.task)

    def missing(self, stops: Stops) -> list[tuple[float, ...]]:
        places = product(*(stops[name] for name in self.uses))
        return [values for values in places if values not in self.fits]


@dataclass(frozen=True)
class Grid:
    stops: Stops
    start: dict[str, float]


def fill(plots: Sequence[Plot], room: int, report: Report) -> Grid:
    """Give the plots their `fits`, which take at most `room` characters together."""
    start, ranges = {}, {}
    for plot in plots:
        plot.experiment = replace(plot.experiment, cache=StageCache())
        settings, split = plot.experiment.settings, plot.experiment.split()
        for name in plot.uses:
            start[name] = float(f"{estimators.number_of(name, settings, split):.6g}")
            ranges[name] = _range(name, plot.experiment)
        picture = plot.experiment.picture(report)
        plot.fits[tuple(start[name] for name in plot.uses)] = plot.pack(picture)
    stops = {name: [start[name]] for name in KINDS if name in start}
    more = {name: _further_stops(ranges[name], start[name]) for name in stops}
    seconds = 0.0
    while more:
        for name in list(more):
            value = next(more[name], None)
            wider = stops | {name: sorted([*stops[name], *([] if value is None else [value])])}
            size, count = _projected(plots, wider)
            is_late = seconds > SECONDS and len(stops[name]) > 1
            if value is None or size > room or count > MAX_FITS or is_late:
                del more[name]
                continue
            done = max(size / room, count / MAX_FITS, seconds / SECONDS)
            seconds += sum(_fit(plot, wider, done, report) for plot in plots)
            if _projected(plots, wider)[0] <= room:
                stops = wider
            else:  # these fits proved larger than the earlier ones
                more.clear()
                break
    for plot in plots:
        kept = product(*(stops[name] for name in plot.uses))
        plot.fits = {values: plot.fits[values] for values in kept}
    return Grid(stops, start)


def _projected(plots: Sequence[Plot], stops: Stops) -> tuple[float, int]:
    """The size and the number of the fits that these stops need."""
    counts = [len(plot.fits) + len(plot.missing(stops)) for plot in plots]
    means = [np.mean([len(fit) for fit in plot.fits.values()]) for plot in plots]
    return float(np.dot(counts, means)), sum(counts)


def _fit(plot: Plot, stops: Stops, done: float, report: Report) -> float:
    """Returns the seconds that it took, less any pauses in `report`."""
    seconds = 0.0
    for values in plot.missing(stops):
        report(done, "Fitting the model at each value of the sliders")
        began = time.monotonic()
        experiment = plot.experiment.changed(**dict(zip(plot.uses, values, strict=True)))
        plot.fits[values] = plot.pack(replace(experiment, time_limit=FIT_SECONDS).picture())
        seconds += time.monotonic() - began
    return seconds


def _range(name: str, experiment: Experiment) -> Number:
    kind, split = cast(Number, KINDS[name]), experiment.split()
    if name == "epsilon":
        return replace(kind, span=(0, float(f"{np.std(split.reference.data.y):.1g}") or 1.0))
    if name == "nu":
        largest = math.floor(95 * estimators.largest_nu(experiment.settings, split)) / 100
        return replace(kind, span=(0.01, max(largest, 0.01)))
    return kind


def _further_stops(kind: Number, first: float) -> Iterator[float]:
    """The slider's ends, and then a round number from the middle of the widest gap, each time."""
    stops, place = [first], float if kind.step else math.log
    ends = kind.span or (kind.low, kind.high)
    for end in sorted(ends, key=lambda end: -abs(place(end) - place(first))):
        if end not in stops:
            stops.append(end)
            yield end
    while len(stops) < MAX_STOPS:
        gaps = sorted(pairwise(sorted(stops)), key=lambda gap: place(gap[0]) - place(gap[1]))
        middle = next((m for gap in gaps if (m := _between(kind, *gap)) is not None), None)
        if middle is None:
            return
        stops.append(middle)
        yield middle


def _between(kind: Number, low: float, high: float) -> float | None:
    middle = (low + high) / 2 if kind.step else math.sqrt(low * high)
    for digits in (1, 2):
        value = round(middle) if kind.whole else float(f"{middle:.{digits}g}")
        if low < value < high and (not kind.step or abs(value - middle) <= (high - low) / 4):
            return value
    return None

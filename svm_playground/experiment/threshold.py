"""Where to cut f(x) between two classes, and what a cut does.

A row gets the positive class when f(x) is above the cut. The rarer class is the one that is
*flagged*, on whichever side of the cut it lies.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from svm_playground.experiment.arrays import Floats, Ints, Labels
from svm_playground.experiment.result import Result

Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Tally:
    """What one cut does to some rows. A ratio of nothing to nothing is NaN."""

    hits: int
    false_alarms: int
    misses: int
    rows: int

    @property
    def precision(self) -> float:
        return _ratio(self.hits, self.hits + self.false_alarms)

    @property
    def recall(self) -> float:
        return _ratio(self.hits, self.hits + self.misses)

    @property
    def share_flagged(self) -> float:
        return _ratio(self.hits + self.false_alarms, self.rows)

    def cost(self, costs: Sequence[float]) -> float:
        """For each row, given the costs of a false alarm and of a miss."""
        return _ratio(costs[0] * self.false_alarms + costs[1] * self.misses, self.rows)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Rows in rising order of f(x), so that any cut is tallied by a search."""

    f: Floats
    is_wanted: Bools  # whether the row is of the class to flag
    flags_positive: bool

    @classmethod
    def of(cls, f: Floats, is_wanted: Bools, flags_positive: bool) -> Self:
        """Rows whose f is NaN are left out: under a split by time, no fold scores the earliest."""
        order = np.argsort(f, kind="stable")[: np.count_nonzero(~np.isnan(f))]
        return cls(f[order], is_wanted[order], flags_positive)

    @cached_property
    def cuts(self) -> Floats:
        """One cut for each way to divide the rows: 0 where that does it, or else a gap's middle."""
        values = np.unique(self.f)
        if not len(values):
            return np.zeros(1)
        step = 0.02 * (float(np.ptp(values)) or 1.0)
        edges = np.concatenate([[values[0] - step], values, [values[-1] + step]])
        cuts: Floats = (edges[:-1] + edges[1:]) / 2
        cuts[values.searchsorted(0.0, "right")] = 0.0
        return cuts

    def tally(self, cut: float) -> Tally:
        hits, false_alarms, misses = map(int, self._counts(cut))
        return Tally(hits, false_alarms, misses, len(self.f))

    def cheapest_cut(self, costs: Sequence[float]) -> float:
        """The cut whose mistakes cost least; among equals, the nearest to the model's own, 0."""
        _, false_alarms, misses = self._counts(self.cuts)
        total = costs[0] * false_alarms + costs[1] * misses
        cheapest = self.cuts[total <= total.min() * (1 + 1e-12)]
        return float(cheapest[np.abs(cheapest).argmin()])

    @cached_property
    def _wanted_among_first(self) -> Ints:
        return np.concatenate([[0], np.cumsum(self.is_wanted)])

    def _counts(self, cuts: Any) -> tuple[Any, Any, Any]:
        """Hits, false alarms and misses at one cut or many."""
        flagged = self.f.searchsorted(cuts, "right")
        hits, wanted = self._wanted_among_first[flagged], self._wanted_among_first[-1]
        if self.flags_positive:
            flagged, hits = len(self.f) - flagged, wanted - hits
        return hits, flagged - hits, wanted - hits


def is_positive_flagged(result: Result) -> bool:
    """It is, unless the other class is rarer.

    All the rows are counted, so that another split or a refit on all of them cannot swap the two
    costs when the classes are nearly equal.
    """
    split = result.split
    y = (split.train if result.settings.is_edited else split.source).data.y
    negatives, positives = (np.count_nonzero(y == label) for label in result.model.classes_)
    return bool(positives <= negatives)


def ranking_of(result: Result, f: Floats, y: Labels) -> Ranking:
    """Of any rows, given their f(x) and true classes."""
    side = is_positive_flagged(result)
    return Ranking.of(f, y == result.model.classes_[int(side)], side)


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan

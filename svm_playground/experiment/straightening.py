"""The way from a toy's plane to its margin view, for any place on the plane."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svm_playground.experiment import Picture, estimators
from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.margin_view import MarginView


@dataclass(frozen=True, eq=False)
class Straightening:
    """Both ends are given in a frame that runs from −1 to 1 across and up."""

    picture: Picture
    view: MarginView
    pair: int

    def start_of(self, xy: Floats) -> Floats:
        return _in_frame(xy, self.picture.plane.extent)

    def end_of(self, xy: Floats) -> Floats:
        """Where places on the plane are in the margin view. NaN, a gap in a line, stays NaN."""
        result, plane = self.picture.result, self.picture.plane
        assert result
        ends, real = np.full_like(xy, np.nan), ~np.isnan(xy[:, 0])
        if real.any():
            Z = plane.origin + xy[real] @ plane.axes
            f = estimators.values(result.model, Z)[:, result.machine_index(self.pair)]
            heights = self.view.heights(Z, f) if self.view.heights else np.zeros(len(f))
            ends[real] = np.column_stack([f, heights])
        return self.framed(ends)

    def framed(self, places: Floats) -> Floats:
        """Places of the margin view, turned over if that spares the points a reflection."""
        return np.asarray(_in_frame(places, self.view.extent) * [1, self._turn[1]])

    def between(self, start: Floats, end: Floats, share: float) -> Floats:
        """The picture turns as a whole, since on straight paths the points would all meet."""
        angle = self._turn[0]
        blend = (1 - share) * start + share * end @ _rotation(-angle)
        return np.asarray(blend @ _rotation(share * angle))

    @cached_property
    def _turn(self) -> tuple[float, float]:
        """The angle, and the sign of the height, that bring the points closest to their ends."""
        start = self.start_of(self.picture.xy[self.view.train.rows])
        end = _in_frame(self.view.train.xy, self.view.extent)
        moments = (start - start.mean(axis=0)).T @ (end - end.mean(axis=0))
        sign = -1.0 if np.linalg.det(moments) < 0 else 1.0
        (xx, xy), (yx, yy) = moments * [1, sign]
        return float(np.arctan2(xy - yx, xx + yy)), sign


def _in_frame(xy: Floats, extent: tuple[tuple[float, float], ...]) -> Floats:
    low, high = np.transpose(extent)
    return np.asarray(2 * (xy - low) / (high - low) - 1)


def _rotation(angle: float) -> Floats:
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])

"""Lines and filled shapes from a mesh. They are a fraction of its size and stay sharp in a zoom."""

from typing import Any, NamedTuple

import numpy as np
from contourpy import contour_generator

from svm_playground.experiment.arrays import Floats


class Path(NamedTuple):
    """Pieces of line, with NaN between them."""

    x: Floats
    y: Floats


class Contours:
    def __init__(self, xs: Floats, ys: Floats, z: Floats) -> None:
        self._generator = contour_generator(
            xs, ys, z, line_type="ChunkCombinedOffset", fill_type="ChunkCombinedOffset"
        )

    def at(self, *levels: float) -> Path:
        return _joined([self._generator.lines(level) for level in levels])

    def between(self, low: float, high: float) -> Path:
        """Closed outlines. Holes run the other way round, which is what leaves them unfilled."""
        return _joined([self._generator.filled(low, high)])


def _joined(found: list[Any]) -> Path:
    pieces = [
        np.insert(points, offsets[1:].astype(np.intp), np.nan, axis=0)
        for [points], [offsets] in found
        if points is not None
    ]
    return Path(*np.vstack([np.empty((0, 2)), *pieces]).T)


def segments(start: Floats, end: Floats) -> Path:
    """A straight piece from each row of `start` to the same row of `end`."""
    return Path(*np.stack([start, end, np.full_like(start, np.nan)], axis=1).reshape(-1, 2).T)

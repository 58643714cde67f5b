"""Any straight line as a street between two classes, and what shaking the points does to it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.picture import Picture
from svm_playground.settings.fields import Point

COPIES = 30  # of each point


@dataclass(frozen=True, eq=False)
class Street:
    """The line normal·x + offset = 0 on the plot, with `normal` of length 1."""

    normal: Floats
    offset: float
    xy: Floats
    y: Floats  # ±1

    @classmethod
    def through(cls, handles: Floats, picture: Picture) -> Self:
        """Each class gets the side on which more points are right."""
        across, up = handles[1] - handles[0]
        normal = np.array([-up, across]) / np.hypot(across, up) if across or up else np.eye(2)[0]
        y = _sides(picture)
        normal *= 1 if np.mean(y * ((picture.xy - handles[0]) @ normal) > 0) >= 0.5 else -1
        return cls(normal, -float(handles[0] @ normal), picture.xy, y)

    @classmethod
    def widest(cls, picture: Picture) -> Self:
        """The fitted SVM's."""
        y, result = _sides(picture), picture.result
        if result is None or (w := estimators.weights_of(result.model)) is None:
            raise ValueError("A street is straight, so this view needs the linear kernel.")
        normal = picture.plane.axes @ w[0]
        offset = estimators.values(result.model, picture.plane.origin[None])[0, 0]
        length = float(np.linalg.norm(normal))
        return cls(normal / length, float(offset) / length, picture.xy, y)

    def clearance(self, xy: Floats) -> Floats:
        """How far each point, or each copy of the points, is on its own side of the line."""
        return np.asarray(self.y * (xy @ self.normal + self.offset))

    @property
    def width(self) -> float:
        """The line runs down the middle, so this is twice the way to the nearest point."""
        return 2 * max(float(self.clearance(self.xy).min()), 0.0)

    def wrong(self, xy: Floats) -> int:
        return int(np.sum(self.clearance(xy) <= 0))

    def edge(self, shift: float, reach: float) -> Floats:
        """The two ends of a parallel line, `shift` away and `reach` long each way."""
        centre = self.xy.mean(axis=0)
        foot = centre + (shift - self.offset - centre @ self.normal) * self.normal
        return np.asarray(foot + np.outer([-reach, reach], [-self.normal[1], self.normal[0]]))


def handles_of(picture: Picture, line: tuple[Point, ...]) -> Floats:
    """Where the two handles have been put. They start on a tilted line through the middle."""
    (left, right), (low, high) = picture.plane.extent
    centre, reach = picture.xy.mean(axis=0), np.array([0.02 * (right - left), 0.36 * (high - low)])
    handles = np.array([centre - reach, centre + reach])
    for point in line:
        handles[point.id % 2] = point.x, point.y
    return handles


def shaken(xy: Floats, jitter: float) -> Floats:
    """`COPIES` of the points, spread evenly within `jitter` of their own: (copies, points, 2)."""
    share, turn = np.random.default_rng(0).random((2, COPIES, len(xy)))
    steps = jitter * np.sqrt(share) * np.exp(2j * np.pi * turn)
    return np.asarray(xy + np.stack([steps.real, steps.imag], axis=-1))


def _sides(picture: Picture) -> Floats:
    machines = picture.result.machines if picture.result else ()
    if len(machines) != 1 or picture.split.is_regression or picture.split.train.Z.shape[1] != 2:
        raise ValueError("A street needs two classes and two features.")
    return machines[0].y

"""A toy's plane, cut to fill a plot that is squared than the Playground's."""

from dataclasses import replace

import numpy as np

from svm_playground.experiment.picture import Picture, picture_of
from svm_playground.experiment.plane import Plane
from svm_playground.experiment.split import Split

ASPECT = 1.15
ROOM = 1.2  # the frame, as a multiple of what the points span


def squared(plane: Plane, split: Split) -> Plane:
    """The frame follows the unedited points, so it stands still while one is dragged."""
    if not plane.equal_scale:
        return plane
    xy = np.vstack([plane.place(rows) for rows in (split.reference, split.test) if rows])
    (x, y), (across, up) = (xy.min(axis=0) + xy.max(axis=0)) / 2, np.ptp(xy, axis=0)
    half = ROOM * max(up, across / ASPECT) / 2 or 1.0
    extent = (x - ASPECT * half, x + ASPECT * half), (y - half, y + half)
    return replace(plane, extent=extent).covering(plane.place(split.train))


def reframed(picture: Picture) -> Picture:
    if (plane := squared(picture.plane, picture.split)) is picture.plane:
        return picture
    return picture_of(picture.result, plane) if picture.result else replace(picture, plane=plane)

"""Everything that a plot of a model needs: its values over a plane, or its margin view."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.ndimage import map_coordinates

from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import Floats, subsample
from svm_playground.experiment.margin_view import MarginView, margin_view
from svm_playground.experiment.plane import Plane, names_a_slice
from svm_playground.experiment.regression_view import regression_view, time_view
from svm_playground.experiment.result import Result, without_noise
from svm_playground.experiment.split import Split
from svm_playground.settings import Settings

MESH_COLUMNS = 160
SURFACE_COLUMNS = 48
MAX_MESH_VALUES = 4e6  # fifty classes make 1,225 machines
AGREEMENT_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Mesh:
    xs: Floats
    ys: Floats
    f: Floats  # (len(ys), len(xs), machines)
    class_scores: Floats | None = None  # of a model that does not vote as the app's own do

    def at(self, xy: Floats) -> Floats:
        """`f` as drawn at each of these places."""
        index = [
            np.interp(xy[:, k], ticks, np.arange(len(ticks)))
            for k, ticks in ((1, self.ys), (0, self.xs))
        ]
        layers = np.moveaxis(self.f, 2, 0)
        return np.column_stack([map_coordinates(f, index, order=1, mode="nearest") for f in layers])


@dataclass(frozen=True, eq=False)
class Picture:
    """Without a `result` there are still points to draw, and `problem` says why."""

    split: Split
    plane: Plane
    result: Result | None = None
    mesh: Mesh | None = None
    problem: ValueError | None = None
    view: Literal["plane", "margin", "time"] = "plane"  # only the plane has a mesh
    _views: dict[int, MarginView] = field(default_factory=dict, init=False, repr=False)

    def margin_view(self, pair: int = 0) -> MarginView | None:
        """Where the rows are, unless this picture is of the plane."""
        if self.view == "plane" or (result := self.result) is None:
            return None
        if (pair := result.machine_index(pair)) not in self._views:
            if self.split.is_regression:
                self._views[pair] = (time_view if self.view == "time" else regression_view)(result)
            else:
                self._views[pair] = margin_view(result, pair)
        return self._views[pair]

    @cached_property
    def xy(self) -> Floats:
        """Where the training rows are on the plane."""
        return self.plane.place(self.split.train)

    @property
    def is_slice(self) -> bool:
        return self.view == "plane" and self.plane.is_slice

    @property
    def is_curve(self) -> bool:
        return self.view == "plane" and self.split.is_regression and len(self.plane.titles) == 1

    @property
    def is_surface(self) -> bool:
        return self.view == "plane" and self.split.is_regression and len(self.plane.titles) == 2

    @cached_property
    def agreement(self) -> float:
        """The share of training points at which the slice gives the model's own answer.

        For regression, that is an answer within ε of the model's.
        """
        if self.result is None or self.mesh is None:
            return math.nan
        some = subsample(len(self.xy), AGREEMENT_ROWS)
        drawn = self.result.predictions(self.mesh.at(self.xy[some]))
        real = self.result.train.predicted[some]
        if self.split.is_regression:
            return float(np.mean(np.abs(drawn - real) <= self.result.machines[0].epsilon))
        return float(np.mean(drawn == real))


def can_show_time(split: Split) -> bool:
    return split.is_regression and split.rule.kind == "time"


def chosen_picture(
    result: Result, plane: Plane, settings: Settings, columns: int = MESH_COLUMNS
) -> Picture:
    """The view that `settings` ask for. By default that is the plane, unless it is only a slice."""
    is_timed = settings.view == "auto" and can_show_time(result.split)
    if names_a_slice(settings) or (settings.view == "auto" and not (plane.is_slice or is_timed)):
        return picture_of(result, plane, columns)
    picture = Picture(result.split, plane, result, view="time" if is_timed else "margin")
    picture.margin_view()  # now, as part of the job, rather than when a page draws it
    return picture


def picture_of(result: Result, plane: Plane, columns: int = MESH_COLUMNS) -> Picture:
    """The model on this plane."""
    xs, ys = mesh_ticks(result, plane, columns)
    f = estimators.mesh(result.model, xs, ys, plane.origin, plane.axes)
    return Picture(result.split, plane, result, Mesh(xs, ys, without_noise(f, result.machines)))


def mesh_ticks(result: Result, plane: Plane, columns: int = MESH_COLUMNS) -> tuple[Floats, Floats]:
    if result.split.is_regression and len(plane.titles) == 2:
        columns = min(columns, SURFACE_COLUMNS)
    columns = min(columns, int(math.sqrt(MAX_MESH_VALUES / result.train.f.shape[1])))
    across, up = plane.extent
    if len(plane.titles) == 1:
        return np.linspace(*across, 3 * columns), np.array(up)
    return np.linspace(*across, columns), np.linspace(*up, columns * 3 // 4)

"""Two features and a third made from them, with a linear SVM fitted at each height of the rise."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.picture import Mesh, Picture
from svm_playground.experiment.plane import Plane
from svm_playground.experiment.result import Result, without_noise
from svm_playground.experiment.split import Rows
from svm_playground.experiment.stages import Experiment
from svm_playground.experiment.teaching.pairs import two_classes
from svm_playground.jobs import Report, no_progress
from svm_playground.settings import Settings, Setup

LIFTS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "product": lambda x1, x2: x1 * x2,
    "radius": lambda x1, x2: x1**2 + x2**2,
}
CLASSICS = {
    "xor": Setup().changed(data="xor", size=120, noise=0.3, scaling="none", lift_by="product"),
    "circles": Setup().changed(
        data="circles", size=160, noise=0.07, scaling="none", lift_by="radius"
    ),
}
HEIGHTS = np.linspace(0, 1, 21)
LINEAR = Settings(kernel="linear", C=10.0)
MESH_COLUMNS = 61


@dataclass(frozen=True, eq=False)
class Lifted:
    """The points at (x₁, x₂, height · lift), and the linear SVM that is fitted there."""

    height: float
    lift: Callable[[Floats, Floats], Floats]
    result: Result
    picture: Picture  # the same model, seen from above
    box: Floats  # each of the three axes' two ends, which leave room for the full height

    def level(self, x1: Floats, x2: Floats) -> Floats:
        return self.height * self.lift(x1, x2)

    @property
    def sheet(self) -> Floats:
        """The corners of the separating plane where it crosses `box`, in order around it."""
        model = self.result.model
        corners = np.array(list(product(*self.box)))
        f = corners @ model.coef_[0] + model.intercept_[0]
        edges = [(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]
        cuts = [(a, b) for a, b in edges if (f[a] > 0) != (f[b] > 0)]
        if not cuts or self.result.machines[0].is_flat:
            return np.empty((0, 3))
        ends = np.array([(f[b] * corners[a] - f[a] * corners[b]) / (f[b] - f[a]) for a, b in cuts])
        centred = ends - ends.mean(axis=0)
        within = centred @ np.linalg.svd(centred)[2][:2].T
        return ends[np.argsort(np.arctan2(*within.T))]


def rise(
    experiment: Experiment, by: str, pair: int = 0, report: Report = no_progress
) -> list[Lifted]:
    """The plot's two axes, lifted to each of `HEIGHTS`. Raises ValueError if they cannot be."""
    report(0.0, "Preparing the data")
    settings, whole, plane = experiment.settings, experiment.split(), experiment.plane()
    if whole.is_regression:
        raise ValueError("The lift separates two classes, and this target is a number.")
    if whole.task == "outliers":
        raise ValueError("The lift separates two classes, and this data has no target.")
    if len(plane.titles) < 2:
        raise ValueError("The lift needs two features to stand on, and this data has one.")
    split = two_classes(whole, pair)
    if len(set(split.train.data.y)) < 2:
        raise ValueError("The lift needs points of two classes.")
    xy, titles = plane.place(split.train), plane.titles
    if not settings.is_toy:
        xy = (xy - xy.mean(axis=0)) / np.where(np.ptp(xy, axis=0) > 0, xy.std(axis=0), 1.0)
        titles = tuple(f"{title}, standardised" for title in titles)

    lift = LIFTS[by]
    full = np.column_stack([xy, lift(*xy.T)])
    low, high = full.min(axis=0), full.max(axis=0)
    low[2], high[2] = min(low[2], 0), max(high[2], 0)
    pad = 0.08 * np.where(high > low, high - low, 1.0)
    box = np.column_stack([low - pad, high + pad])
    extent = (box[0, 0], box[0, 1]), (box[1, 0], box[1, 1])
    floor = Plane(titles, np.zeros(3), np.eye(2, 3), extent=extent, equal_scale=settings.is_toy)
    xs, ys = (np.linspace(*span, MESH_COLUMNS) for span in extent)
    x1, x2 = np.meshgrid(xs, ys)
    places = np.column_stack([x1.ravel(), x2.ravel(), lift(x1, x2).ravel()])

    stages = []
    for height in HEIGHTS:
        report(height, "Lifting")
        raised = replace(split, train=Rows(split.train.data, full * (1, 1, height)))
        result = replace(experiment, settings=LINEAR).fit(raised)
        f = result.model.machine_values(places * (1, 1, height)).reshape(*x1.shape, 1)
        picture = Picture(raised, floor, result, Mesh(xs, ys, without_noise(f, result.machines)))
        stages.append(Lifted(float(height), lift, result, picture, box))
    return stages

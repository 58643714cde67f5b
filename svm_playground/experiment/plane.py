"""The plane that a model is drawn on: all of its space, or a slice through it."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.feature_selection import f_classif, f_regression
from sklearn.linear_model import Ridge, RidgeClassifier

from svm_playground.experiment.arrays import Floats, Ints, Matrix, subsample
from svm_playground.experiment.split import Rows, Split, dense
from svm_playground.settings import Settings
from svm_playground.settings.fields import Number
from svm_playground.tables import Dataset

SAMPLE_ROWS = 2_000  # enough to rank features and to find components
MAX_AXES = 200
FEW_VALUES = 7
FARTHEST = 1e30  # that a slice can be moved
NAMED_AXES_BONUS = (
    0.08  # named axes are easier to read, so components must be clearly more faithful
)
MAX_NAMED_WIDTH = 500  # beyond this, two features never say much
ASPECT = 1.45  # of the plot on a laptop; equal-scale data is padded to fill it

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Plane:
    """The plot's point (x, y) is origin + x·axes[0] + y·axes[1] in the model's space."""

    titles: tuple[str, ...]  # one for each axis in use: one or two
    origin: Floats
    directions: Floats  # one for each title
    held: Mapping[str, float | str] | None = (
        None  # where the other features are; None for components
    )
    extent: tuple[Span, Span] = ((0, 1), (0, 1))
    equal_scale: bool = False
    features: tuple[str, ...] = ()  # those that can be an axis, most telling first

    @property
    def axes(self) -> Floats:
        """Always two: the second is zero when only one is in use."""
        return np.vstack([self.directions, np.zeros((2 - len(self.titles), len(self.origin)))])

    @property
    def is_slice(self) -> bool:
        return len(self.origin) > len(self.titles)

    @property
    def is_components(self) -> bool:
        return self.held is None

    @cached_property
    def _inverse(self) -> Floats:
        lengths = np.sum(self.axes**2, axis=1)  # the axes are orthogonal
        return np.asarray(self.axes.T / np.where(lengths > 0, lengths, 1.0))

    def place(self, rows: Rows) -> Floats:
        """Where rows go on the plot. With one axis, the second is the target or a spread."""
        xy = np.asarray(rows.Z @ self._inverse - self.origin @ self._inverse)
        if len(self.titles) == 1:
            is_curve = rows.data.task == "regression"
            xy[:, 1] = rows.data.y if is_curve else spread_out(rows.data.rows)
        return xy

    def point(self, x: float, y: float) -> Floats:
        return np.asarray(self.origin + np.array([x, y]) @ self.axes)

    def covering(self, xy: Floats) -> Self:
        """This plane, widened if any of `xy` lies outside it."""
        across, up = (
            (low, high)
            if low <= column.min(initial=low) and column.max(initial=high) <= high
            else padded(np.append(column, [low, high]))
            for (low, high), column in zip(self.extent, xy.T, strict=True)
        )
        return replace(self, extent=(across, up))


def spread_out(row_numbers: Ints) -> Floats:
    """Heights from 0 to 1 that mean nothing, for rows that have only one coordinate."""
    return np.asarray(row_numbers * 0.618034 % 1)


def names_a_slice(settings: Settings) -> bool:
    if settings.view == "auto":
        return bool(settings.x or settings.y or settings.held or settings.curve)
    return settings.view != "margin"


def without_surface(settings: Settings, split: Split) -> Settings:
    """For plots that must be flat: a regression is then a curve, or predicted against actual."""
    if not split.is_regression:
        return settings
    if names_a_slice(settings):
        return replace(settings, curve=True)
    return replace(settings, view="margin") if split.train.Z.shape[1] == 2 else settings


def plane_of(split: Split, settings: Settings) -> Plane:
    some = subsample(len(split.reference), SAMPLE_ROWS)
    rows = Rows(split.reference.data.take(some), split.reference.Z[some])
    width = rows.Z.shape[1]
    wanted = 1 if width == 1 or (split.is_regression and settings.curve) else 2
    features = _ranked(rows.data, settings) if settings.large != "pca" else ()

    planes = []
    if features and (settings.view != "components" or width <= wanted):
        chosen = [
            name
            for name in (settings.x, settings.y)
            if name in (settings.only or rows.data.numeric)
        ]
        titles = tuple(dict.fromkeys([*chosen, *features]))[:wanted]
        held = _held_values(rows.data, settings)
        planes.append(Plane(titles, *_along_features(split, rows.data, titles, held), held))
    if not planes or (settings.view == "auto" and planes[0].is_slice):
        planes.append(Plane(*_along_components(rows.Z, wanted)))
    plane = planes[-1]
    if len(planes) > 1 and width <= MAX_NAMED_WIDTH and split.task != "outliers":
        named, components = _faithfulness(planes, rows)
        plane = planes[int(components > named + NAMED_AXES_BONUS)]

    xy = np.vstack([plane.place(part) for part in (split.reference, split.test) if part])
    across, up = padded(xy[:, 0]), padded(xy[:, 1])
    if equal := settings.is_toy and not split.is_regression:
        height = max(up[1] - up[0], (across[1] - across[0]) / ASPECT)
        across, up = _widened(across, height * ASPECT), _widened(up, height)
    return replace(plane, extent=(across, up), equal_scale=equal, features=features)


def _faithfulness(planes: list[Plane], rows: Rows) -> list[float]:
    """How well each plane would show a least-squares model: its score against that model's answers.

    The stand-in is quick, and does not change with C, so the view never jumps under a slider.
    """
    model = (Ridge if rows.data.task == "regression" else RidgeClassifier)()
    with warnings.catch_warnings(action="ignore"):  # of unscaled columns, or classes of one row
        answers = model.fit(rows.Z, rows.data.y).predict(rows.Z)
        return [model.score(p.origin + p.place(rows) @ p.axes, answers) for p in planes]


def _typical_values(data: Dataset) -> dict[str, float | str]:
    """What a slice holds each column at: its median, or its commonest category."""
    if not isinstance(data.X, pd.DataFrame):
        # Most entries of a sparse column are zero, so its mean is more typical than its median.
        return {name: float(data.column(name).mean()) for name in data.numeric}
    texts = [column.name for column in data.plan.used if column.role == "text"] if data.plan else []
    medians = dict(zip(data.numeric, data.X[list(data.numeric)].median(), strict=True))
    others = [name for name in data.features if name not in medians]
    return medians | {name: "" if name in texts else data.X[name].mode().iloc[0] for name in others}


def _ranked(data: Dataset, settings: Settings) -> tuple[str, ...]:
    """The numeric features, by how much each says about the target. Two keep their own order."""
    if settings.only or len(data.numeric) <= 2 or data.task == "outliers":
        return settings.only or tuple(data.numeric[:MAX_AXES])
    X = np.column_stack([data.column(name) for name in data.numeric])
    with warnings.catch_warnings(action="ignore"):  # a constant feature scores NaN and comes last
        X = np.where(np.isnan(X), np.nan_to_num(np.nanmedian(X, axis=0)), X)
        strength = (f_regression if data.task == "regression" else f_classif)(X, data.y)[0]
    # A feature with a handful of values draws as a few stripes, so finer ones go first.
    coarse = np.count_nonzero(np.diff(np.sort(X, axis=0), axis=0), axis=0) < FEW_VALUES
    order = np.lexsort((-np.nan_to_num(strength), coarse))
    return tuple(data.numeric[k] for k in order[:MAX_AXES])


def _along_features(
    split: Split, data: Dataset, titles: tuple[str, ...], held: Mapping[str, float | str]
) -> tuple[Floats, Floats]:
    """Preparation is affine in each number, so one step along each from a typical row fixes it."""
    columns = [data.column(name) for name in titles]
    start = np.array([np.nanmin(column, initial=np.inf) for column in columns])
    start = np.where(np.isfinite(start), start, 0.0)
    steps = np.array(
        [np.nanmax(c - s, initial=0) or 1.0 for c, s in zip(columns, start, strict=True)]
    )
    places = np.vstack([start, start + np.diag(steps)])
    probes = _rows_like(data, {**held, **dict(zip(titles, places.T, strict=True))}, len(places))
    Z = dense(split.preparer.transform(probes))
    axes = (Z[1:] - Z[0]) / steps[:, None]
    return Z[0] - start @ axes, axes


def _rows_like(data: Dataset, values: Mapping[str, float | str | Floats], n: int) -> Matrix:
    if isinstance(data.X, pd.DataFrame):
        return pd.DataFrame(values, range(n), data.X.columns)
    rows = np.tile(np.asarray(data.X.mean(axis=0)).ravel(), (n, 1))
    for name, value in values.items():
        rows[:, data.features.index(name)] = value
    return sparse.csr_matrix(rows) if sparse.issparse(data.X) else rows


def _held_values(data: Dataset, settings: Settings) -> dict[str, float | str]:
    values = _typical_values(data)
    for name, text in settings.held:
        if name in values:
            anywhere = Number(name, low=-FARTHEST, high=FARTHEST)
            values[name] = anywhere.parse(text) if name in data.numeric else text
    return values


def _along_components(Z: Matrix, wanted: int) -> tuple[tuple[str, ...], Floats, Floats]:
    n = min(wanted, *Z.shape)
    Z = dense(Z) if min(Z.shape) <= n else Z  # the sparse solver cannot give every component
    mean = np.asarray(Z.mean(axis=0)).ravel()
    if not abs(Z[1:] - Z[:-1]).sum():
        return ("Component 1",), mean, np.eye(1, Z.shape[1])
    pca = PCA(n, random_state=0).fit(Z)
    shares = enumerate(pca.explained_variance_ratio_, 1)
    return tuple(f"Component {k} ({s:.0%} of variance)" for k, s in shares), mean, pca.components_


def padded(values: Floats, share: float = 0.08) -> Span:
    low, high = float(values.min()), float(values.max())
    pad = share * (high - low) or 0.5 * abs(high) or 1.0
    return low - pad, high + pad


def _widened(span: Span, length: float) -> Span:
    middle = (span[0] + span[1]) / 2
    return middle - length / 2, middle + length / 2

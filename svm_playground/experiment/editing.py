"""Hand edits to toy data, kept in the settings as differences from the generated points.

The scaler, γ and the class weights stay those of the generated points. Otherwise deleting a point
that is no support vector would still move the boundary.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from svm_playground.experiment.arrays import Ints, Labels
from svm_playground.experiment.plane import spread_out
from svm_playground.experiment.sources import generate
from svm_playground.experiment.split import Rows, Split
from svm_playground.settings import Settings
from svm_playground.settings.fields import MAX_PLACED, Point
from svm_playground.tables import USUAL, Dataset

CLASSES = ("0", "1", "2")


def is_editable(settings: Settings, split: Split) -> bool:
    """Whether each point is one place on the plot: a toy in two dimensions, target included."""
    return settings.is_toy and split.train.Z.shape[1] + split.is_regression == 2


def place(settings: Settings, point: Point) -> Settings:
    """Add `point`, or put it in the place of the one with its number."""
    placed = {each.id: each for each in settings.placed} | {point.id: point.checked()}
    if len(placed) > MAX_PLACED:
        raise ValueError(f"At most {MAX_PLACED:,} points can be placed by hand. Delete some first.")
    return replace(settings, placed=tuple(placed.values()), removed=settings.removed - {point.id})


def add(settings: Settings, x: float, y: float, label: int) -> Settings:
    last = max([settings.size - 1, *(point.id for point in settings.placed)])
    return place(settings, Point(last + 1, x, y, label))


def remove(settings: Settings, ids: Iterable[int]) -> Settings:
    gone = frozenset(ids)
    return replace(
        settings,
        removed=settings.removed | {n for n in gone if n < settings.size},
        placed=tuple(point for point in settings.placed if point.id not in gone),
    )


def points(settings: Settings, generated: Dataset) -> dict[int, Point]:
    """Every point as it now stands, by number."""
    X = np.asarray(generated.X)
    if generated.task == "regression":
        ys, labels = generated.y, np.zeros(len(generated.y), int)
    elif generated.task == "outliers":  # a point keeps its class for when classes come back
        ys, labels = X[:, 1], generate(replace(settings, task="auto")).data.y.astype(int)
    else:
        ys, labels = X[:, 1], generated.y.astype(int)
    rows = enumerate(zip(X[:, 0].tolist(), ys.tolist(), labels.tolist(), strict=True))
    kept = {n: Point(n, *row) for n, row in rows if n not in settings.removed}
    return kept | {point.id: point for point in settings.placed}


def edited(split: Split, settings: Settings) -> Split:
    if not (settings.is_edited and is_editable(settings, split)):
        return split
    table = np.array(list(points(settings, split.source.data).values()), float).reshape(-1, 4)
    ids, labels = table[:, 0].astype(np.intp), table[:, 3].astype(int)
    classes = CLASSES[: max(len(split.classes), labels.max(initial=0) + 1)]
    if split.is_regression:
        X, y, classes = table[:, 1:2], table[:, 2], ()
    elif split.task == "outliers":
        X, y, classes = table[:, 1:3], np.full(len(ids), USUAL, object), split.classes
    else:
        X, y = table[:, 1:3], np.array(CLASSES)[labels]
    data = replace(split.source.data, X=X, y=y, rows=ids, classes=classes)
    Z = split.preparer.transform(X) if len(X) else X
    held = _held_out(split, settings, ids, labels)
    train, test = (Rows(data.take(np.flatnonzero(part)), Z[part]) for part in (~held, held))
    return replace(split, train=train, test=test or None, classes=classes, available=len(train))


def _held_out(split: Split, settings: Settings, ids: Ints, labels: Ints) -> Labels:
    """Points added to generated ones are there to be fitted. A whole drawing is split instead.

    That goes by a point's number, so that an edit moves no other point across.
    """
    if split.test is None or (ids < settings.size).any():
        return np.isin(ids, split.test.data.rows if split.test else ())
    held = spread_out(ids) < settings.holdout
    held[np.unique(labels, return_index=True)[1]] = False  # every class keeps a point to fit
    return held

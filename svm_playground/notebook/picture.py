"""From a fitted model and some rows to the `Picture` that the app would draw."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from svm_playground.experiment import Picture, Result, Split
from svm_playground.experiment.arrays import Floats, Labels, Matrix
from svm_playground.experiment.picture import Mesh, mesh_ticks
from svm_playground.experiment.plane import Plane, padded
from svm_playground.experiment.result import Scored, without_noise
from svm_playground.experiment.sources import Source
from svm_playground.experiment.split import Rows
from svm_playground.notebook.fitted import Fitted, unwrapped
from svm_playground.notebook.machines import described, machines_from
from svm_playground.settings import Settings
from svm_playground.tables import ODD, USUAL, Dataset, Table
from svm_playground.tables.labels import in_natural_order, label_text
from svm_playground.tables.limits import listed
from svm_playground.tables.table import unique_names


def picture_from(model: Any, X: Any, y: Any, *, on_plane: bool) -> Picture:
    fitted = unwrapped(model)
    Z, frame = fitted.prepared(X), _as_frame(X)
    f = fitted.values(Z)
    description = described(fitted, f)
    data = _dataset(fitted, description.classes_, frame, y)
    machines = machines_from(fitted, description, Z, data.y, f)
    f = without_noise(f, machines)

    is_flat = 1 <= frame.shape[1] <= 2 and all(kind.kind in "iuf" for kind in frame.dtypes)
    on_plane = on_plane and is_flat and bool(np.isfinite(frame.to_numpy(float)).all())
    rows = Rows(data, frame.to_numpy(float) if on_plane else Z)
    split = Split(Source(data), rows, None, None, data.classes, len(rows), 1.0, rows)
    scored = Scored(data.y, f, _predictions(fitted, description.classes_, f))
    result = Result(Settings(), split, description, machines, scored, None, fitted.threshold)
    if not on_plane:
        return Picture(split, Plane((), np.zeros(0), np.zeros((0, 0))), result, view="margin")

    width = frame.shape[1]
    plane = Plane(data.features, np.zeros(width), np.eye(width), held={})
    across, up = plane.place(rows).T
    plane = replace(plane, extent=(padded(across), padded(up)))
    return Picture(split, plane, result, _mesh(fitted, result, plane, X))


def _as_frame(X: Any) -> pd.DataFrame:
    """The rows as the user has them. Sparse ones have no columns worth quoting."""
    if hasattr(X, "tocsr"):
        return pd.DataFrame(index=range(X.shape[0]))
    if isinstance(X, pd.DataFrame):
        return X
    if isinstance(X, pd.Series):
        return X.to_frame(X.name or "x1")
    frame = pd.DataFrame(X)
    names = getattr(X, "columns", [f"x{k + 1}" for k in range(frame.shape[1])])
    return frame.set_axis(list(names), axis=1)


def _dataset(fitted: Fitted, known: Labels, frame: pd.DataFrame, y: Any) -> Dataset:
    task, target = fitted.task, str(getattr(y, "name", None) or "y")
    values, classes = np.full(len(frame), USUAL, object), tuple[str, ...]((USUAL, ODD))
    if task != "outliers":
        if y is None or np.size(y) != len(frame):
            given = "missing" if y is None else f"of shape {np.shape(y)}"
            raise ValueError(f"y is {given}. Give one target for each of the {len(frame):,} rows.")
        if pd.isna(values := np.ravel(y)).any():
            raise ValueError("y has missing values. Leave those rows out.")
    if task == "regression":
        values, classes = values.astype(float), ()
    elif task == "classification":
        codes, levels = pd.factorize(values)
        labels = [label_text(level) for level in levels.tolist()]
        if strangers := [label for label in labels if label not in known]:
            raise ValueError(
                f"y holds {listed(strangers)}, but the model's classes are {listed(list(known))}. "
                "Give the labels as the model was fitted with them."
            )
        values, classes = np.array(labels, object)[codes], in_natural_order(list(known))
    index, *names = unique_names([str(frame.index.name or "index"), *map(str, frame.columns)])
    cells = frame.set_axis(names, axis=1).reset_index(drop=True)
    cells.insert(0, index, frame.index.to_flat_index())
    features, rows = tuple(names), np.arange(len(frame))
    table = Table("X", cells)
    return Dataset("X", task, cells, values, classes, target, features, features, rows, 0, table)


def _predictions(fitted: Fitted, classes: Labels, f: Floats) -> Labels:
    if fitted.task == "regression":
        return f[:, 0]
    if fitted.task == "outliers":
        return np.where(f[:, 0] < 0, ODD, USUAL)
    if f.shape[1] == 1:
        return np.asarray(classes[(f[:, 0] > fitted.threshold).astype(np.intp)])
    return np.asarray(classes[fitted.class_scores(f).argmax(axis=1)])


def _mesh(fitted: Fitted, result: Result, plane: Plane, X: Any) -> Mesh:
    """Through the whole pipeline, whose steps need not keep the plane flat."""
    xs, ys = mesh_ticks(result, plane)
    places: Matrix = np.reshape(np.meshgrid(xs, ys), (2, -1)).T[:, : len(plane.titles)]
    if hasattr(X, "columns"):
        places = pd.DataFrame(places, columns=X.columns)
    f = fitted.values(fitted.prepared(places)).reshape(len(ys), len(xs), -1)
    f = without_noise(f, result.machines)
    return Mesh(xs, ys, f, fitted.class_scores(f) if f.shape[2] > 1 else None)

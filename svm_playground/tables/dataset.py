"""Features and a target, ready to split and fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix

from svm_playground.tables.labels import as_labels, in_natural_order, label_text
from svm_playground.tables.limits import DataError, Remedy, counted, listed, quoted
from svm_playground.tables.plan.calendar import PARTS
from svm_playground.tables.plan.plan import NO_CATEGORY, Column, Plan
from svm_playground.tables.plan.roles import check_kind
from svm_playground.tables.plan.target import Task
from svm_playground.tables.read.numbers import NO_VALUE_LABELS
from svm_playground.tables.table import Table, fullest

Features: TypeAlias = "pd.DataFrame | csr_matrix[np.float64] | NDArray[np.float64]"

MAX_SPARSE_AXES = 200
MAX_MAGNITUDE = 1e150  # beyond it, a variance overflows
USUAL, ODD = "usual", "odd"  # the classes of a table without a target
EPOCH, YEAR = "1970-01-01", "365.2425D"


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    task: Task
    X: Features  # in the data's own units; dates are years, such as 2004.5
    y: NDArray[Any]  # floats, or class labels as text
    classes: tuple[str, ...]
    target: str
    features: tuple[str, ...]
    numeric: tuple[str, ...]  # the features that can be a plot's axis
    rows: NDArray[np.intp]  # each row's position in the table
    unlabelled: int = 0
    table: Table | None = None
    plan: Plan | None = None

    @classmethod
    def from_arrays(
        cls,
        X: ArrayLike,
        y: ArrayLike,
        task: Task,
        name: str = "data",
        features: Sequence[str] | None = None,
        target: str = "y",
    ) -> "Dataset":
        """Numeric features and their target, unchecked: this runs whenever a point is dragged."""
        points, values = np.asarray(X, dtype=float), np.asarray(y)
        if points.ndim == 1:
            points = points.reshape(-1, len(features) if features else 1)
        names = tuple(features or (f"x{j + 1}" for j in range(points.shape[1])))
        classes: tuple[str, ...] = ()
        if task == "outliers":
            values, classes, target = np.full(len(points), USUAL, object), (USUAL, ODD), ""
        elif task == "classification":
            levels, codes = np.unique(values, return_inverse=True)
            labels = [label_text(level) for level in levels.tolist()]
            values, classes = np.array(labels, dtype=object)[codes], in_natural_order(labels)
        else:
            values = values.astype(float)
        return cls(
            name, task, points, values, classes, target, names, names, np.arange(len(values))
        )

    def take(self, indices: Sequence[int] | NDArray[Any]) -> "Dataset":
        """Some of the rows. `classes` stays whole, so that each class keeps its colour."""
        rows = np.asarray(indices) if len(indices) else np.arange(0)
        return replace(self, X=_take(self.X, rows), y=self.y[rows], rows=self.rows[rows])

    def column(self, name: str) -> NDArray[np.float64]:
        """A numeric feature in its own units, with NaN where it is missing."""
        if isinstance(self.X, pd.DataFrame):
            return self.X[name].to_numpy(dtype=float)
        position = self.features.index(name)
        if isinstance(self.X, np.ndarray):
            return self.X[:, position]
        return self.X[:, [position]].toarray().ravel()


def make_dataset(table: Table, plan: Plan) -> Dataset:
    """The rows that have a target, of the plan's own table or of a test table read like it."""
    if plan.task == "outliers":
        target = pd.Series(USUAL, table.frame.index)
    elif plan.target in table.frame:
        target = table.frame[plan.target]
    else:
        raise DataError(
            f"{quoted(table.name)} has no column {quoted(plan.target)}, so it cannot be scored. "
            "Add the target column."
        )
    rows = np.flatnonzero(target.notna())
    if not len(rows):
        raise DataError(f"The target {quoted(plan.target)} is empty. Fill it in for some rows.")
    classes: tuple[str, ...] = ()
    if plan.task == "outliers":
        y, classes = target.to_numpy(object), (USUAL, ODD)
    elif plan.task == "classification":
        _check_finite(plan.target, target)
        codes, labels = pd.factorize(as_labels(target).iloc[rows])
        y, classes = np.asarray(labels, dtype=object)[codes], in_natural_order(labels)
    else:
        y = _numbers(plan.target, target).to_numpy()[rows]

    X = features_of(table, plan)
    if isinstance(X, pd.DataFrame):
        features = tuple(X.columns)
        numeric = tuple(name for name, dtype in X.dtypes.items() if dtype.kind == "f")
    else:
        features = table.columns[1:]
        numeric = tuple(features[index] for index in fullest(X, MAX_SPARSE_AXES))
    unlabelled = table.n_rows - len(rows)
    kept = _take(X, rows) if unlabelled else X
    return Dataset(
        table.name,
        plan.task,
        kept,
        y,
        classes,
        plan.target,
        features,
        tuple(map(str, numeric)),
        rows,
        unlabelled,
        table,
        plan,
    )


def features_of(table: Table, plan: Plan) -> "pd.DataFrame | csr_matrix[np.float64]":
    """The plan's features for every row of a table, which needs no target."""
    if table.is_sparse != (plan.used[0].kind == "sparse"):
        raise DataError(
            "One of the two files is sparse, as LIBSVM format is, and the other is not, so their "
            "features cannot be matched. Save both in the same format."
        )
    if table.matrix is not None:
        if plan.stays_sparse:
            return table.matrix
        return pd.DataFrame(table.matrix.toarray(), columns=table.columns[1:], copy=False)
    frame = table.frame
    inputs = [column.name for column in plan.columns if column.role != "target"]
    if table.reading.header is False and frame.shape[1] == len(inputs):
        frame = frame.set_axis(inputs, axis=1)  # all but the target, in training's order
    if absent := [column.name for column in plan.used if column.name not in frame]:
        raise DataError(
            f"{quoted(table.name)} lacks {counted(len(absent), 'column')} that the model needs: "
            f"{listed(absent)}. Its columns are {listed(table.columns)}. Add or rename them."
        )
    features: dict[str, pd.Series[Any]] = {}
    for column in plan.used:
        features |= zip(column.features, _features(column, frame[column.name]), strict=True)
    return pd.DataFrame(features)


def _features(column: Column, values: "pd.Series[Any]") -> "list[pd.Series[Any]]":
    if column.role == "number":
        return [_numbers(column.name, values)]
    if column.role == "calendar":
        check_kind(column.name, values, "date")
        parts = (getattr(pd.to_datetime(values).dt, PARTS[part].attribute) for part in column.parts)
        return [as_labels(part).fillna(NO_CATEGORY) for part in parts]
    if column.role == "date":
        check_kind(column.name, values, "date")
        return [1970 + (pd.to_datetime(values) - pd.Timestamp(EPOCH)) / pd.Timedelta(YEAR)]
    labels = as_labels(values)
    if column.role == "category":
        return [labels.fillna(column.gap)]
    return [labels.mask(labels.isin(NO_VALUE_LABELS)).fillna("")]


def _numbers(name: str, values: "pd.Series[Any]") -> "pd.Series[float]":
    check_kind(name, values, "number")
    _check_finite(name, values)
    return values if values.dtype == float else values.astype(float)


def _check_finite(name: str, values: "pd.Series[Any]") -> None:
    if values.dtype.kind == "f" and (huge := np.abs(values.to_numpy()) > MAX_MAGNITUDE).any():
        row = int(huge.argmax())
        what = "an infinite value" if np.isinf(values.iloc[row]) else "a value too large to scale"
        raise DataError(
            f"Column {quoted(name)} holds {what}, {values.iloc[row]}, in data row {row + 1:,}. "
            "Correct or empty such cells, or leave the column out.",
            Remedy.ROLE,
        )


def _take(X: Features, rows: NDArray[Any]) -> Features:
    return X.iloc[rows].reset_index(drop=True) if isinstance(X, pd.DataFrame) else X[rows]

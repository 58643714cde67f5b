"""Rows to predict for somebody who has no file at hand: unseen ones, as they are or shifted."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from svm_playground.experiment.arrays import subsample
from svm_playground.experiment.predict.prediction import template
from svm_playground.experiment.result import Result
from svm_playground.experiment.sources import generate
from svm_playground.tables import Table, counted
from svm_playground.tables.limits import quoted

ROWS = 100


def to_try(result: Result) -> dict[str, Table]:
    """By the key of the `new_rows` setting. Each table's name says what it holds."""
    if (unseen := _unseen(result)) is None:
        return {}
    if (feature := _movable_feature(result)) is None:
        return {"unseen": unseen}
    return {"unseen": unseen, "shifted": _shifted(result, unseen, feature)}


def _unseen(result: Result) -> Table | None:
    settings, test = result.settings, result.split.test
    if settings.is_toy:
        again = replace(settings, size=ROWS, seed=(settings.seed + 1) % 2**32)
        return replace(template(generate(again).data), name=f"{ROWS} fresh points of this toy")
    if test is None or (table := test.data.table) is None:
        return None
    rows = np.sort(test.data.rows[subsample(len(test), ROWS)])
    frame = table.frame.iloc[rows].reset_index(drop=True)
    matrix = None if table.matrix is None else table.matrix[rows]
    return replace(
        table,
        name=counted(len(rows), "held-out row"),
        frame=frame,
        matrix=matrix,
        notes=(),
        written=None,
    )


def _movable_feature(result: Result) -> str | None:
    """Of the first few features that hold numbers, the one with most distinct values."""
    data = result.split.train.data
    dates = [c.name for c in data.plan.used if c.role == "date"] if data.plan else []
    names = [name for name in result.settings.only or data.numeric if name not in dates][:10]
    variety = {name: len(np.unique(data.column(name)[:1_000])) for name in names}
    return max((name for name in names if variety[name] > 1), key=variety.__getitem__, default=None)


def _shifted(result: Result, table: Table, feature: str) -> Table:
    step = float(np.nanstd(result.split.train.data.column(feature)))
    name = f"{table.name}, with {quoted(feature)} raised by one standard deviation"
    if table.matrix is None:
        frame = table.frame.copy()
        frame[feature] += step
        return replace(table, name=name, frame=frame)
    n, column = table.n_rows, table.columns.index(feature) - 1
    steps = np.full(n, step), (np.arange(n), np.full(n, column))
    matrix = table.matrix + sparse.csr_matrix(steps, table.matrix.shape)
    return replace(table, name=name, matrix=matrix)

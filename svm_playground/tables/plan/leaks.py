"""Find a column that gives the target away on its own."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from svm_playground.tables.plan.profile import Profile
from svm_playground.tables.plan.target import Task

Leak = Literal["copy", "predicts"]

MIN_ROWS = 20  # in fewer, a perfect match may well be chance


def find_leak(feature: Profile, target: Profile, task: Task) -> Leak | None:
    """Whether the feature is the target in other words or units, or all but determines it."""
    rows = feature.known & target.known
    x, y = feature.sample[rows], target.sample[rows]
    if len(x) < MIN_ROWS or (task == "regression" and target.kind != "number"):
        return None
    if task == "regression":
        return _correlation_leak(x, y) if feature.kind == "number" else None
    classes = pd.factorize(y)[0]
    n_classes = classes.max() + 1
    levels, distinct = pd.factorize(x, sort=feature.kind != "text")
    if n_classes < 2:
        return None
    if len(distinct) == n_classes == len(np.unique(levels * n_classes + classes)):
        return "copy"
    if len(distinct) > len(x) / 5:
        if feature.kind == "text":
            return None
        levels = _runs(levels, classes)
        if levels.max() >= n_classes + len(x) // 100:
            return None
    counts = np.bincount(levels * n_classes + classes, minlength=(levels.max() + 1) * n_classes)
    errors = len(x) - counts.reshape(-1, n_classes).max(axis=1).sum()
    errors_of_guessing = len(x) - np.bincount(classes).max()
    return "predicts" if errors <= 0.02 * errors_of_guessing and errors_of_guessing > 4 else None


def _runs(ranks: NDArray[np.intp], classes: NDArray[np.intp]) -> NDArray[np.intp]:
    """Cut a numeric feature into intervals wherever the class changes along it."""
    class_at = np.empty(ranks.max() + 1, np.intp)
    class_at[ranks] = classes
    intervals: NDArray[np.intp] = np.cumsum(np.diff(class_at, prepend=class_at[0]) != 0)[ranks]
    return intervals


def _correlation_leak(x: NDArray[Any], y: NDArray[Any]) -> Leak | None:
    with np.errstate(all="ignore"):  # constant or infinite values give NaN, which is no leak
        linear = abs(np.corrcoef(x, y)[0, 1])
        if linear > 1 - 1e-9:
            return "copy"
        if linear < 0.2:
            return None
        ranks = [
            np.searchsorted(np.sort(values), values[:: len(x) // 500 + 1]) for values in (x, y)
        ]
        return "predicts" if abs(np.corrcoef(np.array(ranks, float))[0, 1]) > 0.995 else None

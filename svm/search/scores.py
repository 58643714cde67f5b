"""scikit-learn's common metrics for many models at once. Its own take longer than a small fit.

Each takes the true `y`, the models' `classes`, and `f`: decision values or predicted numbers,
shaped (models, rows), or (models, rows, classes) with more than two classes.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from svm.arrays import Floats

Labels = Any
Metric = Callable[[Labels, Labels, Floats], Any]


def _predicted(classes: Labels, f: Floats) -> Labels:
    return classes[f.argmax(axis=2) if f.ndim == 3 else (f > 0).view(np.int8)]


def _counts(y: Labels, predicted: Labels, labels: Labels) -> tuple[Any, Any, Any]:
    """For each label: how many rows have it, are predicted to have it, and both."""
    actual, claimed = y == labels[:, None], predicted[:, None] == labels[:, None]
    return actual.sum(axis=1), claimed.sum(axis=2), (actual & claimed).sum(axis=2)


def _accuracy(y: Labels, classes: Labels, f: Floats) -> Any:
    return (_predicted(classes, f) == y).mean(axis=1)


def _balanced_accuracy(y: Labels, classes: Labels, f: Floats) -> Any:
    actual, _, both = _counts(y, _predicted(classes, f), np.unique(y))
    return (both / actual).mean(axis=1)


def _f1(y: Labels, classes: Labels, f: Floats) -> Any:
    if len(classes) > 2 or 1 not in classes.tolist():
        raise ValueError(
            "scoring='f1' needs two classes, of which one is labelled 1. Use 'f1_macro', or "
            "make_scorer(f1_score, pos_label=...)."
        )
    actual, claimed, both = _counts(y, _predicted(classes, f), np.array([1]))
    return (2 * both / np.maximum(actual + claimed, 1))[:, 0]


def _f1_macro(y: Labels, classes: Labels, f: Floats) -> Any:
    actual, claimed, both = _counts(y, _predicted(classes, f), np.union1d(y, classes))
    total = actual + claimed
    return (2 * both / np.maximum(total, 1)).sum(axis=1) / (total > 0).sum(axis=1)


def _area(positive: Any, f: Floats) -> Any:
    """The share of (positive, negative) pairs that are in the right order; a tie counts half."""
    if positive.all() or not positive.any():
        return np.full(len(f), np.nan)
    ahead = [
        sum(np.searchsorted(negatives, positives, side).sum() for side in ("left", "right"))
        for negatives, positives in zip(np.sort(f[:, ~positive]), f[:, positive], strict=True)
    ]
    return np.array(ahead) / (2 * positive.sum() * (~positive).sum())


def _auc(y: Labels, classes: Labels, f: Floats) -> Any:
    if len(classes) > 2:
        raise ValueError("scoring='roc_auc' needs two classes. Use 'roc_auc_ovr'.")
    return _area(y == classes[1], f)


def _auc_ovr(y: Labels, classes: Labels, f: Floats) -> Any:
    if f.ndim == 2:
        return _auc(y, classes, f)
    areas = [_area(y == label, f[..., k]) for k, label in enumerate(classes) if label in y]
    return np.mean(areas, axis=0)


def _negated_mse(y: Labels, classes: Labels, f: Floats) -> Any:
    return -np.square(f - y).mean(axis=1)


def _r2_or_nan(y: Floats, f: Floats) -> Any:
    return 1 + _negated_mse(y, None, f) / (np.var(y) or np.nan)


def r_squared(y: Floats, predicted: Floats) -> float:
    """R² of one model's predictions. It is undefined, so NaN, if the target is constant."""
    return float(_r2_or_nan(y, predicted[None])[0])


def _r2(y: Labels, classes: Labels, f: Floats) -> Any:
    """As in scikit-learn, several equal targets score 1 if predicted exactly and otherwise 0."""
    return (f == y).all(axis=1) * 1.0 if len(y) > 1 and not np.var(y) else _r2_or_nan(y, f)


FOR_CLASSES: dict[Any, Metric] = {
    None: _accuracy,
    "accuracy": _accuracy,
    "balanced_accuracy": _balanced_accuracy,
    "f1": _f1,
    "f1_macro": _f1_macro,
    "roc_auc": _auc,
    "roc_auc_ovr": _auc_ovr,
}
FOR_NUMBERS: dict[Any, Metric] = {None: _r2, "r2": _r2, "neg_mean_squared_error": _negated_mse}


def score(name: str, y: Labels, classes: Labels, f: Floats) -> float:
    """One model's score by the metric of that name."""
    return float((FOR_CLASSES | FOR_NUMBERS)[name](y, classes, f[None])[0])

"""95% intervals that count groups, sets of copies or stretches of time, rather than rows."""

import math

import numpy as np
from scipy.special import stdtrit

from svm_playground.experiment.arrays import Floats, Ints
from svm_playground.experiment.holdout.rule import SplitRule
from svm_playground.experiment.result import Result
from svm_playground.tables import Dataset
from svm_playground.text import number

STRETCHES = 8  # of the later rows; neighbours in time tend to be wrong together


def blocks_of(rule: SplitRule, data: Dataset) -> Ints:
    """A number for each row, shared by rows whose errors may be related."""
    if rule.column and rule.values(data).isna().all():  # a test file without that column
        return np.arange(len(data.y))
    units = rule.units(data)
    if rule.kind == "time":
        units = np.searchsorted(np.sort(units), units) * STRETCHES // len(units)
    return np.unique(units, return_inverse=True)[1]


def margin_of_error(values: Floats, blocks: Ints) -> float:
    """Half the width of the 95% interval for the mean of `values`; infinite with one block."""
    return _quantile(blocks) * math.sqrt(_variance(values, blocks))


def interval_of(result: Result) -> tuple[float, float] | None:
    """Of the held-out score. There is none without two blocks of held-out rows."""
    if not (result.test and result.split.test) or math.isnan(result.test.score):
        return None
    blocks = blocks_of(result.split.rule, result.split.test.data)
    if not blocks.max():
        return None
    y, predicted = result.test.y, result.test.predicted
    if result.split.is_regression:
        return _r_squared_interval(y, predicted, blocks)
    return _wilson_interval((y == predicted).astype(float), blocks)


def interval_text(interval: tuple[float, float]) -> str:
    return " to ".join(
        f"{end:z.2f}".replace("-", "−") if end > -100 else number(end, 2) for end in interval
    )


def _wilson_interval(is_right: Floats, blocks: Ints) -> tuple[float, float]:
    """Wilson's interval, for the number of independent rows that would be as certain."""
    p, variance = float(is_right.mean()), _variance(is_right, blocks)
    n = min(len(blocks), p * (1 - p) / variance if variance > 1e-15 else blocks.max() + 1)
    k = _quantile(blocks) ** 2 / n
    half = math.sqrt(k * p * (1 - p) + k * k / 4)
    return max((p + k / 2 - half) / (1 + k), 0.0), min((p + k / 2 + half) / (1 + k), 1.0)


def _r_squared_interval(y: Floats, predicted: Floats, blocks: Ints) -> tuple[float, float] | None:
    """Through the logarithm of 1 − R², so that it never passes 1."""
    errors, centred = (y - predicted) ** 2, y - y.mean()
    if not errors.any():
        return 1.0, 1.0
    spreads = _means_without(centred**2, blocks) - _means_without(centred, blocks) ** 2
    ratios = _means_without(errors, blocks) / np.maximum(spreads, 1e-12 * y.var())
    if spreads.min() < 1e-9 * y.var() or not ratios.all():  # one block decides the score
        return None
    half = _quantile(blocks) * math.sqrt(blocks.max() * np.log(ratios).var())
    ratio = float(errors.mean() / y.var())
    return 1 - ratio * math.exp(half), 1 - ratio * math.exp(-half)


def _variance(values: Floats, blocks: Ints) -> float:
    """Of the mean, by the jackknife."""
    return float(blocks.max() * _means_without(values, blocks).var()) if blocks.max() else math.inf


def _means_without(values: Floats, blocks: Ints) -> Floats:
    """With each block left out in turn."""
    sums, sizes = np.bincount(blocks, values), np.bincount(blocks)
    return np.asarray((sums.sum() - sums) / (sizes.sum() - sizes))


def _quantile(blocks: Ints) -> float:
    return float(stdtrit(max(int(blocks.max()), 1), 0.975))

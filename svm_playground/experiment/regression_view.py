"""A regression's exact pictures: each row's actual value against its prediction, or over time."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from svm_playground.experiment.arrays import Floats, Ints, subsample
from svm_playground.experiment.holdout.units import moment_numbers
from svm_playground.experiment.margin_view import (
    MAX_HELD_OUT,
    MAX_POINTS,
    MarginView,
    Placed,
    round_span,
)
from svm_playground.experiment.plane import padded
from svm_playground.experiment.result import Result, Scored
from svm_playground.experiment.split import Rows, Split

MAX_STEPS = 400  # of the line through the predictions
PERIODS = 120  # into which more rows than that are grouped


@dataclass(frozen=True, eq=False, kw_only=True)
class TimeView(MarginView):
    """Dates are in milliseconds since 1970."""

    is_dated: bool
    trend: Floats = field(repr=False)  # time, actual and predicted, by row or as means by period
    is_averaged: bool
    held_out_from: float | None


def regression_view(result: Result) -> MarginView:
    def place(part: Rows, scored: Scored, rows: Ints) -> Floats:
        return np.column_stack([scored.predicted[rows], scored.y[rows]])

    train, test = _sampled(result, place)
    span, target = round_span(np.append(train.xy, test.xy)), result.split.train.data.target
    titles = f"predicted {target}", f"actual {target}"
    return MarginView(train, test, len(result.train.y), (span, span), titles, place)


def time_view(result: Result) -> TimeView:
    """For a split by time. Rows that have no time are left out."""
    split, column = result.split, result.split.rule.column
    times, kind = _times(split)

    def place(part: Rows, scored: Scored, rows: Ints) -> Floats:
        return np.column_stack([times[part][rows], scored.y[rows]])

    train, test = _sampled(result, place)
    parts = zip(times.values(), (result.train, result.test), strict=False)
    rows = np.vstack([np.column_stack([t, s.y, s.predicted]) for t, s in parts if s])
    rows = rows[np.isfinite(rows[:, 0])]
    is_averaged = len(rows) > MAX_STEPS or len(np.unique(rows[:, 0])) < len(rows)
    trend = _by_period(rows) if is_averaged else rows[np.argsort(rows[:, 0])]
    heights = np.concatenate([train.xy[:, 1], test.xy[:, 1], trend[:, 2]])
    extent = padded(rows[:, 0], 0.02), round_span(heights)
    titles = column if kind in "ifM" else f"{column}, in order", split.train.data.target
    is_later = split.test and split.source.test is None and len(test.rows)
    return TimeView(
        *(train, test, len(split.train), extent, titles, place),
        is_dated=kind == "M",
        trend=trend,
        is_averaged=is_averaged,
        held_out_from=float(np.nanmin(times[split.test])) if split.test and is_later else None,
    )


def _sampled(
    result: Result, place: Callable[[Rows, Scored, Ints], Floats]
) -> tuple[Placed, Placed]:
    def placed(part: Rows | None, scored: Scored | None, most: int) -> Placed:
        if not (part and scored):
            return Placed(np.arange(0), np.empty((0, 2)))
        rows = np.flatnonzero(np.isfinite(place(part, scored, np.arange(len(part)))[:, 0]))
        rows = rows[subsample(len(rows), most)]
        return Placed(rows, place(part, scored, rows))

    train = placed(result.split.train, result.train, MAX_POINTS)
    return train, placed(result.split.test, result.test, MAX_HELD_OUT)


def _times(split: Split) -> tuple[dict[Rows, Floats], str]:
    """Each part's times as numbers, NaN where there is none, and the column's kind of dtype."""
    train = split.rule.values(split.train.data)
    test = split.rule.values(split.test.data) if split.test else train[:0]
    if test.dtype.kind != train.dtype.kind and {test.dtype.kind, train.dtype.kind} != {"i", "f"}:
        test = train[:0].reindex(test.index)  # a test file that lacks the column
    values = pd.concat([train, test], ignore_index=True)
    if values.dtype.kind == "M":
        values = (values - pd.Timestamp(0)) / pd.Timedelta(milliseconds=1)
    elif values.dtype.kind not in "if":
        values = pd.Series(moment_numbers(values) + 1.0).where(values.notna())
    parts = np.split(values.to_numpy(float), [len(train)])
    found = zip((split.train, split.test), parts, strict=True)
    return {rows: part for rows, part in found if rows}, train.dtype.kind


def _by_period(rows: Floats) -> Floats:
    """The means of about `PERIODS` runs of rows, none of which parts the rows of one moment."""
    moments, moment = np.unique(rows[:, 0], return_inverse=True)
    periods = moment // -(-len(moments) // PERIODS)
    return np.asarray(pd.DataFrame(rows).groupby(periods).mean())

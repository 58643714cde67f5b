"""The parts of a date that come round again, and so say something about later rows."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Part:
    attribute: str  # of `Series.dt`
    min_span: pd.Timedelta  # about two cycles, so that a value is seen more than once


PARTS = {
    "hour": Part("hour", pd.Timedelta(days=2)),
    "weekday": Part("day_of_week", pd.Timedelta(days=14)),  # Monday is 0
    "month": Part("month", pd.Timedelta(days=690)),
}
MIN_GAPS_IN_A_WEEK = 0.5  # monthly or yearly dates fall on a weekday only by chance


def repeating_parts(dates: "pd.Series[pd.Timestamp]") -> tuple[str, ...]:
    """The parts that vary among these dates and go through their cycle twice."""
    dates = dates.dropna().drop_duplicates().sort_values()
    span = dates.max() - dates.min()
    is_dense = (dates.diff() < pd.Timedelta(days=7)).mean() > MIN_GAPS_IN_A_WEEK
    return tuple(
        name
        for name, part in PARTS.items()
        if span >= part.min_span
        and getattr(dates.dt, part.attribute).nunique() > 1
        and (is_dense or name != "weekday")
    )

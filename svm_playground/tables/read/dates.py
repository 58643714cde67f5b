"""Recognise a column of dates and the one format that they share."""

import re
from datetime import datetime
from itertools import product

import pandas as pd

ISO = "ISO8601"
DAY_FIRST = tuple(f"%d{mark}%m{mark}{year}" for mark in "/.-" for year in ("%Y", "%y"))
MONTH_FIRST = tuple(f"%m{mark}%d{mark}{year}" for mark in "/-" for year in ("%Y", "%y"))
UNAMBIGUOUS = (
    *("%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y"),
    *("%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%b-%d-%Y", "%b %Y", "%B %Y", "%b-%Y"),
)
TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
DATE_LIKE = re.compile(
    r"\d{1,4}[-/. ](\d{1,2}|[A-Za-z]{3})[-/. ]\d{1,4}([ T]\d[\d:.+Z -]*([AP]M)?)?"
)


def looks_like_date(cell: str) -> bool:
    return len(cell) < 40 and DATE_LIKE.fullmatch(cell) is not None


def formats_of(text: str) -> list[str]:
    """Every format in which one cell is a date."""
    if re.match(r"[12]\d{3}-\d\d(-\d\d|$)", text):
        return [ISO]
    if len(text) > 40 or not re.match(r"\d{1,4}[-/. 年]\w+[-/. 月]\d|[A-Za-z]{3,9}[ -]\d", text):
        return []
    forms = map("".join, product((*DAY_FIRST, *MONTH_FIRST, *UNAMBIGUOUS), TIMES))
    return [form for form in forms if _fits(text, form)]


def _fits(text: str, form: str) -> bool:
    try:
        datetime.strptime(text, form)
    except ValueError:
        return False
    return True


def is_day_first(form: str) -> bool | None:
    """Which of day and month a format puts first; None if nobody could confuse them."""
    return form.startswith(DAY_FIRST) if form.startswith(DAY_FIRST + MONTH_FIRST) else None


def to_dates(cells: "pd.Series[str]", form: str) -> "pd.Series[pd.Timestamp] | None":
    """The cells as dates, in UTC if they name a zone; None if any is not in this format."""
    try:
        return pd.to_datetime(cells, format=form, utc=True).dt.tz_localize(None)
    except (ValueError, OverflowError):
        return None

"""A row of the user's table in words, for a plot's hover and for the selected row."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from svm_playground.experiment.arrays import Ints
from svm_playground.tables import Dataset
from svm_playground.text import markup

HOVER_CELLS = 8
HOVER_CHARACTERS = 60

_hover_texts: WeakKeyDictionary[Dataset, dict[int, str]] = WeakKeyDictionary()


def cells_of(data: Dataset, row: int, most: int, first: str = "") -> list[tuple[str, str]]:
    """Up to `most` of a row's cells by column, starting with its identifier and `first`."""
    frame = _frame(data, np.array([row]), most, first)
    return [(str(name), cell_text(values.iloc[0])) for name, values in frame.items()]


def hover_texts(data: Dataset, rows: Ints, first: str = "") -> list[str]:
    """Each row's number and first cells as plotly's markup. Every refit asks for the same rows."""
    known = _hover_texts.setdefault(data, {})
    if new := [row for row in rows.tolist() if row not in known]:
        frame = _frame(data, np.array(new), HOVER_CELLS, first)
        columns = [_lines(str(name), values) for name, values in frame.items()]
        for row, *lines in zip(new, *columns, strict=True):
            number = (
                [f"row {data.rows[row] + 1:,}"] if data.plan else []
            )  # only a file's are from 1
            known[row] = "<br>".join([*number, *lines])
    return [known[row] for row in rows.tolist()]


def _frame(data: Dataset, rows: Ints, most: int, first: str) -> pd.DataFrame:
    if data.table is None:
        some = data.take(rows)
        return pd.DataFrame({name: some.column(name) for name in data.features[:most]})
    frame = data.table.take(data.rows[rows], max_columns=most)
    unused = {c.name for c in data.plan.columns if c.role == "drop"} if data.plan else set()
    # Of the columns that the model leaves out, those that differ from row to row name the rows.
    naming = [name for name in frame if name in unused and _names_rows(data, name)][:2]
    naming += [name for name in frame if name == first and name not in naming]
    rest = sorted((n for n in frame if n not in (*naming, data.target)), key=unused.__contains__)
    return frame[[*naming, *rest][:most]]


def _names_rows(data: Dataset, name: str) -> bool:
    assert data.table
    first = data.table.frame[name].head(200)
    return first.nunique() > len(first) / 2


def _lines(name: str, values: "pd.Series[Any]") -> list[str]:
    codes, levels = pd.factorize(values)
    label = markup(shortened(name))
    lines = [f"{label}: {markup(shortened(cell_text(level)))}" for level in levels]
    return [lines[code] if code >= 0 else f"{label}: (empty)" for code in codes.tolist()]


def cell_text(value: Any) -> str:
    if pd.isna(value):
        return "(empty)"
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return f"{value:.12g}" if isinstance(value, float) else " ".join(str(value).split())


def shortened(text: str) -> str:
    return text if len(text) <= HOVER_CHARACTERS else text[: HOVER_CHARACTERS - 1] + "…"

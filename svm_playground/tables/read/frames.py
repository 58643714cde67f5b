"""Read a data frame as a file is read. Its numbers and dates stay so; its text is converted."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from svm_playground.tables.limits import DataError, check_shape, quoted
from svm_playground.tables.read.cells import Cells
from svm_playground.tables.read.columns import Converted, integers_if_whole
from svm_playground.tables.read.convert import convert, name_like
from svm_playground.tables.read.dates import ISO
from svm_playground.tables.schema import Schema
from svm_playground.tables.table import (
    Conversion,
    Reading,
    ReadOptions,
    ReadSteps,
    Table,
    Written,
    unique_names,
)


def read_frame(
    name: str,
    frame: pd.DataFrame,
    reading: Reading,
    options: ReadOptions,
    like: Schema | None,
    arguments: Mapping[str, Any],
) -> Table:
    check_shape(*frame.shape)
    headings = unique_names([str(label).strip() for label in frame.columns])
    names = name_like(headings, like)
    columns: dict[str, Cells | Converted] = {}
    written = []
    for column, (_, values) in zip(names, frame.items(), strict=True):
        known = like.columns.get(column) if like else None
        if known and known.conversion.kind == "text":
            typed, cells = None, _as_cells(column, values, known.labels)
        elif typed := _typed(values):
            cells = pa.array(values, from_pandas=True)
        else:
            cells = _as_cells(column, values, ())
        columns[column] = typed or cells
        written.append(cells)
    found = convert(columns, len(frame), reading, options, like)
    positions = {column: position for position, column in enumerate(names)}
    return Table(
        name,
        found.frame,
        found.reading,
        found.notes,
        ReadSteps(arguments, (), positions, found.conversions),
        written=Written(pa.table(written, headings), np.arange(len(frame))),
    )


def cell_text(cell: object) -> str:
    """A typed cell as a person would write it."""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(float(cell))
    if isinstance(cell, datetime) and cell.time() == time() and not cell.tzinfo:
        return date.isoformat(cell)
    return str(cell)


def _typed(values: "pd.Series[Any]") -> Converted | None:
    if values.dtype.kind == "M":
        moments = pd.to_datetime(values, utc=True).dt.tz_localize(None).dt.as_unit("us")
        return Converted(moments.to_numpy(), Conversion("date", date_format=ISO))
    if values.dtype.kind in "iuf":
        floats = values.to_numpy(float, na_value=np.nan)
        return Converted(integers_if_whole(floats), Conversion("number"))
    return None


def _as_cells(name: str, values: "pd.Series[Any]", labels: tuple[str, ...]) -> Cells:
    """Each value as text. A number that was parsed from a label such as 007 gets it back."""
    if isinstance(values.dtype, pd.StringDtype):
        return pa.chunked_array([pa.array(values.fillna(""))]).cast(pa.string())
    spelled = defaultdict(list)
    for label in labels:
        with suppress(ValueError):
            spelled[float(label)].append(label)

    def text(value: object) -> str:
        if isinstance(value, bool) or not isinstance(value, int | float):
            return cell_text(value)
        fitting = spelled.get(float(value), [])
        if isinstance(value, int):  # exact, even past the digits of a float
            fitting = [label for label in fitting if not label.isdigit() or int(label) == value]
        if len(fitting) > 1:
            raise DataError(
                f"Column {quoted(name)} came as numbers, which cannot tell {quoted(fitting[0])} "
                f"from {quoted(fitting[1])}. It has to be text."
            )
        return fitting[0] if fitting else cell_text(value)

    if values.dtype == object:  # as keys, 1 and True would be one value
        values = values.map(text, na_action="ignore").astype("str")
        return _as_cells(name, values, ())
    codes, distinct = pd.factorize(values)
    texts = pa.array([*map(text, distinct.tolist()), ""], pa.string())
    return pa.chunked_array([texts.take(codes % len(texts))])

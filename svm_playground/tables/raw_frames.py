"""Take a data frame that pandas read from a file, and refuse one in which it has lost something."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from svm_playground.tables.dataset import EPOCH, YEAR
from svm_playground.tables.limits import DataError, counted, listed, quoted
from svm_playground.tables.plan.plan import Column, Plan
from svm_playground.tables.plan.roles import check_kind
from svm_playground.tables.read.convert import name_like
from svm_playground.tables.read.frames import read_frame
from svm_playground.tables.read.numbers import NO_VALUE_LABELS
from svm_playground.tables.schema import KnownColumn, Schema
from svm_playground.tables.table import Reading, ReadOptions, Table

NAMELESS = re.compile(r"column \d+")


@dataclass(frozen=True)
class Layout:
    """How the training file looks to pandas."""

    call: str  # source code that reads such a file and loses nothing; empty if there is none
    positions: Mapping[str, int]
    overhangs: bool  # its rows end in a delimiter that the header lacks


def layout_of(table: Table) -> Layout:
    how, steps = table.reading, table.steps
    if steps is None:
        return Layout("", {name: j for j, name in enumerate(table.columns)}, overhangs=False)
    if how.format not in ("delimited", "workbook") or steps.repairs:
        return Layout("", dict(steps.positions), overhangs=False)
    given = steps.arguments
    skipped = [row for row in range(given["skiprows"]) if row != how.skip_rows or not how.header]
    usual = {"sep": ",", "encoding": "utf-8", "header": 0, "skiprows": [], "index_col": None}
    arguments = {
        name: given[name] for name in ("sep", "quoting", "skipinitialspace") if name in given
    }
    arguments |= {"sheet_name": how.sheet} if how.sheet else {"encoding": how.encoding}
    arguments |= {"header": 0 if how.header else None, "skiprows": skipped}
    arguments |= {"index_col": False if steps.overhangs else None}
    changed = [f"{name}={v!r}" for name, v in arguments.items() if v != usual.get(name, ...)]
    reader = "pd.read_excel" if how.sheet else "pd.read_csv"
    call = f"{reader}({', '.join(['path', *changed, 'dtype=str', 'keep_default_na=False'])})"
    return Layout(call, dict(steps.positions), steps.overhangs)


def table_from_frame(frame: pd.DataFrame, plan: Plan, schema: Schema, layout: Layout) -> Table:
    """The columns that the plan uses, with one row for each of the frame's."""
    try:
        _check_not_shifted(frame, schema, layout)
        frame = _with_training_names(frame, plan, schema, layout)
        if absent := [column.name for column in plan.used if column.name not in frame]:
            raise DataError(
                f"The rows lack {counted(len(absent), 'column')} that the model needs: "
                f"{listed(absent)}. Their columns are {listed(list(frame))}."
            )
        columns = {
            column.name: _checked(frame[column.name], column, schema.columns[column.name])
            for column in plan.used
        }
        table = read_frame("rows", pd.DataFrame(columns), Reading(), ReadOptions(), schema, {})
        for column in plan.used:
            if column.role not in ("category", "text"):
                check_kind(column.name, table.frame[column.name], column.kind)
    except DataError as error:
        other = f", or read the file with {layout.call}" if layout.call else " instead"
        raise DataError(f"{error} Give predict the file's path{other}.") from None
    return table


def _check_not_shifted(frame: pd.DataFrame, schema: Schema, layout: Layout) -> None:
    """If only the rows end in a delimiter, pandas takes the first column for the index."""
    index = frame.index
    if frame.empty:
        raise DataError("There are no rows to predict.")
    if index.name or index.equals(pd.RangeIndex(len(frame))):
        return
    is_own = index.dtype.kind in "iM" or isinstance(index, pd.MultiIndex)
    is_own = is_own or NAMELESS.fullmatch(next(iter(schema.columns))) is not None
    if (layout.overhangs or not is_own) and _is_empty(frame.iloc[:, -1]):
        raise DataError("pandas seems to have shifted the columns: the first is in the index.")


def _is_empty(values: "pd.Series[Any]") -> bool:
    return bool((values.isna() | values.isin([""])).all())


def _with_training_names(
    frame: pd.DataFrame, plan: Plan, schema: Schema, layout: Layout
) -> pd.DataFrame:
    names, at = list(schema.columns), {j: name for name, j in layout.positions.items()}
    labels = [" ".join(str(label).split()) for label in frame.columns]
    if frame.columns.equals(pd.RangeIndex(len(labels))) and not set(labels) & set(names):
        inputs = [name for name in names if name != plan.target]  # no header, so by position
        in_order = next((each for each in (names, inputs) if len(each) == len(labels)), None)
        if not in_order and len(labels) > max(at) and _is_empty(frame.iloc[:, -1]):
            in_order = [at.get(j, "") for j in range(len(labels))]
        return frame.set_axis(in_order or labels, axis=1).reset_index(drop=True)

    def ours(label: str) -> str:
        nameless = re.fullmatch(r"Unnamed: (\d+)", label)
        at_place = at.get(int(nameless[1]), "") if nameless else ""
        repeated = re.sub(r"\.(\d+)$", lambda count: f" ({int(count[1]) + 1})", label)
        unmarked = label.partition("#")[2].strip()  # of a comment's mark, or Orange's prefix
        options = label, at_place if NAMELESS.fullmatch(at_place) else "", repeated, unmarked
        return next((name for name in options if name in schema.columns), label)

    frame = frame.set_axis(name_like([*map(ours, labels)], schema), axis=1)
    frame = frame.loc[:, ~frame.columns.duplicated()]
    indexed = frame.index.name or (names[0] if NAMELESS.fullmatch(names[0]) else None)
    if indexed in names and indexed not in frame and not isinstance(frame.index, pd.RangeIndex):
        frame = frame.assign(**{str(indexed): frame.index})
    return frame.reset_index(drop=True)


def _checked(values: "pd.Series[Any]", column: Column, known: KnownColumn) -> "pd.Series[Any]":
    conversion, name = known.conversion, quoted(column.name)
    if column.role == "category" and values.hasnans and not values.isin(NO_VALUE_LABELS).any():
        spelled = dict(conversion.spellings)
        labels = {spelled.get(word, word) for word in NO_VALUE_LABELS} & set(known.labels)
        if lost := sorted(labels - {column.gap}):
            raise DataError(
                f"Column {name} has the category {quoted(lost[0])}, which pandas reads as it does "
                "an empty cell, so the two can no longer be told apart."
            )
    if values.dtype.kind != "f":
        return values
    if column.kind == "date":  # years, such as 2004.5
        return pd.Series(pd.Timestamp(EPOCH) + (values - 1970) * pd.Timedelta(YEAR))
    if (r"\.", "") in conversion.edits and _could_be_thousands(values.dropna().to_numpy(float)):
        raise DataError(f"Column {name} writes 1.234 for 1234, which pandas reads as a fraction.")
    return values


def _could_be_thousands(numbers: Any) -> bool:
    has_three_places = (np.abs(numbers) < 1_000) & (numbers.round(3) == numbers)
    return bool(has_three_places.all() and (numbers != numbers.round()).any())

"""Tell totals from data. A label such as "Mint Total" proves nothing: the numbers must add up."""

import re
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svm_playground.tables.read.cells import CellGrid, Cells, matches, trim
from svm_playground.tables.read.names import is_value
from svm_playground.tables.read.numbers import edit, find_edits, to_floats

TOTAL = re.compile(
    r"((grand|overall) )?(total[se]?|sum|summe|gesamt|average|mean|合计|总计)( \(.*\))?:?", re.I
)
MAX_COLUMNS_ADDED = 10
ROUNDING = 1e-3


def subtotals(grid: CellGrid, rows: NDArray[np.intp]) -> list[int]:
    """Rows labelled as spreadsheets do, whose numbers are the sums since the previous such row."""
    found = {index for labels in grid.columns[:3] for index in _subtotals_by(labels, grid, rows)}
    return sorted(found)


def _subtotals_by(labels: Cells, grid: CellGrid, rows: NDArray[np.intp]) -> list[int]:
    tests = (
        pc.ends_with(labels, "otal"),
        pc.ends_with(labels, "TOTAL"),
        pc.starts_with(labels, "Subtotal"),
    )
    is_labelled = np.asarray(reduce(pc.or_, tests))
    places = np.flatnonzero(is_labelled[rows])
    if not len(places):
        return []
    stated, agreeing = np.zeros((2, len(places)))
    for amounts in _numeric_columns(grid, rows, grid.row(int(rows[places[0]]))):
        running = np.nancumsum(np.where(is_labelled[rows], 0, amounts))
        sums, totals = np.diff(running[places], prepend=0), np.nan_to_num(amounts[places])
        stated += totals != 0
        agreeing += (totals != 0) & np.isclose(sums, totals, rtol=ROUNDING)
    adds_up = (agreeing > 0) & (2 * agreeing >= stated)  # a rate or a price need not
    for k in np.flatnonzero(np.diff(places) == 1):  # a total of subtotals comes straight after one
        adds_up[k + 1] |= adds_up[k]
    # A row can add up by chance, but not nearly every row of one label.
    names = labels.take(rows[places]).to_numpy()
    is_sound = pd.Series(adds_up).groupby(names).transform("mean").to_numpy() > 0.8
    return [int(index) for index in rows[places[is_sound]]]


def sums_up(grid: CellGrid, rows: NDArray[np.intp]) -> bool:
    """Whether the last of these rows holds the sum or the mean of a column."""
    for amounts in _numeric_columns(grid, rows, grid.row(int(rows[-1]))):
        above = amounts[:-1][~np.isnan(amounts[:-1])]
        if len(above) and np.isclose([above.sum(), above.mean()], amounts[-1], rtol=0.01).any():
            return True
    return False


def is_unlabelled_total(grid: CellGrid, above: NDArray[np.intp], cells: dict[int, str]) -> bool:
    """Whether a row's numbers are the sums of their columns, whatever its label says."""
    numbers = [j for j, cell in cells.items() if j < len(grid.columns) and is_value(cell)]
    if len(above) < 5 or (len(numbers) == 1 and len(cells) == len(grid.columns)):
        return False
    for position in numbers:
        column, last = grid.columns[position], to_floats(pa.array([cells[position]]))
        first = to_floats(column.take(above[:20]))
        # A sum of amounts is at least the sum of the first few, which rules most rows out at once.
        if last is None or first is None or not 0 < first.max() < first.sum() <= last[0] * 1.001:
            return False
        values = to_floats(column.take(above))
        if values is None or not np.isclose(values.sum(), last[0], rtol=1e-4):
            return False
    return bool(numbers)


def _numeric_columns(
    grid: CellGrid, rows: NDArray[np.intp], row: list[str]
) -> list[NDArray[np.float64]]:
    """The first few columns in which `row` has a number, with NaN for whatever is none."""
    positions = [j for j, cell in enumerate(row[: len(grid.columns)]) if is_value(cell)]
    found = (_amounts(grid.columns[j].take(rows)) for j in positions[:MAX_COLUMNS_ADDED])
    return [amounts for amounts in found if amounts is not None]


def _amounts(cells: Cells) -> NDArray[np.float64] | None:
    is_number = matches(trim(cells), r"\PL*[0-9]\PL*")
    numbers = trim(cells).filter(is_number).combine_chunks()
    edits = find_edits(numbers, ".,") if len(numbers) else None
    if edits is None or (floats := to_floats(edit(numbers, edits))) is None:
        return None
    amounts = np.full(len(cells), np.nan)
    amounts[is_number] = floats
    return amounts

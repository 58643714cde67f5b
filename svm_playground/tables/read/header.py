"""Find the table in a grid: its header, under any titles, and where its data starts."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import Literal

from svm_playground.tables.limits import DataError
from svm_playground.tables.read.names import Row, column_names, is_comment, is_units, is_value
from svm_playground.tables.read.numbers import MISSING_NUMBERS
from svm_playground.tables.schema import Schema
from svm_playground.tables.table import ReadOptions

MAX_COLUMNS_EXAMINED = 100  # for the header


@dataclass(frozen=True)
class Header:
    names: Row | None
    skip_rows: int  # rows above the header
    first_row: int  # of the data
    labels: Mapping[int, Sequence[str]] = field(default_factory=dict)  # of columns declared as text
    roles: Mapping[int, Literal["target", "drop"]] = field(default_factory=dict)
    is_declared: bool = False  # the rows between the names and the data belong to the format
    note: str = ""


def _n_filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _cells_in(row: Row, positions: list[int]) -> Row:
    return [row[j] for j in positions if j < len(row) and row[j] not in MISSING_NUMBERS]


def find_header(head: list[Row], options: ReadOptions, like: Schema | None) -> Header:
    """The header among a grid's first rows, if there is one, and where the data starts.

    The rows lower down show which columns hold numbers. The data starts at the first full row
    that agrees with them, and the header is the best row of words above that.
    """
    skipped = options.skip_rows or 0
    rows = {
        i: row[:MAX_COLUMNS_EXAMINED] for i, row in enumerate(head) if i >= skipped and any(row)
    }
    if not rows:
        raise DataError("There are no cells to read. Check the sheet and the rows to skip.")
    body = [row for row in rows.values() if not is_comment(row[0])] or list(rows.values())
    body = body[len(body) // 3 :][-20:] if len(body) > 2 else body[-1:]
    numeric, usual = _numeric_columns(body), median(map(_n_filled, body))

    full = [i for i, row in rows.items() if _n_filled(row) >= 0.7 * usual]
    top = next((i for i in full if _is_data(rows[i], numeric)), full[0])
    if options.skip_rows is not None:
        top = min(rows)
    above = [i for i in rows if i < top and _could_be_header(rows[i], usual, numeric)]
    likely = [
        i for i in above if not _recurs(rows[i], [row for row in body if row != rows[i]])
    ] or above
    best = max(
        likely,
        key=lambda i: (_header_score(rows[i], rows.get(i - 1, []), numeric), i),
        default=None,
    )
    best = next((i for i in rows if i < top and _has_training_names(rows[i], like)), best)
    below = [row for i, row in rows.items() if i > top]
    is_header = _has_training_names(rows[top], like) or _differs_from_data(
        rows[top], below, numeric
    )
    if best is not None and not (is_header and _n_filled(rows[top]) > _n_filled(rows[best]) + 1):
        top, is_header = best, True
    elif corner := [i for i in rows if i <= top and _heads_row_labels(rows, i, numeric)]:
        top, is_header = corner[0], True
    elif like and like.reading.header is False and not numeric:
        is_header = False
    if not is_header or options.header is False:
        while options.skip_rows is None and top - 1 in rows and _is_data_with_gaps(rows, top - 1):
            top -= 1
    if not (is_header if options.header is None else options.header):
        return Header(None, top, top if any(map(any, head[:top])) or options.skip_rows else 0)

    first_row = top + 1
    while not options.keep_rows and _continues_header(rows.get(first_row, []), numeric, body):
        first_row += 1
    groups = head[top - 1] if top - 1 in above else []
    lower = head[top + 1] if first_row > top + 1 else []
    names, note = column_names(
        head[top], groups, lower, [row for row in head[first_row:] if any(row)]
    )
    return Header(names, top, first_row, note=note)


def _heads_row_labels(rows: dict[int, Row], index: int, numeric: list[int]) -> bool:
    """Whether a row names every column but those of row labels, as pandas and R write it."""
    row, below = rows[index], [other for i, other in rows.items() if i > index]
    if not below or is_comment(row[0]):
        return False
    if len(row) == len(below[0]) - 1 > 1 and index + 1 in rows and all(row):
        row = ["", *row]
    columns = [[other[j] for other in below if j < len(other)] for j in range(len(row))]
    nameless = [j for j, name in enumerate(row) if not name and any(columns[j])]
    if not nameless or any(below[0][len(row) :]):
        return False
    if len(nameless) == 1 and columns[nameless[0]] == [str(k) for k in range(len(below))]:
        return True
    are_first = nameless == list(range(len(nameless))) and len(nameless) <= _n_filled(row)
    return are_first and not _recurs(row, below) and not any(map(is_value, _cells_in(row, numeric)))


def _recurs(row: Row, below: list[Row]) -> bool:
    """Whether the row's words come again in their columns, as labels do and names do not."""
    columns = [[other[j] for other in below if j < len(other)] for j in range(len(row))]
    words = [j for j, cell in enumerate(row) if cell not in MISSING_NUMBERS and not is_value(cell)]
    found = sum(row[j] in columns[j] for j in words)
    labels = [j for j in words if not any(map(is_value, columns[j][:3]))]
    return found > 0 and 2 * found >= sum(len(set(columns[j])) < len(columns[j]) for j in labels)


def _is_data(row: Row, numeric: list[int]) -> bool:
    cells = _cells_in(row, numeric)
    return not is_comment(row[0]) and (2 * sum(map(is_value, cells)) > len(cells) or not numeric)


def _has_training_names(row: Row, like: Schema | None) -> bool:
    """Whether a row is mostly names of the training table's columns."""
    names = set(row) & set(like.columns) if like else set()
    return 2 * len(names) > _n_filled(row)


def _header_score(row: Row, previous: Row, numeric: list[int]) -> tuple[bool, int, bool]:
    """How good a header a row is: not units, many different names, no numbers."""
    has_values = any(map(is_value, _cells_in(row, numeric)))
    are_units = is_units(row) and _n_filled(previous) >= _n_filled(row)
    return not are_units, len(set(row) - {""}), not has_values


def _numeric_columns(body: list[Row]) -> list[int]:
    votes: Counter[int] = Counter()
    for row in body:
        for position, cell in enumerate(row):
            if cell not in MISSING_NUMBERS:
                votes[position] += 1 if is_value(cell) else -1
    return [position for position, vote in votes.items() if vote > 0]


def _could_be_header(row: Row, usual: float, numeric: list[int]) -> bool:
    """Whether a row above the data is wide enough for a header and has words over numbers."""
    if is_comment(row[0]) and (not numeric or abs(_n_filled(row) - usual) > (row[0] == "#")):
        return False
    enough = _n_filled(row) >= max(min(2, usual), usual / 2) or (usual == 2 and not row[0])
    return enough and not all(map(is_value, _cells_in(row, numeric)))


def _continues_header(row: Row, numeric: list[int], body: list[Row]) -> bool:
    """Whether a row under the header still belongs to it: units, a rule or more names."""
    words = _cells_in(row, numeric)
    if re.fullmatch("[-–:=+ ]+", "".join(row)):
        return True
    if any(map(is_value, words)) or _recurs(row, [other for other in body if other != row]):
        return False
    return len(set(words)) > 1 or is_units(words)


def _is_data_with_gaps(rows: dict[int, Row], index: int) -> bool:
    """Whether a row is data with gaps rather than a title: full length, with a value or label."""
    row = rows[index]
    is_full_length = len(row) == len(rows[index + 1]) and not is_comment(row[0])
    below = {(j, cell) for i, other in rows.items() if i > index for j, cell in enumerate(other)}
    return is_full_length and any(
        cell in MISSING_NUMBERS or is_value(cell) or (j, cell) in below
        for j, cell in enumerate(row)
        if cell
    )


def _differs_from_data(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Whether a row that could be data is a header, such as one of years or of plain words."""
    columns = [[other[j] for other in below if j < len(other)] for j in range(len(row))]
    words = [j for j, cell in enumerate(row) if cell and not is_value(cell)]
    words = [j for j in words if row[j] not in MISSING_NUMBERS]
    recurs = _recurs(row, below)
    if not numeric:
        return not recurs
    if not recurs and any(j in numeric for j in words):
        return True
    numbers = [float(cell) for cell in row if re.fullmatch(r"\d+(\.\d+)?", cell)]
    steps = {round(after - before, 6) for before, after in pairwise(numbers)}
    if recurs or not steps or min(steps) <= 0 or len(numbers) + len(words) < _n_filled(row):
        return False
    # Rising numbers name columns if they are years, positions or wavelengths.
    are_years = _are_years([cell for cell in row if is_value(cell)])
    is_alone = not any(cell in column for cell, column in zip(row, columns, strict=True))
    are_positions = numbers[0] == 0 and steps == {1} and "." not in "".join(row)
    has_fractions = any("." in cell for column in columns for cell in column)
    return (
        (are_years and is_alone and not _are_years(columns[-1]))
        or (are_positions and len(row) > (2 if has_fractions else 4))
        or (len(numbers) > 9 and is_alone and len(steps) < 4)
    )


def _are_years(cells: Row) -> bool:
    return all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)

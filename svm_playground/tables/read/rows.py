"""Tell a table's data from the empty rows, totals, comments and footnotes around it."""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from svm_playground.tables.limits import DataError, Remedy, counted, listed
from svm_playground.tables.read.cells import CellGrid, first_bytes, trim
from svm_playground.tables.read.header import Header
from svm_playground.tables.read.names import is_comment, is_value
from svm_playground.tables.read.numbers import MISSING_NUMBERS
from svm_playground.tables.read.totals import TOTAL, is_unlabelled_total, subtotals, sums_up
from svm_playground.tables.table import Skipped

MAX_FOOTER_ROWS = 50


@dataclass(frozen=True, eq=False)
class Body:
    rows: NDArray[np.intp]
    non_data: list[int]  # comments, subtotals and repeated headers between them
    has_footer: bool
    skipped: tuple[Skipped, ...]
    notes: list[str]


def find_body(grid: CellGrid, header: Header, *, keep_rows: bool) -> Body:
    """The rows of the grid that are data."""
    is_data, initials = np.ones(grid.n_rows, bool), first_bytes(grid.columns[0])
    is_data[: header.first_row] = is_data[_empty_rows(grid, initials)] = False
    non_data, footer = [], []
    if not keep_rows:
        non_data = _non_data_rows(grid, header, is_data, initials)
        is_data[non_data] = False
        footer = _footer(grid, np.flatnonzero(is_data))
        is_data[footer] = False
        non_data = sorted(non_data + subtotals(grid, np.flatnonzero(is_data)))
        is_data[non_data] = False
    rows = np.flatnonzero(is_data)
    if not len(rows):
        raise DataError("The file has a header but no rows of data. Check that it was saved whole.")

    above = [i for i in range(min(header.first_row, len(grid.head))) if any(grid.head[i])]
    under = [i for i in above if i > header.skip_rows and not header.is_declared]
    from_the_top = {"skip_rows": 0, "header": header.names is not None, "keep_rows": True}
    groups: list[tuple[str, list[int], dict[str, Any]]] = [
        ("above the data", [i for i in above if i < header.skip_rows], from_the_top),
        ("under the header", under, {"keep_rows": True}),
        ("among the data", non_data, {"keep_rows": True}),
        ("below the data", footer, {"keep_rows": True}),
    ]
    skipped = tuple(
        Skipped(place, _skipped_note(grid, place, group), to_keep)
        for place, group, to_keep in groups
        if group
    )
    return Body(rows, non_data, bool(footer), skipped, _check_lengths(grid, header, rows))


def _skipped_note(grid: CellGrid, place: str, rows: list[int]) -> str:
    texts = listed([" ".join(filter(None, grid.row(index))) for index in rows[:3]])
    rest = " and others" if len(rows) > 3 else ""
    return f"Skipped {counted(len(rows), 'row')} {place}: {texts}{rest}."


def _empty_rows(grid: CellGrid, initials: NDArray[np.uint8]) -> NDArray[np.intp]:
    # White space sorts before "!" or beyond ASCII, which rules out most rows without trimming.
    rows = np.flatnonzero((initials < ord("!")) | (initials > 0x7F))
    for column in grid.columns:
        if not len(rows):
            break
        rows = rows[np.asarray(pc.equal(trim(column.take(rows)), ""))]
    return rows


def _non_data_rows(
    grid: CellGrid, header: Header, is_data: NDArray[np.bool_], initials: NDArray[np.uint8]
) -> list[int]:
    """Comments, and the header again where files were joined."""
    first = grid.columns[0]
    names = (
        grid.head[header.skip_rows] if header.first_row > header.skip_rows and header.names else []
    )
    # Arrow narrows the rows down cheaply, so that only a few are looked at one by one.
    starts = [text for text in ("#", "%", "//") if (initials == ord(text[0])).any()]
    tests = [pc.starts_with(first, text) for text in starts]
    tests += [pc.equal(first, name) for name in names[:1]]
    if not tests:
        return []
    candidates = np.flatnonzero(np.asarray(reduce(pc.or_, tests)) & is_data)
    if not 0 < len(candidates) <= max(20, grid.n_rows // 2):
        return []

    def is_non_data(index: int, row: tuple[str, ...]) -> bool:
        stands_alone = index in grid.ragged or (len(row) > 1 and not any(row[1:]))
        if row[0].startswith(("#", "%", "//")) and stands_alone:
            return is_comment(row[0]) or not any(map(is_value, row))
        return bool(names) and list(row[: len(names)]) == names

    cells = zip(
        *(trim(column.take(candidates)).to_pylist() for column in grid.columns), strict=True
    )
    return [i for i, row in zip(candidates.tolist(), cells, strict=True) if is_non_data(i, row)]


def _footer(grid: CellGrid, rows: NDArray[np.intp]) -> list[int]:
    """The totals and footnotes that end the table."""
    sample = [grid.row(index) for index in rows[: min(3, len(rows) // 2)].tolist()]
    end = len(rows)
    while end > max(1, len(rows) - MAX_FOOTER_ROWS) and _is_footer(grid, rows[:end], sample):
        end -= 1
    return [int(index) for index in rows[end:]]


def _is_footer(grid: CellGrid, rows: NDArray[np.intp], sample: list[list[str]]) -> bool:
    """Whether the last of these rows is a total or a footnote."""
    above, index = rows[:-1], int(rows[-1])
    cells = {position: cell for position, cell in enumerate(grid.row(index)) if cell}
    position, label = next(iter(cells.items()), (0, ""))
    is_apart = len(grid.row(index)) < grid.usual_width or above[-1] < index - 1
    if TOTAL.fullmatch(label):
        # Over labels, in a full row that does not add up, it is one more label.
        looks_like_data = all(
            sum(map(bool, row)) <= len(cells) and not any(map(is_value, row[position:][:1]))
            for row in sample
        )
        is_total = is_apart or not looks_like_data or sums_up(grid, rows)
        return is_total and not _occurs(grid, above, position, label)
    if _is_footnote(cells, sample, is_apart=is_apart):
        return not _occurs(grid, above, position, label)
    return is_unlabelled_total(grid, above, cells)


def _is_footnote(cells: dict[int, str], sample: list[list[str]], *, is_apart: bool) -> bool:
    """Whether a last row is words with few values. `is_apart`: it is short or follows a gap."""
    usual = max(sum(map(bool, row)) for row in sample)
    first = min(cells, default=0)
    over_numbers = all(first < len(row) and is_value(row[first]) for row in sample)
    if usual == 1 or is_value(cells.get(first, "")) or cells.get(first, "") in MISSING_NUMBERS:
        return False
    if len(cells) == 1:
        return usual > 2 or over_numbers or is_apart
    if len(cells) >= usual:
        return False
    is_all_words = not any(map(is_value, cells.values()))
    return (is_apart or is_all_words) if over_numbers else (is_apart and 2 * len(cells) <= usual)


def _occurs(grid: CellGrid, rows: NDArray[np.intp], position: int, label: str) -> bool:
    """Whether a label is one of its column's own values, which a footer's would not be."""
    if position >= len(grid.columns):
        return False
    return bool(np.asarray(pc.equal(trim(grid.columns[position]), label))[rows].any())


def _check_lengths(grid: CellGrid, header: Header, rows: NDArray[np.intp]) -> list[str]:
    """Refuse rows whose cells may have slipped into other columns; report those that end early."""
    if not grid.ragged:
        return []
    indices = np.fromiter(grid.ragged, np.intp)
    ragged = indices[np.isin(indices, rows)].tolist()
    lengths = [len(grid.ragged[index]) for index in ragged]
    usual = grid.usual_width
    width = max(usual, len(header.names or ()))
    named = max((j + 1 for j, name in enumerate(header.names or ()) if name), default=width)
    aligned = grid.reading.delimiter == " "
    for index, length in zip(ragged, lengths, strict=True):
        overflows = length > width and any(map(str.strip, grid.ragged[index][named:]))
        if overflows or (aligned and length != usual):
            raise DataError(
                f"Row {index + 1:,} of the file has {counted(length, 'cell')} where the table has "
                f"{width}: {listed(grid.ragged[index], 12)}. Put quotes around text that holds the "
                "delimiter, mark empty cells with NA, or choose another delimiter.",
                Remedy.DELIMITER,
            )
    short = [index for index, length in zip(ragged, lengths, strict=True) if length < usual]
    if not short:
        return []
    return [
        f"The last cells of {counted(len(short), 'row')} are absent and count as missing "
        f"(first in row {short[0] + 1:,} of the file)."
    ]

"""Tell a table's data from the empty rows, totals, comments and footnotes around it."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from datasets.grid import Grid, among, matches, trim
from datasets.layout import Header, is_comment, is_value
from datasets.limits import DataError, counted, listed

TOTAL = r"(?i:(grand |sub-?)?totals?( .*|:)?|(sum|summe|gesamt|average|mean|totale|合计|总计):?)"
LONGEST_FOOTER = 50


@dataclass(frozen=True, eq=False)
class Body:
    rows: NDArray[np.intp]
    left_out: tuple[int, ...]  # rows with something in them that is not data
    notes: list[str]


def find_body(grid: Grid, header: Header) -> Body:
    """The rows of the grid that are data."""
    rows = np.arange(header.first_row, grid.n_rows)
    rows = rows[~_empty(grid)[rows]]
    asides = _asides(grid, header, rows)
    rows = rows[~np.isin(rows, asides)]
    footer = _footer(grid, rows)
    rows = rows[: len(rows) - len(footer)]
    if not len(rows):
        raise DataError("The file has a header but no rows of data. Check that it was saved whole.")

    above = [i for i in range(min(header.first_row, len(grid.head))) if any(grid.head[i])]
    groups = {
        "above the data": [i for i in above if i != header.skip_rows or not header.names],
        "among the data": asides,
        "below the data": footer,
    }
    notes = [
        f"Skipped {counted(len(group), 'row')} {where}: "
        f"{listed([' '.join(filter(None, grid.row(i))) for i in group[:3]])}"
        f"{' and others' if len(group) > 3 else ''}."
        for where, group in groups.items()
        if group
    ]
    return Body(rows, tuple(asides), notes + _check_lengths(grid, header, rows))


def _empty(grid: Grid) -> NDArray[np.bool_]:
    """Which rows are empty."""
    rows = np.arange(grid.n_rows)
    for column in grid.columns:
        cells = column if len(rows) == grid.n_rows else column.take(rows)
        rows = rows[np.asarray(pc.equal(trim(cells), ""))]
        if not len(rows):
            break
    empty = np.zeros(grid.n_rows, bool)
    empty[rows] = True
    return empty


def _asides(grid: Grid, header: Header, rows: NDArray[np.intp]) -> list[int]:
    """Comments, subtotals, and the header again where files were joined."""
    first = grid.columns[0]
    names = grid.head[header.skip_rows] if header.names else []
    # Arrow narrows the rows down cheaply, so that only a few are looked at one by one.
    openings = pc.binary_slice(first.cast("binary"), 0, 1)
    suspect = pc.or_(pc.is_in(openings, pa.array([b"#", b"%", b"/"])), among(first, (*names[:1],)))
    suspect = np.asarray(pc.or_(suspect, pc.starts_with(first, "Subtotal")))
    suspects = rows[suspect[rows]]
    if len(suspects) > max(20, len(rows) // 2):
        return []
    cells = zip(*(trim(column.take(suspects)).to_pylist() for column in grid.columns), strict=True)
    return [
        int(index)
        for index, row in zip(suspects, cells, strict=True)
        if (names and list(row[: len(names)]) == names)
        or row[0].startswith("Subtotal")
        or (is_comment(row[0]) and (index in grid.ragged or not any(map(is_value, row))))
        or (row[0].startswith(("#", "%")) and len(row) > 1 and not any(row[1:]))
    ]


def _footer(grid: Grid, rows: NDArray[np.intp]) -> list[int]:
    """The totals and footnotes that end the table."""
    if len(rows) < 2:
        return []
    sample = [grid.row(int(index)) for index in rows[: min(5, len(rows) // 2)]]
    usual = max(sum(map(bool, row)) for row in sample)
    footer: list[int] = []
    for index in map(int, rows[:0:-1][:LONGEST_FOOTER]):
        cells = [(position, cell) for position, cell in enumerate(grid.row(index)) if cell]
        position, cell = cells[0]
        is_prose = not any(is_value(cell) for _, cell in cells)
        over_numbers = all(position < len(row) and is_value(row[position]) for row in sample)
        is_apart = (
            index - len(footer) - 1 not in rows[-LONGEST_FOOTER - 1 :] or index in grid.ragged
        )
        is_note = is_prose and (
            (len(cells) == 1 < usual and (usual > 2 or over_numbers or is_apart))
            or (index in grid.ragged and (over_numbers or 2 * len(cells) <= usual))
        )
        if not (is_note or _is_total(grid, rows[rows < index], cells)):
            break
        footer.insert(0, index)
    return footer


def _is_total(grid: Grid, above: NDArray[np.intp], cells: list[tuple[int, str]]) -> bool:
    """Whether a row is labelled as a total, by a word that is not one of its column's values."""
    position, label = next(((j, cell) for j, cell in cells if not is_value(cell)), cells[0])
    if position >= len(grid.columns) or not any(is_value(cell) for _, cell in cells):
        return False
    if position == cells[0][0] and re.fullmatch(TOTAL, label):
        earlier = trim(grid.columns[position].take(above))
        return len(label) < 30 and not matches(earlier.unique(), re.escape(label)).any()
    return False


def _check_lengths(grid: Grid, header: Header, rows: NDArray[np.intp]) -> list[str]:
    """Refuse rows whose cells may have slipped into other columns; report those that end early."""
    indices = np.fromiter(grid.ragged, np.intp)
    ragged = indices[np.isin(indices, rows)].tolist()
    lengths = [len(grid.ragged[index]) for index in ragged]
    usual = grid.usual_width
    width = max(usual, len(header.names or ()))
    aligned = grid.reading.delimiter == " "
    for index, length in zip(ragged, lengths, strict=True):
        if any(map(str.strip, grid.ragged[index][width:])) or (aligned and length != usual):
            raise DataError(
                f"Row {index + 1:,} of the file has {counted(length, 'cell')} where the table has "
                f"{width}: {listed(grid.ragged[index], 12)}. Put quotes around text that holds the "
                "delimiter, mark empty cells with NA, or choose another delimiter."
            )
    short = [index for index, length in zip(ragged, lengths, strict=True) if length < usual]
    if not short:
        return []
    return [
        f"The last cells of {counted(len(short), 'row')} are absent and count as missing "
        f"(first in row {short[0] + 1:,} of the file)."
    ]

"""Find the table in a grid: its header, under any titles, and where its data starts."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import Literal

from svm_playground.tables.limits import DataError
from svm_playground.tables.read.dates import looks_like_date
from svm_playground.tables.read.numbers import MISSING_NUMBERS, looks_like_number
from svm_playground.tables.schema import Schema
from svm_playground.tables.table import ReadOptions

Row = list[str]

UNIT = re.compile(
    r"[(\[].*[)\]]|[-:=+ ]*|[%$€£¥°‰#].{0,3}|\w{1,4}/\w{1,4}"
    r"|[kmcµμndMG]?([gmslLVAWNJK]|Hz|Pa)[²³23]?"
    r"|(?i:units?|years?|yrs?|days?|h|hours?|min|sec|deg|pp[mb]|usd|eur|gbp|lbs?|in|ft|pcs|mph|kwh)"
)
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


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number or a date, in any style."""
    return looks_like_number(cell) or looks_like_date(cell)


def is_comment(text: str) -> bool:
    return re.match(r"##|(#|%|//)(\s(?!of )|$)", text) is not None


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
    best = max(
        above, key=lambda i: (_header_score(rows[i], rows.get(i - 1, []), numeric), i), default=None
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
    while (
        not options.keep_rows and first_row in rows and _continues_header(rows[first_row], numeric)
    ):
        first_row += 1
    groups = head[top - 1] if top - 1 in above else []
    lower = head[top + 1] if first_row > top + 1 else []
    data = [row for row in head[first_row:] if any(row)]
    names, note = _without_comment_mark(head[top], data), ""
    if _lacks_first_name(names, data):
        names = ["", *names]
        note = "The header is one name short, so the first column is taken as the nameless one."
    return Header(_names(names, groups, lower), top, first_row, note=note)


def _heads_row_labels(rows: dict[int, Row], index: int, numeric: list[int]) -> bool:
    """Whether a row names every column but one of row labels, as pandas and R write it."""
    row, below = rows.get(index, []), [other for i, other in rows.items() if i > index]
    columns = [[other[j] for other in below if j < len(other)] for j in range(len(row))]
    nameless = [j for j, name in enumerate(row) if not name and any(columns[j])]
    if len(nameless) != 1 or any(below[0][len(row) :]):
        return False
    if columns[nameless[0]] == [str(k) for k in range(len(below))]:
        return True
    recurs = any(name and name in column for name, column in zip(row, columns, strict=True))
    return nameless == [0] and not recurs and not any(map(is_value, _cells_in(row, numeric)))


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
    is_units = _is_units(row) and _n_filled(previous) >= _n_filled(row)
    return not is_units, len(set(row) - {""}), not has_values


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


def _is_units(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    return 2 * sum(bool(UNIT.fullmatch(cell)) for cell in cells) > len(cells)


def _continues_header(row: Row, numeric: list[int]) -> bool:
    """Whether a row under the header still belongs to it: units, a rule or more names."""
    words = _cells_in(row, numeric)
    if re.fullmatch("[-–:=+ ]+", "".join(row)):
        return True
    return not any(map(is_value, words)) and (len(set(words)) > 1 or _is_units(words))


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
    recurs = any(row[j] in columns[j] for j in words)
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


def _without_comment_mark(row: Row, below: list[Row]) -> Row:
    if is_comment(row[0]) and row[0].startswith("# "):
        return [row[0][2:].strip(), *row[1:]]
    return row[1:] if row[0] == "#" and below and len(row) == len(below[0]) + 1 else row


def _lacks_first_name(names: Row, below: list[Row]) -> bool:
    """R leaves its row labels nameless. If measurements come first, the last name is absent."""
    longer = [row for row in below if len(row) == len(names) + 1 and row[-1]]
    if 2 * len(longer) <= len(below):
        return False
    first = [row[0] for row in longer]
    if not all(map(looks_like_number, first)):
        return True
    are_whole, are_distinct = all(map(str.isdigit, first)), len(set(first)) == len(first)
    return are_whole and (are_distinct or all(is_value(row[-1]) for row in longer))


def _names(row: Row, groups: Row, lower: Row) -> Row:
    """Column names from the header's row, helped by merged cells above and below it."""
    if lower and not _is_units(lower) and len(set(row) - {""}) < len(lower):
        groups, row = row, lower
    groups = groups + [""] * (len(row) - len(groups))
    repeats = Counter(row)
    names, span = [], ""
    for name, group in zip(row, groups, strict=False):
        span = group or span
        names.append(f"{span} {name}" if name and repeats[name] > 1 else name or group)
    return [" ".join(name.replace("\0", "").split()) for name in names]

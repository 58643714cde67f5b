"""Find the table in a grid: its header, under any titles, and where its data starts."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median

from datasets.limits import DataError
from datasets.numbers import MISSING_NUMBERS
from datasets.table import ReadOptions

Row = list[str]

VALUE = re.compile(
    r"[-+−(]?[$€£¥₹]? ?[-+−]?(\d[\d.,'’\xa0\u202f]*( \d{3}[\d.,]*)*|[.,]\d+)([eE][-+]?\d+)?"
    r"(\s?[%$€£¥₹]|\s[^\W\d]{1,4})?[-)]?(?<!,)"
    r"|\d{1,4}[-/. ](\d{1,2}|[A-Za-z]{3})[-/. ]\d{1,4}([ T]\d[\d:.+Z -]*([AP]M)?)?"
    r"|[-+]?(?i:inf|infinity)"
)
UNIT = re.compile(
    r"[(\[].*[)\]]|[-:=+ ]*|[%$€£¥°‰#].{0,3}|\w{1,4}/\w{1,4}|[kmcµμndMG]?([gmslLVAWNJK]|Hz|Pa)[²³23]?"
    r"|(?i:units?|years?|yrs?|days?|h|hours?|min|sec|deg|pp[mb]|usd|eur|gbp|lbs?|in|ft|pcs|mph|kwh)"
)
WIDEST_LOOK = 100  # columns examined for the header


@dataclass(frozen=True)
class Header:
    names: Row | None
    skip_rows: int  # rows above the header
    first_row: int  # of the data


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number or a date, in any style."""
    return len(cell) < 40 and VALUE.fullmatch(cell) is not None


def is_comment(text: str) -> bool:
    return text.startswith(("# ", "##", "% ", "// ")) or text.strip() in ("#", "%")


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def find_header(head: list[Row], options: ReadOptions, known_names: Collection[str]) -> Header:
    """The header among a grid's first rows, if there is one, and where the data starts."""
    skipped = options.skip_rows or 0
    rows = {i: row[:WIDEST_LOOK] for i, row in enumerate(head) if i >= skipped and any(row)}
    if not rows:
        raise DataError("There are no cells to read. Check the sheet and the rows to skip.")
    body = [row for row in rows.values() if not is_comment(row[0])] or list(rows.values())
    body = body[len(body) // 3 :][-40:] if len(body) > 2 else body[-1:]
    numeric = _numeric_columns(body)
    usual = median(map(_filled, body))

    def is_data(row: Row) -> bool:
        cells = [row[j] for j in numeric if j < len(row) and row[j] not in MISSING_NUMBERS]
        values = sum(map(is_value, cells))
        return not is_comment(row[0]) and (2 * values > len(cells) or not numeric)

    wide = [i for i, row in rows.items() if _filled(row) >= 0.7 * usual]
    start = next((i for i in wide if is_data(rows[i])), wide[0])
    above = [i for i in rows if i < start and _could_name(rows[i], usual, numeric)]
    if options.skip_rows is not None:
        start, above = min(rows), [i for i in above if i == min(rows)]
    if options.header is False:
        top = above[-1] if above else start
        return Header(None, top, top)
    if above:
        top = max(above, key=lambda i: (not _is_units(rows[i]), len(set(rows[i]) - {""}), i))
    else:
        top = start
        below = [row for i, row in rows.items() if i > top]
        named = any(cell in known_names for cell in rows[top])
        if not (options.header or named or _stands_out(rows[top], below, numeric)):
            while options.skip_rows is None and top - 1 in rows and _is_gappy(rows, top - 1):
                top -= 1
            return Header(None, top, top)

    first_row = top + 1
    while first_row in rows and _is_below_names(rows[first_row], numeric):
        first_row += 1
    groups = head[top - 1] if top - 1 in above else []
    below = [row for row in head[first_row:] if any(row)]
    names = _names(head[top], groups, head[top + 1] if first_row > top + 1 else [], below)
    return Header(names, top, first_row)


def _numeric_columns(body: list[Row]) -> list[int]:
    votes: Counter[int] = Counter()
    for row in body:
        for position, cell in enumerate(row):
            if cell not in MISSING_NUMBERS:
                votes[position] += 1 if is_value(cell) else -1
    return [position for position, vote in votes.items() if vote > 0]


def _could_name(row: Row, usual: float, numeric: list[int]) -> bool:
    """Whether a row above the data is wide enough for a header and has words over numbers."""
    if is_comment(row[0]) and (not numeric or abs(_filled(row) - usual) > (row[0] == "#")):
        return False
    words = [row[j] for j in numeric if j < len(row) and row[j] not in MISSING_NUMBERS]
    enough = _filled(row) >= max(min(2, usual), usual / 2) or (usual == 2 and not row[0])
    return enough and not all(map(is_value, words))


def _is_units(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    return 2 * sum(bool(UNIT.fullmatch(cell)) for cell in cells) > len(cells)


def _is_below_names(row: Row, numeric: list[int]) -> bool:
    """Whether a row under the header still belongs to it: units, a rule or more names."""
    words = [row[j] for j in numeric if j < len(row) and row[j] not in MISSING_NUMBERS]
    if any(map(is_value, words)):
        return False
    return len(words) > 1 or (bool(words) and _is_units(words))


def _is_gappy(rows: dict[int, Row], index: int) -> bool:
    """Whether a row is data with gaps rather than a title: a full-length row with a value."""
    row = rows[index]
    is_full_length = len(row) == len(rows[index + 1]) and not is_comment(row[0])
    return is_full_length and any(
        (cell and cell in MISSING_NUMBERS) or is_value(cell) for cell in row
    )


def _stands_out(row: Row, below: list[Row], numeric: list[int]) -> bool:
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
    if recurs or not steps or min(steps) <= 0 or len(numbers) + len(words) < _filled(row):
        return False
    # Rising numbers name columns if they are years, positions or wavelengths.
    are_years = all(1900 <= number <= 2100 and number.is_integer() for number in numbers)
    is_alone = not any(cell in column for cell, column in zip(row, columns, strict=True))
    are_positions = numbers[0] == 0 and steps == {1} and "." not in "".join(row)
    has_fractions = any("." in cell for column in columns for cell in column)
    return (
        (are_years and is_alone and not any(cell[:2] in ("19", "20") for cell in columns[-1][:1]))
        or (are_positions and (has_fractions or len(numbers) > 4))
        or (len(numbers) > 9 and is_alone and len(steps) < 4)
    )


def _names(row: Row, groups: Row, lower: Row, below: list[Row]) -> Row:
    """Column names from the header's row, helped by merged cells above and below it."""
    if is_comment(row[0]) and row[0] != "#":
        row = [row[0][2:].strip(), *row[1:]]
    elif row[0] == "#" and below and len(row) == len(below[0]) + 1:
        row = row[1:]
    labels = [other[0] for other in below]
    has_row_labels = all(len(other) == len(row) + 1 and other[-1] for other in below)
    if below and has_row_labels and len(set(labels)) == len(labels):
        row = ["", *row]  # R writes no name for its row labels
    if lower and not _is_units(lower):
        groups, row = row, lower
    groups = groups + [""] * (len(row) - len(groups))
    spanning = accumulate(groups, lambda left, group: group or left)
    repeats = Counter(row)
    names = [
        f"{span} {name}" if name and repeats[name] > 1 else name or group
        for name, group, span in zip(row, groups, spanning, strict=False)
    ]
    return [" ".join(name.split()) for name in names]

"""Tell names from values, units and comments, and make column names of a header's rows."""

import re
from collections import Counter

from svm_playground.tables.read.dates import looks_like_date
from svm_playground.tables.read.numbers import looks_like_number

Row = list[str]

UNIT = re.compile(
    r"[(\[].*[)\]]|[-:=+ ]*|[%$€£¥°‰#].{0,3}|\w{1,4}/\w{1,4}"
    r"|[kmcµμndMG]?([gmslLVAWNJK]|Hz|Pa)[²³23]?"
    r"|(?i:units?|years?|yrs?|days?|h|hours?|min|sec|deg|pp[mb]|usd|eur|gbp|lbs?|in|ft|pcs|mph|kwh)"
)


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number or a date, in any style."""
    return looks_like_number(cell) or looks_like_date(cell)


def is_comment(text: str) -> bool:
    return re.match(r"##|(#|%|//)(\s(?!of )|$)", text) is not None


def is_units(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    return 2 * sum(bool(UNIT.fullmatch(cell)) for cell in cells) > len(cells)


def column_names(row: Row, groups: Row, lower: Row, below: list[Row]) -> tuple[Row, str]:
    """From the header's row, those above and under it and the data: the names, and any note."""
    names, note = _without_comment_mark(row, below), ""
    if _lacks_first_name(names, below):
        names = ["", *names]
        note = "The header is one name short, so the first column is taken as the nameless one."
    return _joined(names, groups, lower), note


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


def _joined(row: Row, groups: Row, lower: Row) -> Row:
    """Column names from the header's row, helped by merged cells above and below it."""
    if lower and not is_units(lower) and len(set(row) - {""}) < len(lower):
        groups, row = row, lower
    groups = groups + [""] * (len(row) - len(groups))
    repeats = Counter(row)
    names, span = [], ""
    for name, group in zip(row, groups, strict=False):
        span = group or span
        names.append(f"{span} {name}" if name and repeats[name] > 1 else name or group)
    return [" ".join(name.replace("\0", "").split()) for name in names]

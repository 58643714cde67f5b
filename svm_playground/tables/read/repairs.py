"""Undo what aligning by hand, or a spreadsheet in another locale, has done to delimited text."""

import re
from itertools import islice

from svm_playground.tables.read.delimited import head_lines
from svm_playground.tables.read.numbers import Edits

DOUBLED_TABS = ((r"(?m)^\t+|\t+(?=\t|\r?$)", ""),)
COMMA_PADDING = ((r"(?m),+(?=\r?$)", ""),)
QUOTED_LINES = ((r'(?m)^"(.*)",*(?=\r?$)', r"\1"), ('""', '"'))


def find_repairs(text: bytes, delimiter: str | None) -> Edits:
    """Patterns and their replacements, for the whole text."""
    lines = [line.rstrip("\r\n") for line in head_lines(text) if line.strip()]
    if len(lines) > 1 and _are_quoted_whole(lines):
        return QUOTED_LINES
    if delimiter in (None, ";") and lines and _is_padded(lines):
        return COMMA_PADDING
    if delimiter in (None, "\t") and "\t" in "".join(lines[:9]) and _has_doubled_tabs(text, lines):
        return DOUBLED_TABS
    return ()


def repaired(text: bytes, repairs: Edits) -> bytes:
    for old, new in repairs:
        text = re.sub(old.encode(), new.encode(), text)
    return text


def _are_quoted_whole(lines: list[str]) -> bool:
    """Lines that a spreadsheet took for one cell each, and saved so."""
    if not all(re.fullmatch(r'"(?:[^"]|"")*",*', line) for line in lines):
        return False
    counts = ({line.rstrip(",").count(mark) for line in lines} for mark in ";,\t")
    return any(len(count) == 1 and 0 not in count for count in counts)


def _is_padded(lines: list[str]) -> bool:
    """Semicolon lines, split at their decimal commas and saved again as equally long rows."""
    has_semicolons = sum(";" in line for line in lines) > 0.8 * len(lines)
    if not has_semicolons or len({line.count(",") for line in lines}) > 1:
        return False
    first = lines[0].rstrip(",")
    return any(line.endswith(",") for line in lines) and not re.search(r"\D,|,\D", first)


def _has_doubled_tabs(text: bytes, lines: list[str]) -> bool:
    """Rows of several lengths that all have the same number of filled cells."""
    for match in islice(re.finditer(rb"\t\t+", text), 50):
        start, end = text.rfind(b"\n", 0, match.start()) + 1, text.find(b"\n", match.end())
        lines = [*lines, text[start : end if end > 0 else None].decode().rstrip("\r")]
    rows = [line.split("\t") for line in lines]
    shapes = {(len(row), n) for row in rows if (n := sum(bool(c.strip()) for c in row)) > 1}
    is_doubled = any(re.search(r"\S\t\t+\S", line) for line in lines)
    return is_doubled and len(shapes) > 1 == len({filled for _, filled in shapes})

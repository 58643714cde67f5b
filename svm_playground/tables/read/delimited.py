"""Split delimited text into cells."""

import csv
import re
from bisect import bisect
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from svm_playground.tables.limits import DataError, Remedy, check_extent, quoted
from svm_playground.tables.read.cells import HEAD_ROWS, CellGrid, Cells
from svm_playground.tables.read.names import is_comment, is_value
from svm_playground.tables.read.numbers import MISSING_NUMBERS
from svm_playground.tables.read.spacing import collapse_spaces, unpad_quotes
from svm_playground.tables.table import DELIMITERS, Reading

MAX_ROW_BYTES = 2**20
HEAD_BYTES = MAX_ROW_BYTES

csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quote: str | None = '"'

    def split(self, lines: Iterable[str], *, skip_spaces: bool = True) -> Iterator[list[str]]:
        if self.delimiter == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            skipinitialspace=skip_spaces,
        )

    def pandas_arguments(self) -> dict[str, Any]:
        arguments: dict[str, Any] = {"sep": r"\s+" if self.delimiter == " " else self.delimiter}
        return arguments if self.quote else arguments | {"quoting": csv.QUOTE_NONE}


def find_delimiter(text: bytes, known_names: Collection[str] = ()) -> str:
    """The delimiter that splits the first lines most evenly and into the most numbers."""
    lines = [line for line in head_lines(text) if line.strip()]
    if declared := re.match(r'"?sep=([ -~\t])', lines[0]):
        return declared[1]
    if lines[0].strip() in known_names:
        return "\t"
    lines = [line for line in lines if not is_comment(line)] or lines
    marks = [mark for mark in DELIMITERS if mark == "\t" or any(mark in line for line in lines)]
    rows = {mark: list(Dialect(mark).split(lines)) for mark in marks}
    even = [mark for mark in marks if len(set(map(len, rows[mark]))) == 1 < len(rows[mark][0])]
    if even and " " not in even:  # the spaces lie inside cells, as in "Jan 1 2000"
        rows.pop(" ", None)
    return max(rows, key=lambda mark: _score(rows[mark], mark))


def _score(rows: list[list[str]], mark: str) -> float:
    width = _usual_width(rows)
    split = [row for row in rows if len(row) > 1]
    even = [row for row in split if len(row) == width]
    if len(even) * width < len(rows):
        return 0
    cells = [cell.strip() for row in even[-10:] for cell in row[:30]]
    cells = [cell for cell in cells if cell not in MISSING_NUMBERS]
    values = sum(map(is_value, cells)) / max(len(cells), 1)
    score = (len(even) + len(split)) / max(len(rows), 1) * (1 + values)
    if mark != " ":
        return score
    # Spaces also lie between the words of a sentence, so they need more evidence.
    return 0.85 * score if values > 0.3 or len(even) > 0.8 * len(rows) else 0


def _usual_width(rows: Iterable[list[str]]) -> int:
    """The commonest length of a row. Single cells, which titles are, count half."""
    lengths = Counter(len(row) for row in rows if row)
    return max(lengths, key=lambda n: (lengths[n] * min(n, 2), n), default=1)


def head_lines(text: bytes) -> list[str]:
    """The first lines; fewer of them if they are long."""
    for size in HEAD_BYTES // 8 + 1, HEAD_BYTES:  # the lesser is enough unless lines are long
        lines = text[:size].splitlines(keepends=True)[: HEAD_ROWS + 1]
        if len(lines) > 20:
            break
    whole = lines[:-1] if len(text) > HEAD_BYTES and len(lines) > 1 else lines
    count = max(20, bisect(list(accumulate(map(len, whole))), HEAD_BYTES // 8))
    return [line.decode(errors="ignore") for line in whole[:count]]


def split_text(text: bytes, dialect: Dialect, reading: Reading) -> CellGrid:
    """The cells of UTF-8 text."""
    mark = dialect.delimiter
    if len(mark.encode()) != 1 or mark in "\r\n\"'":
        raise DataError(
            f"{quoted(mark)} cannot be the delimiter. Choose one plain character.", Remedy.DELIMITER
        )
    if re.search(rb"\n\r*\n\Z", text[-9:]):  # blank lines at the very end are no rows
        text = text.rstrip(b"\r\n")
    lines = head_lines(text)
    head = _trimmed(dialect.split(lines))
    usual, width = _usual_width(head), max(map(len, head))
    n_lines = _count_lines(text)
    check_extent(n_lines, width)

    arguments = dialect.pandas_arguments()
    if mark == " ":
        text = collapse_spaces(text, dialect.quote)
    elif dialect.quote and _has_padded_quotes(lines, dialect):
        text = unpad_quotes(text, mark, dialect.quote)
        arguments["skipinitialspace"] = True
    is_even = all(len(row) in (0, usual) for row in head)
    columns, ragged = _parse(text, dialect, usual, threads=is_even and len(text) > MAX_ROW_BYTES)

    n_rows = len(columns[0]) + len(ragged)
    last_line = text[-MAX_ROW_BYTES:].rstrip().rpartition(b"\n")[2]
    may_be_unclosed = dialect.quote and (
        n_rows < n_lines or last_line.count(ord(dialect.quote)) % 2
    )
    if may_be_unclosed and (line := _unclosed_quote(text, dialect)):
        if mark == "\t":  # tab-separated text often has no quoting at all
            return split_text(text, replace(dialect, quote=None), reading)
        raise DataError(
            f"A quotation mark in line {line:,} is never closed, so it swallows the lines below. "
            "Close it or remove it."
        )
    arguments["names"] = range(max([width, *map(len, ragged.values())]))
    columns = _with_ragged_rows(columns, ragged, width)
    reading = replace(reading, delimiter=mark)
    return CellGrid(columns, head[:n_rows], reading, arguments, ragged, usual)


def _trimmed(rows: Iterable[list[str]]) -> list[list[str]]:
    return [[cell.strip() for cell in row] for row in rows]


def _has_padded_quotes(lines: list[str], dialect: Dialect) -> bool:
    if not any(f" {dialect.quote}" in line for line in lines):
        return False
    return _trimmed(dialect.split(lines)) != _trimmed(dialect.split(lines, skip_spaces=False))


def _count_lines(text: bytes) -> int:
    end = b"\n" if b"\n" in text else b"\r"
    codes, step = np.frombuffer(text, np.uint8), 2**18  # in pieces, to stay in the cache
    pieces = (codes[start : start + step] for start in range(0, len(codes), step))
    return sum(int(np.count_nonzero(piece == ord(end))) for piece in pieces) + (text[-1:] != end)


def _parse(
    text: bytes, dialect: Dialect, width: int, *, threads: bool
) -> tuple[list[Cells], dict[int, list[str]]]:
    """The rows of the usual width, as columns, and the other rows by their position."""
    others: dict[int, str] = {}

    def keep_ragged(row: Any) -> str:
        others[(row.number or 0) - 1] = row.text
        return "skip"

    names = [str(position) for position in range(width)]
    # Small blocks stay in the cache, but each costs a step for every column.
    block_size = MAX_ROW_BYTES * min(1 + width // 100, 32)
    table = arrow_csv.read_csv(
        pa.BufferReader(text if text.endswith(b"\n") else text + b"\n"),
        arrow_csv.ReadOptions(use_threads=threads, block_size=block_size, column_names=names),
        arrow_csv.ParseOptions(
            delimiter=dialect.delimiter,
            quote_char=dialect.quote or False,
            newlines_in_values=bool(dialect.quote and dialect.quote.encode() in text),
            ignore_empty_lines=False,
            invalid_row_handler=keep_ragged,
        ),
        arrow_csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
    )
    if others and threads:  # rows know their position only on one thread
        return _parse(text, dialect, width, threads=False)
    return table.columns, {row: next(dialect.split([line])) for row, line in others.items()}


def _with_ragged_rows(
    columns: list[Cells], ragged: dict[int, list[str]], width: int
) -> list[Cells]:
    """Put the ragged rows back in their places, padded or cut to `width`."""
    n_even = len(columns[0])
    columns = columns + [pa.chunked_array([pa.repeat("", n_even)])] * (width - len(columns))
    if not ragged:
        return columns
    places = np.fromiter(ragged, np.intp) - np.arange(len(ragged))
    order = np.insert(np.arange(n_even), places, n_even + np.arange(len(ragged)))
    merged = []
    for position, column in enumerate(columns):
        cells = [row[position] if position < len(row) else "" for row in ragged.values()]
        merged.append(pa.chunked_array([*column.chunks, pa.array(cells, pa.string())]).take(order))
    return merged


def _unclosed_quote(text: bytes, dialect: Dialect) -> int | None:
    """The line of the first cell that opens with a quote and does not end with one."""
    quote, ends = dialect.quote, rf"\x{ord(dialect.delimiter):02x}\r\n"
    cell = (
        rf"(?:{quote}(?:[^{quote}]|{quote}{quote}|\\{quote})*{quote} *|[^{quote}{ends}][^{ends}]*)?"
    )
    whole = pa.array([text + b"\n"], pa.large_binary())
    if pc.match_substring_regex(whole, f"^(?:{cell}[{ends}])*$")[0].as_py():
        return None
    rest = pc.replace_substring_regex(whole, f"^(?:{cell}[{ends}])*", "", max_replacements=1)
    return text.count(b"\n", 0, len(text) + 1 - len(rest[0].as_py())) + 1

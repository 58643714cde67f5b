"""How much data is accepted, and the error that every refusal raises."""

from collections.abc import Sequence
from enum import Enum, auto

MAX_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 5_000
MAX_SPARSE_COLUMNS = 1_000_000
MAX_DENSE_COLUMNS = 500  # past this many, sparse features stay sparse
MAX_CELLS = MAX_BYTES  # a cell takes a byte of a file, unless the file leaves it out
MAX_SHEET_CELLS = 20_000_000
MAX_CLASSES = 50


class Remedy(Enum):
    """A choice that could get past a `DataError`. Each interface names its own control for it."""

    DECIMAL = auto()
    ENCODING = auto()
    DELIMITER = auto()
    TARGET = auto()
    TASK = auto()
    ROLE = auto()
    MISSING = auto()
    LARGE = auto()


class DataError(ValueError):
    """Data that cannot be used. The message names the cause and the fix, for showing as it is."""

    def __init__(self, message: str, *remedies: Remedy) -> None:
        super().__init__(message)
        self.remedies = remedies


class StrayCell(DataError):
    """A cell that keeps its column from being numbers or dates."""

    def __init__(self, message: str, cell: str) -> None:
        super().__init__(message, Remedy.ROLE, Remedy.MISSING)
        self.cell = cell


def check_shape(rows: int, columns: int, *, sparse: bool = False) -> None:
    """Refuse a table that is too long or too wide."""
    max_columns = MAX_SPARSE_COLUMNS if sparse else MAX_COLUMNS
    if rows > MAX_ROWS:
        raise DataError(
            f"The table has {rows:,} rows and the limit is {MAX_ROWS:,}. Use a sample of its rows."
        )
    if columns > max_columns:
        raise DataError(
            f"The table has {columns:,} columns and the limit is {max_columns:,}. "
            "Remove the columns that you do not need."
        )


def check_unpacked(size: int) -> None:
    """Refuse compressed data as soon as what has come out of it is too large."""
    if size > MAX_BYTES:
        raise DataError(
            f"Unpacked, the data is over the limit of {MAX_BYTES // 2**20} MB. "
            "Use a sample of its rows, or fewer columns."
        )


def check_extent(rows: int, columns: int, max_cells: int = MAX_CELLS) -> None:
    """Refuse a grid before building it. Titles and empty cells are still in it, hence the slack."""
    if rows > 2 * MAX_ROWS + 1_000 or columns > 4 * MAX_COLUMNS:
        check_shape(rows, columns)
    if rows * columns > max_cells:
        raise DataError(
            f"The table spans {rows:,} rows by {columns:,} columns and the limit is "
            f"{max_cells:,} cells. Delete stray cells that lie far from the data."
        )


def quoted(value: object) -> str:
    """A user's name or value as it appears in a message."""
    text = str(value)
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def listed(values: Sequence[object], shown: int = 5) -> str:
    """The first few values, quoted, and how many more there are."""
    rest = f" and {len(values) - shown:,} more" if len(values) > shown else ""
    return ", ".join(map(quoted, values[:shown])) + rest


def counted(count: int, noun: str) -> str:
    """For example "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

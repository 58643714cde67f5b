"""A table of typed columns, and the record of how it was read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from svm_playground.tables.limits import MAX_CELLS, DataError, check_shape, counted, quoted

Format = Literal["delimited", "workbook", "libsvm", "arff", "parquet", "matlab"]
Kind = Literal["number", "text", "date", "sparse"]

DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for `read_table`. None means "detect"."""

    format: Format | None = None
    encoding: str | None = None
    delimiter: str | None = None  # " " stands for any run of spaces and tabs
    decimal: str | None = None
    header: bool | None = None
    skip_rows: int | None = None  # rows above the header, or above the data if there is none
    sheet: str | None = None
    day_first: bool | None = None
    missing: tuple[str, ...] = ()  # cells that stand for no value, beyond the usual ones
    keep_rows: bool = False  # take every row under the header as data, even totals and footnotes


@dataclass(frozen=True)
class Reading(ReadOptions):
    """The options that were used. None means that the option had no part in this file."""

    sheets: tuple[str, ...] = ()


@dataclass(frozen=True)
class Conversion:
    """How a column's trimmed cells become values, as data, so that a script can repeat it."""

    kind: Kind
    missing: tuple[str, ...] = ()
    edits: tuple[tuple[str, str], ...] = ()  # numbers: patterns and their replacements, in order
    spellings: tuple[tuple[str, str], ...] = ()  # text: whole cells and their usual spelling
    date_format: str = ""


@dataclass(frozen=True)
class Packing:
    module: Literal["gzip", "bz2", "lzma", "zipfile"]  # that unpacks it
    member: str = ""  # of a zip archive


@dataclass(frozen=True)
class ReadSteps:
    """Where in its file a table lies and how its cells were converted, for the exported script."""

    arguments: Mapping[str, Any]  # with which pandas or scikit-learn reads the same cells
    left_out: tuple[int, ...] = ()  # rows among those cells that are not data
    positions: Mapping[str, int] = field(default_factory=dict)
    conversions: Mapping[str, Conversion] = field(default_factory=dict)
    has_empty_rows: bool = False
    overhangs: bool = False  # its rows end in a delimiter that the header lacks
    repairs: tuple[tuple[str, str], ...] = ()  # patterns and their replacements, for the whole text
    packing: Packing | None = None


@dataclass(frozen=True)
class Skipped:
    """Rows that were not taken as data."""

    place: str
    note: str
    to_keep: Mapping[str, Any]  # the changes to `ReadOptions` that bring them back


@dataclass(frozen=True, eq=False)
class Written:
    """Every row under the header as the file has it, with the empty and the skipped ones."""

    cells: Any  # a pyarrow table
    positions: NDArray[np.intp]  # where each row of data lies among them

    def take(self, rows: NDArray[np.intp]) -> pd.DataFrame:
        frame: pd.DataFrame = self.cells.take(rows).to_pandas(types_mapper=pd.ArrowDtype)
        return frame


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of numbers, text and dates. A LIBSVM file has its label and a sparse `matrix`."""

    name: str
    frame: pd.DataFrame
    reading: Reading = Reading()
    notes: tuple[str, ...] = ()
    steps: ReadSteps | None = None
    matrix: "csr_matrix[np.float64] | None" = None
    first_index: int = 1  # the file's index for the first column of `matrix`
    declared: Mapping[str, Literal["target", "drop"]] = field(default_factory=dict)  # by the file
    feature_names: tuple[str, ...] = ()  # of the columns of `matrix`, if the file names them
    skipped: tuple[Skipped, ...] = ()
    written: Written | None = None
    excerpt: bytes = b""  # of a file that is not Unicode: a few words that are not ASCII

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, name: str) -> "Table":
        """A table of a frame's columns: numbers and dates stay so, all else becomes text."""
        check_shape(*frame.shape)
        names = unique_names([str(label) for label in frame.columns])
        values = (
            _with_standard_dtype(values.reset_index(drop=True)) for _, values in frame.items()
        )
        return cls(name, pd.DataFrame(dict(zip(names, values, strict=True))))

    @property
    def n_rows(self) -> int:
        return len(self.frame)

    @property
    def is_sparse(self) -> bool:
        return self.matrix is not None

    @cached_property
    def columns(self) -> tuple[str, ...]:
        width = 0 if self.matrix is None else self.matrix.shape[1]
        indices = range(self.first_index, self.first_index + width)
        return (*self.frame.columns, *(self.feature_names or (f"x{index}" for index in indices)))

    def describe(self) -> str:
        """One line on how the table was read."""
        how = self.reading
        shape = f"{counted(self.n_rows, 'row')} × {counted(len(self.columns), 'column')}"
        if how.format is None:
            return shape
        separator = DELIMITERS.get(how.delimiter or "", repr(how.delimiter))
        source = {
            "delimited": f"text separated by {separator}",
            "workbook": f"sheet “{how.sheet}” of a workbook",
            "libsvm": f"LIBSVM format, indices from {self.first_index}",
            "arff": "ARFF format",
            "parquet": "Parquet format",
            "matlab": "MATLAB format",
        }
        packing = self.steps.packing if self.steps else None
        sample = self.excerpt.decode(how.encoding or "ascii", "ignore")
        details = [
            source[how.format],
            packing and f"unpacked from {packing.module.removesuffix('file')}",
            f"{how.encoding} (check that {quoted(sample)} reads right)" if sample else how.encoding,
            how.decimal == "," and "decimal commas",
            how.header is False and "no header",
            {True: "day before month", False: "month before day", None: ""}[how.day_first],
        ]
        return f"{shape}: {', '.join(detail for detail in details if detail)}"

    def to_frame(self) -> pd.DataFrame:
        """Every column, dense: numbers as numbers, missing as missing, a LIBSVM label first."""
        if self.matrix is None:
            return self.frame.copy(deep=False)
        if self.n_rows * len(self.columns) > MAX_CELLS:
            raise DataError(
                f"{self.describe()}. That is too large to write out with its zeros; "
                "take a few rows instead."
            )
        return self.frame.join(pd.DataFrame(self.matrix.toarray(), columns=self.columns[1:]))

    def take(
        self, rows: Sequence[int] | NDArray[np.integer], max_columns: int = 200
    ) -> pd.DataFrame:
        """Some rows, indexed by position. Of wide sparse data, the features they use most."""
        rows = np.asarray(rows, dtype=np.intp)
        taken = self.frame.iloc[rows]
        if self.matrix is None:
            return taken
        part = self.matrix[rows]
        width = part.shape[1]
        shown = np.arange(width) if width <= max_columns else fullest(part, max_columns)
        names = [self.columns[1 + index] for index in shown]
        features = pd.DataFrame(part[:, shown].toarray(), taken.index, names)
        return pd.concat([taken, features], axis=1)


def fullest(matrix: "csr_matrix[np.float64]", count: int) -> NDArray[np.intp]:
    """Up to `count` columns with the most entries, in their own order."""
    entries = np.bincount(matrix.indices)
    used = np.flatnonzero(entries)
    return np.sort(used[np.argsort(-entries[used], kind="stable")[:count]])


def kind_of(values: "pd.Series[Any]") -> Kind:
    kinds: dict[str, Kind] = {"i": "number", "f": "number", "M": "date"}
    return kinds.get(values.dtype.kind, "text")


def unique_names(names: Sequence[str]) -> list[str]:
    """Name the nameless by position, and number the repeats."""
    unique: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for position, name in enumerate(names, start=1):
        base = candidate = name or f"column {position}"
        while candidate in unique:
            repeats[base] += 1
            candidate = f"{base} ({repeats[base] + 1})"
        unique[candidate] = None
    return list(unique)


def _with_standard_dtype(values: "pd.Series[Any]") -> "pd.Series[Any]":
    if values.dtype.kind == "M":
        return pd.Series(values.dt.tz_localize(None))
    if values.dtype.kind in "iuf":
        return values if values.dtype == np.int64 else values.astype(float)
    return values.astype("str")

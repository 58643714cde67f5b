"""The cells that the user says are missing values, such as -999 or "not measured"."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from svm_playground.tables.limits import counted, listed
from svm_playground.tables.read.cells import Cells, among, trim
from svm_playground.tables.read.columns import Converted
from svm_playground.tables.read.numbers import to_floats


@dataclass
class MissingCells:
    """Words are emptied before a column gets its kind, and numbers after, however written."""

    words: tuple[str, ...]
    count: int = 0

    @cached_property
    def numbers(self) -> list[float]:
        parsed = (to_floats(pa.array([word])) for word in self.words)
        return [float(each[0]) for each in parsed if each is not None]

    def blank_words(self, cells: Cells) -> Cells:
        return pc.if_else(among(trim(cells), self.words), "", cells) if self.words else cells

    def blank_numbers(self, column: Converted, written: Cells | None) -> Converted:
        """Also records their spellings, for the exported script. A typed column has no cells."""
        if not self.words:
            return column
        values = column.values
        bare = trim(pa.array(values).cast(pa.string()) if written is None else written)
        is_missing = np.asarray(among(bare, self.words).fill_null(False))
        if column.conversion.kind == "number":
            is_missing = is_missing | np.isin(values, self.numbers)
            values = np.where(is_missing, np.nan, values) if is_missing.any() else values
        self.count += int(is_missing.sum())
        found = bare.filter(is_missing).unique().to_pylist()
        if written is None:  # the script may see floats
            found += map(str, self.numbers)
        missing = (*column.conversion.missing, *found)
        return Converted(values, replace(column.conversion, missing=missing), column.note)

    @property
    def notes(self) -> list[str]:
        cells = f"{counted(self.count, 'cell')} holding {listed(self.words)}"
        return [f"Counted as missing, as asked: {cells}."] if self.words else []

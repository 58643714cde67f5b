"""A file's cells as text, before anything is known about headers or kinds."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svm_playground.tables.table import Reading

Cells: TypeAlias = Any  # a pyarrow array of strings; pyarrow ships no types
Item = TypeVar("Item")
Result = TypeVar("Result")

HEAD_ROWS = 300


@dataclass(frozen=True, eq=False)
class CellGrid:
    """Every row of a sheet or text file, with titles, empty rows and footnotes."""

    columns: list[Cells]
    head: list[list[str]]  # the first rows, trimmed, each as long as it was written
    reading: Reading
    arguments: Mapping[str, Any]  # with which pandas reads the same cells
    ragged: Mapping[int, list[str]] = field(default_factory=dict)  # rows of an unusual length
    usual_width: int = 0

    @property
    def n_rows(self) -> int:
        return len(self.columns[0])

    def row(self, index: int) -> list[str]:
        if index < len(self.head) - 1:  # the last may have been cut short
            return self.head[index]
        cells = self.ragged.get(index) or [column[index].as_py() for column in self.columns]
        return [cell.strip() for cell in cells]


def trim(cells: Cells) -> Cells:
    return pc.utf8_trim_whitespace(cells)


def first_bytes(cells: Cells) -> NDArray[np.uint8]:
    """Each cell's first byte, or 0 if it is empty. Far quicker to test than the cells are."""
    whole = cells.combine_chunks()
    _, offsets, text = whole.buffers()
    starts = np.frombuffer(offsets, np.int32, len(whole) + 1, 4 * whole.offset)
    codes = np.frombuffer(text or b"\0", np.uint8)
    return np.asarray(codes.take(starts[:-1], mode="clip") * (starts[1:] > starts[:-1]))


def matches(cells: Cells, pattern: str) -> NDArray[np.bool_]:
    """Which cells match a pattern from start to end."""
    if isinstance(cells, pa.ChunkedArray):  # the pattern would be compiled for every chunk
        cells = cells.combine_chunks()
    return np.asarray(pc.match_substring_regex(cells, f"^(?:{pattern})$").fill_null(False))


def among(cells: Cells, words: tuple[str, ...]) -> Cells:
    if len(words) == 1:  # far quicker than hashing every cell
        return pc.equal(cells, words[0])
    return pc.is_in(cells, pa.array(words, pa.string()))


def in_threads(work: Callable[[Item], Result], items: Sequence[Item], size: int) -> list[Result]:
    """`work` on each item: on every core, if the items hold enough bytes to repay the threads."""
    if size < 2**17 * max(len(items), 8):
        return list(map(work, items))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, items))


def sample_positions(size: int, count: int) -> NDArray[np.intp]:
    """Up to `count` positions from all over a sequence, in order and the same every time."""
    if size <= count:
        return np.arange(size)
    # Random steps, because even ones could fall in with a period of the data.
    return np.unique(np.random.default_rng(0).integers(size, size=count))

"""Empty the cells that the user says are missing values, such as -999 or "not measured"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow.compute as pc

from datasets.grid import Cells, matches, trim
from datasets.limits import counted, listed


@dataclass(frozen=True, eq=False)
class Emptied:
    cells: Cells
    spellings: tuple[str, ...] = ()  # of the cells that were emptied
    count: int = 0


def emptied(cells: Cells, words: Sequence[str]) -> Emptied:
    """A whole number also stands for itself with a decimal mark and zeros."""
    if not words:
        return Emptied(cells)
    zeros = {word: "(?:[.,]0*)?" * bool(re.fullmatch(r"-?[0-9]+", word)) for word in words}
    bare = trim(cells)
    is_gap = matches(bare, "|".join(re.escape(word) + tail for word, tail in zeros.items()))
    spellings = tuple(sorted(bare.filter(is_gap).unique().to_pylist()))
    return Emptied(pc.if_else(is_gap, "", cells), spellings, int(is_gap.sum()))


def note_on(columns: Sequence[Emptied], words: Sequence[str]) -> str:
    count = sum(column.count for column in columns)
    return f"Counted as missing, as asked: {counted(count, 'cell')} holding {listed(words)}."

"""Give each column of cells its kind: numbers, dates or text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from datasets import dates, numbers
from datasets.grid import Cells, among, matches, trim
from datasets.labels import respell
from datasets.limits import quoted
from datasets.numbers import BLANKS, MISSING_NUMBERS, NOT_AVAILABLE, dirty_cell
from datasets.table import Conversion

MOST_LABELS = 1_000  # a column with more distinct values is not searched for odd spellings
MISSING = tuple(sorted(MISSING_NUMBERS))


@dataclass(frozen=True)
class Style:
    """How a table writes its values."""

    decimals: tuple[str, ...]  # the marks to try, the likeliest first
    day_first: bool | None


@dataclass(frozen=True, eq=False)
class Converted:
    values: Any  # a numpy or pandas array
    conversion: Conversion
    note: str = ""


def as_values(cells: Cells, sample: Cells, style: Style, *, codes: bool) -> Converted | None:
    """A column as numbers or dates, if all of it is. `codes` leaves 00123 and the like alone."""
    edits: numbers.Edits = ((",", "."),) if style.decimals[0] == "," else ()
    present, missing = _without(sample, MISSING)
    present = present.drop_null()
    glimpse = numbers.to_floats(numbers.edit(present, edits))
    if glimpse is None:
        is_date = dates.formats_of(present[0].as_py())
        if not is_date and numbers.find_edits(present, style.decimals) is None:
            return None
    elif codes and _is_whole(glimpse) and _are_codes(present):
        return None
    elif not edits or not pc.any(pc.match_substring(cells, ".")).as_py():
        # The usual case, kept fast: the sample is plain numbers, so the rest probably is too.
        floats = None
        if not missing and numbers.to_floats(numbers.edit(cells[:100], edits)) is not None:
            floats = numbers.to_floats(numbers.edit(cells, edits))
        if floats is None:
            bare, missing = _without(trim(cells), MISSING)
            floats = numbers.to_floats(numbers.edit(bare, edits))
        if floats is not None:
            return Converted(_narrowed(floats), Conversion("number", missing, edits))
    return _as_written(*_without(trim(cells), MISSING), style)


def _as_written(cells: Cells, missing: tuple[str, ...], style: Style) -> Converted | None:
    """Numbers with signs and marks, or dates. Each distinct cell is parsed once."""
    values = cells.unique().drop_null()
    if not len(values):
        return None
    positions = pc.index_in(cells, values)
    if (edits := numbers.find_edits(values, style.decimals)) is not None:
        floats = numbers.to_floats(numbers.edit(values, edits))
        column = _narrowed(np.asarray(pa.array(floats).take(positions)))
        return Converted(column, Conversion("number", missing, edits))

    forms = dates.formats_of(values[0].as_py())
    parsed = {form: dates.to_dates(values.to_pandas(), form) for form in forms}
    fitting = {form: days for form, days in parsed.items() if days is not None}
    if len({dates.is_day_first(form) for form in fitting}) > 1:
        if style.day_first is None:
            note = (
                f"holds dates such as {quoted(values[0].as_py())} that could put the day or the "
                "month first, so it was kept as text. Choose the order to use them as dates."
            )
            return replace(as_text(cells.fill_null(""), (*missing, "")), note=note)
        fitting = {f: d for f, d in fitting.items() if dates.is_day_first(f) == style.day_first}
    for form, days in fitting.items():
        column = np.asarray(pa.array(days).take(positions))
        return Converted(column, Conversion("date", missing, date_format=form))
    return None


def _without(cells: Cells, words: tuple[str, ...]) -> tuple[Cells, tuple[str, ...]]:
    """The cells with these words made null, and those of the words that occurred."""
    absent = among(cells, words)
    if not pc.any(absent).as_py():
        return cells, ()
    found = tuple(sorted(cells.filter(absent).unique().to_pylist()))
    return pc.if_else(absent, pa.scalar(None, pa.string()), cells), found


def _is_whole(floats: NDArray[np.float64]) -> bool:
    return bool((floats == np.trunc(floats)).all())


def _are_codes(cells: Cells) -> bool:
    return bool(matches(cells, numbers.CODE).any() and matches(cells, "[0-9]+").all())


def _narrowed(floats: NDArray[np.float64]) -> NDArray[Any]:
    """Whole numbers as integers, so that they are shown without a point."""
    is_whole = _is_whole(floats[:20]) and _is_whole(floats) and np.abs(floats).max() < 2**53
    return floats.astype(np.int64) if is_whole else floats


def missing_words(sample: Cells, in_numbers: set[str]) -> tuple[str, ...]:
    """What is missing in a text column. NA is a label unless the table's numbers use it too.

    Even then it is a label if it is a common one among other short ones, such as EU and NA.
    """
    words = [word for word in NOT_AVAILABLE if word in in_numbers]
    if not words:
        return BLANKS
    counts = Counter(sample.to_pylist())
    others = [label for label in counts if label not in (*words, *BLANKS)]
    are_labels = 0 < len(others) <= 20 and max(map(len, others)) <= 20
    return BLANKS + tuple(w for w in words if not (are_labels and counts[w] >= len(sample) / 5))


def as_text(cells: Cells, missing: tuple[str, ...], known: Sequence[str] = ()) -> Converted:
    """A column as trimmed text, with one spelling for each label: a `known` one if possible."""
    cells, missing = _without(trim(cells), missing)
    values: Any = pd.array(cells, dtype="str")
    spellings, note = {}, ""
    if len(cells[: 2 * MOST_LABELS].unique()) <= MOST_LABELS:
        counts = pc.value_counts(cells.drop_null())
        commonest = np.argsort(-np.asarray(counts.field("counts")), kind="stable")[:MOST_LABELS]
        spellings = respell(counts.field("values").take(commonest).to_pylist(), known)
    if spellings:
        values = pd.Series(values).replace(spellings).array
        changes = [f"{quoted(old)} as {quoted(new)}" for old, new in spellings.items()]
        if not set(spellings.values()) <= {"True", "False"}:
            note = f"has several spellings of a label. Read {', '.join(changes[:3])}."
    if odd := dirty_cell(cells):
        note = f"would be numbers but for cells such as {quoted(odd)}, so it was kept as text."
    return Converted(values, Conversion("text", missing, spellings=tuple(spellings.items())), note)

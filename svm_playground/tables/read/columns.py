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

from svm_playground.tables.labels import usual_spellings
from svm_playground.tables.limits import quoted
from svm_playground.tables.read import dates, numbers
from svm_playground.tables.read.cells import Cells, among, matches, trim
from svm_playground.tables.read.numbers import BLANKS, MISSING_NUMBERS, NOT_AVAILABLE, stray_cell
from svm_playground.tables.schema import MAX_LABELS
from svm_playground.tables.table import Conversion

MISSING = tuple(sorted(MISSING_NUMBERS))


@dataclass(frozen=True)
class ValueStyle:
    """How a table writes its values."""

    decimals: tuple[str, ...]  # the marks to try, the likeliest first
    day_first: bool | None


@dataclass(frozen=True, eq=False)
class Converted:
    values: Any  # a numpy or pandas array
    conversion: Conversion
    note: str = ""


def as_values(cells: Cells, sample: Cells, style: ValueStyle, *, codes: bool) -> Converted | None:
    """A column as numbers or dates, if all of it is. `codes` leaves 00123 and the like alone."""
    decimal = style.decimals[0]
    missing: tuple[str, ...] = ()
    if not (is_plain := numbers.to_floats(sample, decimal) is not None):
        bare, missing = _with_nulls(trim(sample), MISSING)
        if not bare.equals(_with_nulls(sample, missing)[0]):  # padded, so the rest needs trimming
            cells = trim(cells)
        sample = bare.drop_null()
        is_plain = numbers.to_floats(sample, decimal) is not None
    if codes and is_plain and _are_codes(sample):
        return None
    edits = (
        numbers.DECIMAL_EDITS[decimal] if is_plain else numbers.find_edits(sample, style.decimals)
    )
    if edits is None:
        return _as_formatted(cells, style) if dates.formats_of(sample[0].as_py()) else None

    # The usual case, kept fast: bare numbers like the sample's, perhaps with gaps that it missed.
    if is_plain or matches(sample, numbers.pattern(decimal)).all():
        for words in missing, MISSING:
            bare, missing = _with_nulls(trim(cells) if words is MISSING else cells, words)
            if is_plain:
                floats = numbers.to_floats(bare, decimal)
            else:
                floats = numbers.grouped_to_floats(bare, decimal, edits)
            if floats is not None:
                return Converted(integers_if_whole(floats), Conversion("number", missing, edits))
    return _as_formatted(cells, style)


def _as_formatted(cells: Cells, style: ValueStyle) -> Converted | None:
    """Numbers with signs and marks, or dates. Each distinct cell is parsed once."""
    coded = cells.dictionary_encode().combine_chunks()
    written, missing = _with_nulls(trim(coded.dictionary), MISSING)
    values = written.drop_null()
    if not len(values):
        return None
    is_value = np.asarray(written.is_valid())
    positions = pa.array(is_value.cumsum() - 1, mask=~is_value).take(coded.indices)
    if (edits := numbers.find_edits(values, style.decimals)) is not None:
        if (floats := numbers.to_floats(numbers.edit(values, edits))) is None:
            return None
        column = integers_if_whole(np.asarray(pa.array(floats).take(positions)))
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
            return replace(as_text(cells, missing), note=note)
        fitting = {f: d for f, d in fitting.items() if dates.is_day_first(f) == style.day_first}
    for form, days in fitting.items():
        column = np.asarray(pa.array(days).take(positions))
        return Converted(column, Conversion("date", missing, date_format=form))
    return None


def _with_nulls(cells: Cells, words: tuple[str, ...]) -> tuple[Cells, tuple[str, ...]]:
    """The cells with these words made null, and those of the words that occurred."""
    if not words or not pc.any(absent := among(cells, words)).as_py():
        return cells, ()
    found = words if len(words) == 1 else tuple(sorted(cells.filter(absent).unique().to_pylist()))
    return pc.if_else(absent, pa.scalar(None, pa.string()), cells), found


def _are_codes(cells: Cells) -> bool:
    if not len(cells) or not cells[0].as_py().isdigit():
        return False
    return bool(pc.all(pc.ascii_is_decimal(cells)).as_py() and matches(cells, numbers.CODE).any())


def integers_if_whole(floats: NDArray[np.float64]) -> NDArray[Any]:
    """Whole numbers as integers, so that they are shown without a point."""
    is_whole = len(floats) and floats[0].is_integer() and (floats == np.trunc(floats)).all()
    return floats.astype(np.int64) if is_whole and np.abs(floats).max() < 2**53 else floats


def missing_words(sample: Cells, in_numbers: set[str]) -> tuple[str, ...]:
    """What is missing in a text column. NA is a label unless the table's numbers use it too.

    Even then it is a label if it is about as common as other short ones, as with EU and NA.
    """
    words = [word for word in NOT_AVAILABLE if word in in_numbers]
    if not words:
        return BLANKS
    counts = Counter(trim(sample).to_pylist())
    others = {label: n for label, n in counts.items() if label not in (*words, *BLANKS)}
    if 0 < len(others) <= 20 and max(map(len, others)) <= 20:
        common = max(min(others.values()) / 2, len(sample) / 20)
        words = [word for word in words if counts[word] < common]
    return (*BLANKS, *words)


def as_text(cells: Cells, missing: tuple[str, ...], known: Sequence[str] = ()) -> Converted:
    """A column as trimmed text, with one spelling for each label: a `known` one if possible."""
    spellings: dict[str, str] = {}
    note = ""
    if len(cells[: 2 * MAX_LABELS].unique()) <= MAX_LABELS:
        # Labels repeat, so look at each once and leave the cells alone if all are in order.
        counts = pc.value_counts(cells)
        commonest = np.argsort(-np.asarray(counts.field("counts")), kind="stable")
        written = counts.field("values").take(commonest)
        cells = cells if trim(written).equals(written) else trim(cells)
        labels, missing = _with_nulls(trim(written), missing)
        spellings = usual_spellings(labels.drop_null()[:MAX_LABELS].to_pylist(), known)
    else:
        cells = trim(cells)
    cells, missing = _with_nulls(cells, missing)
    values: Any = pd.array(cells, dtype="str")
    if spellings:
        values = pd.Series(values).replace(spellings).array
        changes = [f"{quoted(old)} as {quoted(new)}" for old, new in spellings.items()]
        if not set(spellings.values()) <= {"True", "False"}:
            note = f"has several spellings of a label. Read {', '.join(changes[:3])}."
    if odd := stray_cell(cells):
        note = f"would be numbers but for cells such as {quoted(odd)}, so it was kept as text."
    return Converted(values, Conversion("text", missing, spellings=tuple(spellings.items())), note)

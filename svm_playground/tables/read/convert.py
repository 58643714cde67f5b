"""Give all of a table's columns their kinds, in one style and as the training table has them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from svm_playground.tables.labels import usual_spellings
from svm_playground.tables.limits import quoted
from svm_playground.tables.read import dates
from svm_playground.tables.read.cells import Cells, in_threads, sample_positions
from svm_playground.tables.read.columns import (
    Converted,
    ValueStyle,
    as_text,
    as_values,
    missing_words,
)
from svm_playground.tables.read.missing import MissingCells
from svm_playground.tables.read.numbers import (
    BLANKS,
    DECIMAL_EDITS,
    HUNDREDTHS,
    NO_VALUE_LABELS,
    PERCENT_SIGN,
    find_decimal,
)
from svm_playground.tables.schema import KnownColumn, Schema
from svm_playground.tables.table import Conversion, Reading, ReadOptions

SAMPLE_CELLS = 10_000


@dataclass(frozen=True, eq=False)
class Values:
    frame: pd.DataFrame
    conversions: dict[str, Conversion]
    reading: Reading
    notes: tuple[str, ...]


def name_like(names: list[str], like: Schema | None) -> list[str]:
    """Names as the training table spells them, whatever their case, spaces and underscores."""

    def plain(name: str) -> str:
        return re.sub(r"[\s_]+", "", name.casefold())

    known, given = like.columns if like else {}, set(names)
    spelled = {plain(name): name for name in known if name not in given}
    return [name if name in known else spelled.pop(plain(name), name) for name in names]


def convert(
    columns: Mapping[str, Cells | Converted],
    n_rows: int,
    reading: Reading,
    options: ReadOptions,
    like: Schema | None,
    declared_labels: Mapping[str, Sequence[str]] | None = None,
) -> Values:
    """Some columns may be typed already. Those in `declared_labels` are text whatever they hold."""
    words = (*options.missing, *(like.reading.missing if like else ()))
    missing = MissingCells(tuple(dict.fromkeys(filter(None, map(str.strip, words)))))
    written = {name: cells for name, cells in columns.items() if not isinstance(cells, Converted)}
    blanked = {name: missing.blank_words(cells) for name, cells in written.items()}
    count = min(1_000, max(10, SAMPLE_CELLS // max(len(written), 1)))
    sampled = pa.array(sample_positions(n_rows, count))
    samples = {name: _sample(cells, sampled) for name, cells in blanked.items()}
    style = _style(samples, reading, options, like)

    converted = {**columns, **_convert(blanked, samples, style, like, declared_labels or {})}
    for name, column in converted.items():
        column = missing.blank_numbers(column, written.get(name))
        if like and name in like.columns:
            column = _in_training_units(column, like.columns[name], like.reading)
        converted[name] = column

    conversions = {name: column.conversion for name, column in converted.items()}
    orders = {dates.is_day_first(conversion.date_format) for conversion in conversions.values()}
    reading = replace(
        reading,
        decimal=style.decimals[0],
        day_first=next((order for order in (True, False) if order in orders), None),
        missing=missing.words,
    )
    frame = pd.DataFrame({name: column.values for name, column in converted.items()}, copy=False)
    notes = [f"Column {quoted(name)} {c.note}" for name, c in converted.items() if c.note]
    return Values(frame, conversions, reading, (*notes, *missing.notes))


def _sample(cells: Cells, rows: Cells) -> Cells:
    return pa.concat_arrays(pc.call_function("take", [cells, rows]).chunks)


def _style(
    samples: dict[str, Cells], reading: Reading, options: ReadOptions, like: Schema | None
) -> ValueStyle:
    trained = like.reading if like else ReadOptions()
    day_first = trained.day_first if options.day_first is None else options.day_first
    if reading.decimal or not samples:  # the format has settled it
        return ValueStyle((".", ","), day_first)
    if options.decimal:
        return ValueStyle((options.decimal,), day_first)
    decimal = find_decimal(samples, reading.delimiter or ";", trained.decimal)
    return ValueStyle((".", ",") if decimal == "." else (",", "."), day_first)


def _convert(
    columns: dict[str, Cells],
    samples: dict[str, Cells],
    style: ValueStyle,
    like: Schema | None,
    declared_labels: Mapping[str, Sequence[str]],
) -> dict[str, Converted]:
    """Numbers and dates first, because they show how the table writes a missing value."""
    trained = like.columns if like else {}
    texts = {name: known for name, known in trained.items() if known.conversion.kind == "text"}
    size = sum(8 * len(cells) for cells in columns.values())  # roughly

    def values(name: str) -> Converted | None:
        if name in texts or (name in declared_labels and name not in trained):
            return None
        own = style
        if like and name in trained and like.reading.decimal == style.decimals[0]:
            own = _column_style(style, trained[name].conversion)
        return as_values(columns[name], samples[name], own, codes=name not in trained)

    found = dict(zip(columns, in_threads(values, list(columns), size), strict=True))
    conversions = [column.conversion for column in found.values() if column]
    in_numbers = {word for c in conversions if c.kind == "number" for word in c.missing}

    def text(name: str) -> Converted:
        if name in texts:
            return as_text(columns[name], _missing_like(texts[name]), texts[name].labels)
        labels, missing = declared_labels.get(name, ()), missing_words(samples[name], in_numbers)
        column = as_text(columns[name], tuple(w for w in missing if w not in labels), labels)
        if "NA" in in_numbers and "NA" not in (*missing, *labels) and not column.note:
            return replace(
                column, note="has NA as a label. If it is no value, count it as missing."
            )
        return column

    converted = in_threads(lambda name: found[name] or text(name), list(columns), size)
    return dict(zip(columns, converted, strict=True))


def _column_style(style: ValueStyle, trained: Conversion) -> ValueStyle:
    """A column may have had another decimal mark than its table, which a few rows need not show."""
    has_comma = DECIMAL_EDITS[","][0] in trained.edits
    mark = "," if has_comma else "."
    return replace(style, decimals=tuple(sorted(style.decimals, key=lambda each: each != mark)))


def _missing_like(known: KnownColumn) -> tuple[str, ...]:
    """A word such as NULL is missing unless training had it as a label, whatever else is here."""
    labels = {*known.labels, *usual_spellings(NO_VALUE_LABELS, known.labels)}
    words = (*BLANKS, *NO_VALUE_LABELS, *known.conversion.missing)
    return tuple(word for word in dict.fromkeys(words) if word not in labels)


def _in_training_units(column: Converted, known: KnownColumn, trained: Reading) -> Converted:
    """45% is 0.45. Where only one file has the sign, the other may mean it by 45 or by 0.45."""
    edits, trained_edits = column.conversion.edits, known.conversion.edits
    if column.conversion.kind != "number" or (PERCENT_SIGN in edits) == (
        PERCENT_SIGN in trained_edits
    ):
        return column
    if PERCENT_SIGN in edits:
        if known.largest <= (10 if trained.format == "workbook" else 1):
            return column
        values, edits = column.values * 100, tuple(edit for edit in edits if edit != HUNDREDTHS)
        note = "has percent signs and training's has none, so 45% was read as 45."
    else:
        if not (np.abs(column.values) > max(1, 2 * known.largest)).any():
            return column
        values, edits = column.values / 100, (*edits, HUNDREDTHS)
        note = "lacks training's percent signs, so 45 was read as 45%."
    return Converted(values, replace(column.conversion, edits=edits), note)

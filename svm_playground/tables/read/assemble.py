"""Turn a grid of cells into a table of named, typed columns."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from svm_playground.tables.limits import check_shape, quoted
from svm_playground.tables.read import dates
from svm_playground.tables.read.cells import CellGrid, Cells, in_threads, sample_positions, trim
from svm_playground.tables.read.columns import (
    MAX_LABELS,
    Converted,
    ValueStyle,
    as_text,
    as_values,
    missing_words,
)
from svm_playground.tables.read.header import Header
from svm_playground.tables.read.missing import MissingCells
from svm_playground.tables.read.numbers import find_decimal
from svm_playground.tables.read.rows import find_body
from svm_playground.tables.table import ReadOptions, ReadSteps, Table, kind_of, unique_names

SAMPLE_CELLS = 10_000


def assemble(
    name: str,
    grid: CellGrid,
    header: Header,
    options: ReadOptions,
    like: Table | None,
    declared_text: Collection[str] = (),
) -> Table:
    """The table under `header`. Columns named in `declared_text` are text whatever they hold."""
    body = find_body(grid, header)
    first, n_rows = int(body.rows[0]), len(body.rows)
    rows = range(first, int(body.rows[-1]) + 1)
    written = dict(enumerate(header.names or ()))
    kept = {
        position: column[first : rows.stop] if len(rows) == n_rows else column.take(body.rows)
        for position, column in enumerate(grid.columns)
    }
    # Matched by position, an empty column of a test file has to hold its place.
    if not (like and header.names is None and len(kept) <= like.frame.shape[1]):
        kept = {j: cells for j, cells in kept.items() if written.get(j) or _has_content(cells)}
    check_shape(n_rows, len(kept))
    names, naming_notes = _name_columns([written.get(j, "") for j in kept], header, like)
    words = (*options.missing, *(like.reading.missing if like else ()))
    missing = MissingCells(tuple(dict.fromkeys(filter(None, map(str.strip, words)))))
    as_written = dict(zip(names, kept.values(), strict=True))
    columns = {name: missing.blank_words(cells) for name, cells in as_written.items()}

    sampled = pa.array(sample_positions(n_rows, min(1_000, max(10, SAMPLE_CELLS // len(columns)))))
    samples = {name: _sample(cells, sampled) for name, cells in columns.items()}
    style = _style(samples, grid, options, like)
    converted = _convert(columns, samples, style, like, declared_text)
    converted = {
        name: missing.blank_numbers(column, as_written[name]) for name, column in converted.items()
    }

    conversions = {name: column.conversion for name, column in converted.items()}
    orders = {dates.is_day_first(conversion.date_format) for conversion in conversions.values()}
    reading = replace(
        grid.reading,
        decimal=style.decimals[0],
        header=header.names is not None,
        skip_rows=header.skip_rows,
        day_first=next((order for order in (True, False) if order in orders), None),
        missing=missing.words,
    )
    notes = [f"Column {quoted(name)} {c.note}" for name, c in converted.items() if c.note]
    positions = dict(zip(names, kept, strict=True))
    arguments = {**grid.arguments, "skiprows": first}
    if body.has_footer or body.non_data[-1:] >= [rows.stop]:
        arguments["nrows"] = len(rows)
    left_out = tuple(index - first for index in body.non_data if index in rows)
    return Table(
        name,
        pd.DataFrame({name: column.values for name, column in converted.items()}, copy=False),
        reading,
        (*body.notes, *naming_notes, *notes, *missing.notes),
        ReadSteps(arguments, left_out, positions, conversions),
    )


def _has_content(cells: Cells) -> bool:
    return any(pc.any(pc.not_equal(trim(part), "")).as_py() for part in (cells[:9], cells))


def _sample(cells: Cells, rows: Cells) -> Cells:
    return pa.concat_arrays(pc.call_function("take", [cells, rows]).chunks)


def _name_columns(
    written: list[str], header: Header, like: Table | None
) -> tuple[list[str], list[str]]:
    """The columns' names, spelled as in the training table if there is one, and any notes."""
    if like is None:
        return unique_names(written), []
    if header.names is not None:
        spelled = {name.casefold(): name for name in like.frame.columns if name not in written}
        return unique_names([spelled.get(name.casefold(), name) for name in written]), []
    if len(written) == like.frame.shape[1]:
        note = "The file has no header, so its columns were matched to training's by position."
        return list(like.frame.columns), [note]
    # A column is absent, so "column 2" here need not be training's "column 2".
    return [f"value {position + 1}" for position in range(len(written))], []


def _style(
    samples: dict[str, Cells], grid: CellGrid, options: ReadOptions, like: Table | None
) -> ValueStyle:
    trained = like.reading if like else ReadOptions()
    day_first = trained.day_first if options.day_first is None else options.day_first
    if grid.reading.decimal:  # the format has settled it
        return ValueStyle((".", ","), day_first)
    if options.decimal:
        return ValueStyle((options.decimal,), day_first)
    decimal = find_decimal(samples, grid.reading.delimiter or ";", trained.decimal)
    return ValueStyle((".", ",") if decimal == "." else (",", "."), day_first)


def _convert(
    columns: dict[str, Cells],
    samples: dict[str, Cells],
    style: ValueStyle,
    like: Table | None,
    declared_text: Collection[str],
) -> dict[str, Converted]:
    """Numbers and dates first, because they show how the table writes a missing value."""
    trained = {str(name): values for name, values in like.frame.items()} if like else {}
    texts = {name for name, values in trained.items() if kind_of(values) == "text"}
    size = sum(8 * len(cells) for cells in columns.values())  # roughly

    def values(name: str) -> Converted | None:
        if name in texts or name in declared_text:
            return None
        return as_values(columns[name], samples[name], style, codes=name not in trained)

    found = dict(zip(columns, in_threads(values, list(columns), size), strict=True))
    known = like.steps.conversions if like and like.steps else {}
    conversions = [*known.values(), *(column.conversion for column in found.values() if column)]
    in_numbers = {word for c in conversions if c.kind == "number" for word in c.missing}

    def text(name: str) -> Converted:
        labels = trained[name].dropna().unique()[:MAX_LABELS].tolist() if name in texts else []
        missing = missing_words(samples[name], in_numbers)
        missing += known[name].missing if name in texts and name in known else ()
        column = as_text(columns[name], tuple(w for w in missing if w not in labels), labels)
        if "NA" in in_numbers and "NA" not in missing and not column.note:
            return replace(
                column, note="has NA as a label. If it is no value, count it as missing."
            )
        return column

    converted = in_threads(lambda name: found[name] or text(name), list(columns), size)
    return dict(zip(columns, converted, strict=True))

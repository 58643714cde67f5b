"""Turn a grid of cells into a table of named, typed columns."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from svm_playground.tables.limits import check_shape
from svm_playground.tables.read.cells import CellGrid, Cells, trim
from svm_playground.tables.read.convert import convert, name_like
from svm_playground.tables.read.header import Header
from svm_playground.tables.read.rows import find_body
from svm_playground.tables.schema import Schema
from svm_playground.tables.table import ReadOptions, ReadSteps, Table, Written, unique_names


def assemble(
    name: str, grid: CellGrid, header: Header, options: ReadOptions, like: Schema | None
) -> Table:
    """The table under `header`."""
    body = find_body(grid, header, keep_rows=options.keep_rows)
    first, n_rows = int(body.rows[0]), len(body.rows)
    rows = range(first, int(body.rows[-1]) + 1)
    named = dict(enumerate(header.names or ()))
    kept = {
        position: column[first : rows.stop] if len(rows) == n_rows else column.take(body.rows)
        for position, column in enumerate(grid.columns)
    }
    # Matched by position, an empty column of a test file has to hold its place.
    if not (like and header.names is None and len(kept) <= len(like.columns)):
        kept = {j: cells for j, cells in kept.items() if named.get(j) or _has_content(cells)}
    check_shape(n_rows, len(kept))
    headings = unique_names([named.get(j, "") for j in kept])
    names, naming_notes = _name_columns(headings, header, like)
    positions = dict(zip(names, kept, strict=True))

    reading = replace(
        grid.reading,
        header=header.names is not None,
        skip_rows=header.skip_rows,
        keep_rows=options.keep_rows,
    )
    labels = {name: header.labels[j] for name, j in positions.items() if j in header.labels}
    columns = {name: kept[j] for name, j in positions.items()}
    found = convert(columns, n_rows, reading, options, like, labels)

    arguments = {**grid.arguments, "skiprows": first}
    if body.has_footer or body.non_data[-1:] >= [rows.stop]:
        arguments["nrows"] = len(rows)
    left_out = tuple(index - first for index in body.non_data if index in rows)
    has_empty_rows = grid.n_rows - first > n_rows + len(left_out)
    overhangs = grid.usual_width > len(header.names or ()) > 0
    steps = ReadSteps(arguments, left_out, positions, found.conversions, has_empty_rows, overhangs)
    written = pa.table([grid.columns[j][header.first_row :] for j in kept], headings)
    return Table(
        name,
        found.frame,
        found.reading,
        (*(group.note for group in body.skipped), *body.notes, *naming_notes, *found.notes),
        steps,
        declared={name: header.roles[j] for name, j in positions.items() if j in header.roles},
        skipped=body.skipped,
        written=Written(written, body.rows - header.first_row),
    )


def _has_content(cells: Cells) -> bool:
    return any(pc.any(pc.not_equal(trim(part), "")).as_py() for part in (cells[:9], cells))


def _name_columns(
    headings: list[str], header: Header, like: Schema | None
) -> tuple[list[str], list[str]]:
    """The columns' names, spelled as in the training table if there is one, and any notes."""
    if like is None or header.names is not None:
        return name_like(headings, like), [header.note] if header.note else []
    if len(headings) == len(like.columns):
        note = "The file has no header, so its columns were matched to training's by position."
        return list(like.columns), [note]
    # A column is absent, so "column 2" here need not be training's "column 2".
    return [f"value {position + 1}" for position in range(len(headings))], []

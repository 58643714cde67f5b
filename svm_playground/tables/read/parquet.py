"""Read Parquet, whose columns come with their types."""

from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from svm_playground.tables.limits import (
    DataError,
    check_shape,
    check_unpacked,
    listed,
)
from svm_playground.tables.read.frames import read_frame
from svm_playground.tables.schema import Schema
from svm_playground.tables.table import Reading, ReadOptions, Table


def read_parquet(name: str, data: bytes, options: ReadOptions, like: Schema | None) -> Table:
    try:
        frame, nested = _parquet_frame(data)
    except DataError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError(
            f"The file cannot be opened as Parquet ({error}). Save it again."
        ) from error
    table = read_frame(name, frame, Reading("parquet"), options, like, {"columns": list(frame)})
    notes = [f"Left out, because they hold lists or bytes: {listed(nested)}."] if nested else []
    return replace(table, notes=(*notes, *table.notes))


def _parquet_frame(data: bytes) -> tuple[pd.DataFrame, list[str]]:
    """The flat columns, and the names of the others."""
    from pyarrow import parquet  # slow to import

    about = parquet.ParquetFile(pa.BufferReader(data))
    fields, metadata = about.schema_arrow, about.metadata
    check_shape(metadata.num_rows, len(fields))
    check_unpacked(sum(metadata.row_group(k).total_byte_size for k in range(about.num_row_groups)))
    nested = [f.name for f in fields if pa.types.is_nested(f.type) or "binary" in str(f.type)]
    flat = [name for name in fields.names if name not in nested]
    # A text that repeats is stored once, so it is measured before it is written out.
    file = parquet.ParquetFile(pa.BufferReader(data), read_dictionary=flat)
    size, batches = 0, []
    for batch in file.iter_batches(max(100, 2**20 // max(len(flat), 1)), columns=flat):
        check_unpacked(size := size + sum(map(_written_out_size, batch.columns)))
        batches.append(batch)
    if not batches or not flat:
        raise DataError("The file has no rows of data. Check that it was saved whole.")
    table = pa.Table.from_batches(batches)
    return table.to_pandas(ignore_metadata=True, date_as_object=False), nested


def _written_out_size(column: Any) -> int:
    if not pa.types.is_dictionary(column.type):
        return int(column.nbytes)
    lengths = pc.binary_length(column.dictionary).take(column.indices)
    return int(pc.sum(lengths).as_py() or 0) + len(column)

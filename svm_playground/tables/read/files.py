"""`read_table`: from a file's bytes to a table, whatever its format."""

import csv
import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import pyarrow as pa

from svm_playground.tables.limits import MAX_BYTES, DataError, Remedy
from svm_playground.tables.read.archives import unpack
from svm_playground.tables.read.arff import is_arff, read_arff
from svm_playground.tables.read.assemble import assemble
from svm_playground.tables.read.delimited import Dialect, find_delimiter, split_text
from svm_playground.tables.read.encodings import (
    ACCEPTED,
    Text,
    decode,
    detect,
    excerpt_of,
    is_unicode,
)
from svm_playground.tables.read.header import find_header
from svm_playground.tables.read.libsvm import is_libsvm, read_libsvm
from svm_playground.tables.read.matlab import read_matlab
from svm_playground.tables.read.orange import orange_header
from svm_playground.tables.read.parquet import read_parquet
from svm_playground.tables.read.repairs import find_repairs, repaired
from svm_playground.tables.read.workbook import OLD_OFFICE, ZIP, read_sheet, sheet_names
from svm_playground.tables.schema import Schema
from svm_playground.tables.table import Format, Reading, ReadOptions, Table

Source = str | os.PathLike[str] | bytes | IO[bytes]

MARKS: dict[bytes, Format] = {
    ZIP: "workbook",
    OLD_OFFICE: "workbook",
    b"PAR1": "parquet",
    b"MATLAB 5.0 MAT-file": "matlab",
    b"MATLAB 7.3 MAT-file": "matlab",
}


def read_table(
    source: Source,
    like: Table | Schema | None = None,
    *,
    name: str | None = None,
    options: ReadOptions | None = None,
) -> Table:
    """Read a table in any format, compressed or not, from a path, bytes or a binary file.

    `like` is the training table: its column kinds, index base and width are kept. Whatever
    `options` leaves open is detected. Every failure is a `DataError`.
    """
    options = options or ReadOptions()
    if options.decimal not in (None, ".", ",") or (options.skip_rows or 0) < 0:
        raise DataError(
            "The decimal mark must be . or , and the rows to skip cannot be negative.",
            Remedy.DECIMAL,
        )
    if isinstance(options.missing, str):
        raise DataError(f"`missing` takes several cells: write ({options.missing!r},).")
    data = _load(source)
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "table")
    name = name or Path(str(path)).name

    content, packing = unpack(data)
    if packing and content.startswith(b"\x1f\x8b"):
        raise DataError("The file is compressed twice. Unpack it once, and choose what is inside.")
    table = _read(name, content, options, Schema.of(like) if isinstance(like, Table) else like)
    return replace(table, steps=table.steps and replace(table.steps, packing=packing))


@dataclass(frozen=True)
class Choices:
    """What a person needs in order to choose a file's sheet or encoding."""

    sheets: tuple[str, ...] = ()
    excerpt: bytes = b""


def choices_for(data: bytes) -> Choices:
    """For a file that `read_table` has refused."""
    with suppress(DataError):
        content, _ = unpack(data)
        if content.startswith((ZIP, OLD_OFFICE)):
            return Choices(sheet_names(content))
        if not is_unicode(detect(content)):
            return Choices(excerpt=excerpt_of(content))
    return Choices()


def _read(name: str, data: bytes, options: ReadOptions, like: Schema | None) -> Table:
    trained = like.reading if like else Reading()
    match options.format or next((MARKS[mark] for mark in MARKS if data.startswith(mark)), None):
        case "workbook":
            grid = read_sheet(data, options.sheet, trained.sheet)
            return assemble(name, grid, find_header(grid.head, options, like), options, like)
        case "parquet":
            return read_parquet(name, data, options, like)
        case "matlab":
            return read_matlab(name, data, options, like)
    text = decode(data, options.encoding, trained.encoding)
    match options.format or _format_of(text.utf8, like):
        case "libsvm":
            table = read_libsvm(name, text.utf8, text.encoding, like)
        case "arff":
            table = read_arff(name, text.utf8, text.encoding, options, like)
        case _:
            table = _read_delimited(name, text, options, like)
    return replace(table, excerpt=text.excerpt)


def _read_delimited(name: str, text: Text, options: ReadOptions, like: Schema | None) -> Table:
    repairs = find_repairs(text.utf8, options.delimiter)
    cells = repaired(text.utf8, repairs)
    try:
        delimiter = options.delimiter or find_delimiter(cells, like.columns if like else ())
        grid = split_text(cells, Dialect(delimiter), Reading("delimited", text.encoding))
    except (csv.Error, pa.ArrowInvalid) as error:
        raise DataError(
            f"The text cannot be split into cells ({error}). Look for a quotation mark that is "
            "never closed, or for an extremely long line."
        ) from error
    header = None if options.header is False else orange_header(grid.head, options.skip_rows or 0)
    table = assemble(name, grid, header or find_header(grid.head, options, like), options, like)
    return replace(table, steps=table.steps and replace(table.steps, repairs=repairs))


def _load(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                return _load(file)
        except OSError as error:
            raise DataError(f"Cannot open {source}: {error.strerror}. Check the path.") from error
    size = len(source) if isinstance(source, bytes) else source.seek(0, os.SEEK_END)
    if size > MAX_BYTES:
        raise DataError(
            f"The file is {size / 2**20:,.1f} MB and the limit is {MAX_BYTES // 2**20} MB. "
            "Use a sample of its rows, or fewer columns."
        )
    if isinstance(source, bytes):
        return source
    source.seek(0)
    return source.read()


def _format_of(text: bytes, like: Schema | None) -> Format:
    if re.match(rb"\s*<(\?xml|!doctype|html|table|meta|head|body)", text[:1000], re.I):
        raise DataError(f"The file is a web page or XML, not a table. {ACCEPTED}")
    if re.match(rb"""\s*(\[\s*[\[{]|\{\s*["'\\])""", text[:1000]):
        raise DataError(f"The file is JSON or rich text, not a table. {ACCEPTED}")
    if text.startswith(b"%PDF"):
        raise DataError(f"The file is a PDF document, not a table. {ACCEPTED}")
    return "arff" if is_arff(text) else "libsvm" if is_libsvm(text, like) else "delimited"

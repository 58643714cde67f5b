"""`read_table`: from a file's bytes to a table, whatever its format."""

import codecs
import csv
import os
import re
from pathlib import Path
from typing import IO

import chardet
import pyarrow as pa

from svm_playground.tables.limits import MAX_BYTES, DataError, Remedy, quoted
from svm_playground.tables.read.arff import is_arff, read_arff
from svm_playground.tables.read.assemble import assemble
from svm_playground.tables.read.delimited import Dialect, find_delimiter, split_text
from svm_playground.tables.read.header import find_header
from svm_playground.tables.read.libsvm import is_libsvm, read_libsvm
from svm_playground.tables.read.workbook import OLD_OFFICE, ZIP, read_sheet
from svm_playground.tables.table import ENCODINGS, Format, Reading, ReadOptions, Table

Source = str | os.PathLike[str] | bytes | IO[bytes]

ACCEPTED = "Use delimited text such as CSV, a workbook, LIBSVM or ARFF."


def read_table(
    source: Source,
    like: Table | None = None,
    *,
    name: str | None = None,
    options: ReadOptions | None = None,
) -> Table:
    """Read delimited text, a workbook, LIBSVM or ARFF from a path, bytes or a binary file.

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

    if options.format == "workbook" or (not options.format and data.startswith((ZIP, OLD_OFFICE))):
        grid = read_sheet(data, options.sheet)
        return assemble(name, grid, find_header(grid.head, options, like), options, like)

    text, encoding = _decode(data, options.encoding)
    try:
        match options.format or _format_of(text):
            case "libsvm":
                return read_libsvm(name, text, encoding, like)
            case "arff":
                return read_arff(name, text, encoding, options, like)
        dialect = Dialect(
            options.delimiter or find_delimiter(text, like.frame.columns if like else ())
        )
        grid = split_text(text, dialect, Reading("delimited", encoding))
    except (csv.Error, pa.ArrowInvalid) as error:
        raise DataError(
            f"The text cannot be split into cells ({error}). Look for a quotation mark that is "
            "never closed, or for an extremely long line."
        ) from error
    return assemble(name, grid, find_header(grid.head, options, like), options, like)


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


def _decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The file as UTF-8, and the encoding that it had."""
    if encoding is None:
        found = chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=("ascii", *ENCODINGS))
        if (encoding := found["encoding"]) is None:
            raise DataError(_not_text(found["mime_type"] or ""))
    try:
        encoding = codecs.lookup(encoding).name.replace("ascii", "utf-8")
        text = data.decode(encoding).encode()
    except (ValueError, LookupError) as error:
        raise DataError(
            f"The file cannot be read as {quoted(encoding)}. "
            "Choose another encoding, or save it as UTF-8.",
            Remedy.ENCODING,
        ) from error
    text = text.removeprefix(codecs.BOM_UTF8)
    if not text[: 2**16].decode(errors="ignore").strip():
        raise DataError("The file is empty. Choose one with a table in it.")
    return text, encoding


def _not_text(mime_type: str) -> str:
    if re.search("zip|xz|zstd|7z|rar|tar", mime_type):
        return "The file is compressed. Unpack it and choose the table inside."
    what = "a picture" if mime_type.startswith("image") else "binary data"
    return f"The file is {what} ({mime_type}), not a table, whatever its name says. {ACCEPTED}"


def _format_of(text: bytes) -> Format:
    if re.match(rb"\s*<(\?xml|!doctype|html|table|meta|head|body)", text[:1000], re.I):
        raise DataError(f"The file is a web page or XML, not a table. {ACCEPTED}")
    if re.match(rb"""\s*(\[\s*[\[{]|\{\s*["'\\])""", text[:1000]):
        raise DataError(f"The file is JSON or rich text, not a table. {ACCEPTED}")
    return "arff" if is_arff(text) else "libsvm" if is_libsvm(text) else "delimited"

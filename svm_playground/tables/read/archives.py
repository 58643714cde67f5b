"""Take a table out of gzip, bzip2, xz or zip, stopping as soon as it passes the size limit."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from typing import IO

from svm_playground.tables.limits import MAX_BYTES, DataError, check_unpacked, listed
from svm_playground.tables.read.workbook import ZIP, is_workbook
from svm_playground.tables.table import Packing

# Beside the table: folders, hidden files, what macOS adds, and descriptions.
NO_TABLE = re.compile(
    r"__MACOSX/.*|.*/|(.*/)?(\.[^/]*|(readme|licen[cs]e|index$)[^/]*)"
    r"|.*\.(names|info|md|pdf|docx?|html?|png|jpe?g|py|ipynb|json)",
    re.I,
)
DAMAGE = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    RuntimeError,
    ValueError,
)


def unpack(data: bytes) -> tuple[bytes, Packing | None]:
    """The content and how it was packed. What is not packed comes back as it is."""
    file = io.BytesIO(data)
    try:
        if data.startswith(b"\x1f\x8b"):
            return _within_limit(gzip.open(file)), Packing("gzip")
        if re.match(rb"BZh[1-9]1AY&SY", data):
            return _within_limit(bz2.open(file)), Packing("bz2")
        if data.startswith(b"\xfd7zXZ\0"):
            return _within_limit(lzma.open(file)), Packing("lzma")
        if data.startswith(ZIP) and not is_workbook(data):
            with zipfile.ZipFile(file) as archive:
                member = _only_table(archive.namelist())
                return _within_limit(archive.open(member)), Packing("zipfile", member)
    except DataError:
        raise
    except DAMAGE as error:
        raise DataError(
            "The compressed file is damaged, cut short or locked with a password. "
            "Download it again, or unpack it and choose the table inside."
        ) from error
    return data, None


def _within_limit(stream: IO[bytes] | io.BufferedIOBase) -> bytes:
    parts, size = [], 0
    with stream:
        while part := stream.read(min(2**22, MAX_BYTES + 1 - size)):
            parts.append(part)
            check_unpacked(size := size + len(part))
    return b"".join(parts)


def _only_table(members: list[str]) -> str:
    if "[Content_Types].xml" in members:
        raise DataError("The file is a document, not a table. Copy the table in it and paste that.")
    tables = [name for name in members if not NO_TABLE.fullmatch(name)]
    if len(tables) != 1:
        what = f"several files, {listed(tables)}" if tables else "no table"
        raise DataError(f"The zip archive holds {what}. Unpack it and choose one table.")
    return tables[0]

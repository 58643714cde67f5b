"""From bytes to text, and a sample by which a person can check the encoding."""

import codecs
import re
from dataclasses import dataclass
from itertools import islice

import chardet

from svm_playground.tables.limits import DataError, Remedy, quoted
from svm_playground.tables.read.spacing import pieces

WESTERN = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
DETECTED = (*WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "cp949", "gb18030", "cp950")
ENCODINGS = (*DETECTED, "cp1255", "cp1256", "cp1257", "cp874", "iso8859-2", "koi8-r", "mac-roman")
# These say nothing of the language. Nor does one accent, as in "città".
UNTELLING = bytes(range(128)) + "£€°µ²³\xa0–—‘’“”…".encode("cp1252")
HEAD_BYTES = 2**16
ACCEPTED = "Use delimited text such as CSV, a workbook, Parquet, MATLAB, LIBSVM or ARFF."


@dataclass(frozen=True)
class Text:
    utf8: bytes
    encoding: str
    excerpt: bytes  # a few words that are not ASCII, as in the file; empty for Unicode


def decode(data: bytes, encoding: str | None, usual: str | None = None) -> Text:
    """`usual` is the training file's encoding, which a file that is not Unicode will share."""
    if encoding is None:
        encoding = detect(data)
        if usual and not is_unicode(usual) and not is_unicode(encoding):
            encoding = usual
    try:
        encoding = codecs.lookup(encoding).name.replace("ascii", "utf-8")
        text = data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
    except (ValueError, LookupError) as error:
        raise DataError(
            f"The file cannot be read as {quoted(encoding)}. "
            "Choose another encoding, or save it as UTF-8.",
            Remedy.ENCODING,
        ) from error
    if not text[:HEAD_BYTES].decode(errors="ignore").strip():
        raise DataError("The file is empty. Choose one with a table in it.")
    return Text(text, encoding, b"" if is_unicode(encoding) else excerpt_of(data))


def is_unicode(encoding: str) -> bool:
    return encoding.startswith(("utf", "ascii"))


def excerpt_of(data: bytes) -> bytes:
    words = (word for cell in _non_ascii_cells(data) for word in cell.split())
    return b" ".join(list(dict.fromkeys(word[:24] for word in words if not word.isascii()))[:3])


def readings_of(excerpt: bytes) -> dict[str, str]:
    """How an excerpt reads in each encoding in which it can be read at all."""
    readings = {}
    for encoding in ENCODINGS:
        text = excerpt.decode(encoding, "replace")
        if not is_unicode(encoding) and not re.search("[\ufffd\x80-\x9f]\\S", text):
            readings[encoding] = text
    return readings


def detect(data: bytes) -> str:
    # The detector reads only the first 16 KB, where digits would drown the few telling cells.
    cells = [] if b"\0" in data[:HEAD_BYTES] else _non_ascii_cells(data)
    is_telling = any(len(cell.translate(None, UNTELLING)) > 1 for cell in cells)
    found = chardet.detect(
        b" ".join([*cells, b""]) or data[:HEAD_BYTES],
        include_encodings=("ascii", *(DETECTED if is_telling else WESTERN)),
        compat_names=False,
    )
    if found["encoding"] is None:
        raise DataError(_not_text(found["mime_type"] or ""))
    return found["encoding"]


def _non_ascii_cells(data: bytes) -> list[bytes]:
    """The first distinct ones, however far down they lie."""
    some = islice((piece for piece in pieces(data, 2**14) if not piece.isascii()), 2)
    cells = dict.fromkeys(re.split(rb"[\r\n,;\t]", b"".join(some)))
    return [cell for cell in cells if not cell.isascii()]


def _not_text(mime_type: str) -> str:
    if re.search("zip|xz|zstd|7z|rar|tar", mime_type):
        return "The file is compressed in a way that cannot be opened. Unpack the table inside."
    what = "a picture" if mime_type.startswith("image") else "binary data"
    return f"The file is {what} ({mime_type}), not a table, whatever its name says. {ACCEPTED}"

"""Read Weka's ARFF: declared attributes, then comma-separated rows."""

import re
from dataclasses import replace

from svm_playground.tables.limits import DataError, counted
from svm_playground.tables.read.assemble import assemble
from svm_playground.tables.read.delimited import Dialect, split_text
from svm_playground.tables.read.header import Header
from svm_playground.tables.table import Reading, ReadOptions, Table

ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute\s+(?:'((?:[^'\\]|\\.)*)'|"([^"]*)"|([^\s{]+))\s*(\S+)""", re.I | re.M
)


def is_arff(text: bytes) -> bool:
    return re.match(rb"(?:\s|%[^\r\n]*+)*+@relation", text[: 2**20], re.I) is not None


def read_arff(
    name: str, text: bytes, encoding: str, options: ReadOptions, like: Table | None
) -> Table:
    """The table, with nominal and string attributes as text."""
    start = re.search(rb"[\r\n][ \t]*@data\b[^\r\n]*(?:\s|%[^\r\n]*+)*+", text, re.I)
    preamble = text[: start.end()].decode() if start else ""
    attributes = [
        (single.replace("\\'", "'") or double or bare, kind.lower())
        for single, double, bare, kind in ATTRIBUTE.findall(preamble.replace("\r", "\n"))
    ]
    data = text[start.end() :] if start else b""
    if not attributes or not data:
        raise DataError("The ARFF file lacks @attribute lines or rows under @data. Save it again.")
    if data.startswith(b"{") or any(kind == "relational" for _, kind in attributes):
        raise DataError(
            "Sparse and relational ARFF cannot be read. Save the data as ordinary ARFF, "
            "CSV or LIBSVM."
        )
    quote = re.search(rb"""(?m)(?:^|,) *(['"])""", data[: 2**20])
    delimiter = "," if b"," in data[: 2**16] or len(attributes) == 1 else " "
    dialect = Dialect(delimiter, quote[1].decode() if quote else "'", "\\")
    grid = split_text(data, dialect, Reading("arff", encoding, decimal="."))
    if grid.usual_width < len(attributes) or any(grid.head[0][len(attributes) :]):
        raise DataError(
            f"The ARFF file declares {counted(len(attributes), 'attribute')} but its rows have "
            f"{counted(grid.usual_width, 'value')}. Make the two agree."
        )
    skipped = len(re.findall(r"\r\n?|\n", preamble))
    grid = replace(grid, arguments={**grid.arguments, "after": skipped})
    texts = [name for name, kind in attributes if kind.startswith(("{", "string"))]
    header = Header([name for name, _ in attributes], 0, 0)
    return assemble(name, grid, header, options, like, texts)

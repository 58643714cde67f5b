"""Read Weka's ARFF: declared attributes, then rows, dense or sparse."""

import re
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa

from svm_playground.tables.limits import (
    MAX_DENSE_COLUMNS,
    MAX_ROWS,
    DataError,
    check_extent,
    check_shape,
    counted,
    quoted,
)
from svm_playground.tables.read.arff_rows import arff_matrix, arff_rows, arff_words
from svm_playground.tables.read.convert import convert, name_like
from svm_playground.tables.schema import Schema
from svm_playground.tables.table import (
    Reading,
    ReadOptions,
    ReadSteps,
    Table,
    Written,
    unique_names,
)

ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute\s+('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s{]+)\s*(\{[^}]*\}.*|\w+)""",
    re.I | re.M,
)
Rows = list[dict[int, str]]


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str
    labels: tuple[str, ...] | None  # None unless it is nominal or a string

    @property
    def omitted(self) -> str:
        """What a sparse row means by leaving it out."""
        if self.labels is None:
            return "" if self.kind == "date" else "0"
        return self.labels[0] if self.labels else ""

    @property
    def is_number(self) -> bool:
        return self.kind in ("numeric", "real", "integer") or self.labels == ("0", "1")


def is_arff(text: bytes) -> bool:
    return re.match(rb"(?:\s|%[^\r\n]*+)*+@relation", text[: 2**20], re.I) is not None


def read_arff(
    name: str, data: bytes, encoding: str, options: ReadOptions, like: Schema | None
) -> Table:
    """The table, with nominal and string attributes as text. Wide sparse rows stay sparse."""
    text = data.decode()
    start = re.search(r"(?i)[\r\n][ \t]*@data\b", text)
    attributes = _attributes(text[: start.start()]) if start else []
    is_sparse = start and re.match(
        r"(?:\s|%[^\r\n]*+)*+\{", text[start.end() : start.end() + 2**16]
    )
    rows = _rows(text, len(attributes), may_be_short=bool(is_sparse)) if attributes else []
    if not rows:
        raise DataError("The ARFF file lacks @attribute lines or rows under @data. Save it again.")
    reading = Reading("arff", encoding, decimal=".", header=True)
    is_wide = like.sparse_width if like else is_sparse and len(attributes) > MAX_DENSE_COLUMNS + 1
    if is_wide and sum(not attribute.is_number for attribute in attributes) <= 1:
        return _sparse_table(name, rows, attributes, reading, like)

    check_shape(len(rows), len(attributes))
    check_extent(len(rows), len(attributes))
    headings = unique_names([attribute.name for attribute in attributes])
    names, omitted = name_like(headings, like), [attribute.omitted for attribute in attributes]
    cells = [
        pa.chunked_array([[row.get(j, zero) for row in rows]], pa.string())
        for j, zero in enumerate(omitted)
    ]
    labels = {n: a.labels for n, a in zip(names, attributes, strict=True) if a.labels is not None}
    found = convert(dict(zip(names, cells, strict=True)), len(rows), reading, options, like, labels)
    positions = {column: position for position, column in enumerate(names)}
    arguments = {"omitted": dict(enumerate(omitted)) if is_sparse else {}}
    steps = ReadSteps(arguments, (), positions, found.conversions)
    written = Written(pa.table(cells, headings), np.arange(len(rows)))
    return Table(name, found.frame, found.reading, found.notes, steps, written=written)


def _attributes(preamble: str) -> list[Attribute]:
    attributes = []
    for name, kind in ATTRIBUTE.findall(preamble.replace("\r", "\n")):
        if kind.lower() == "relational":
            raise DataError("Relational ARFF cannot be read. Save it with one row an instance.")
        labels = tuple(arff_words(kind)[1:-1]) if kind.startswith("{") else None
        name = arff_words(name)[0] if name[0] in "'\"" else name
        attributes.append(Attribute(name, kind.lower(), () if kind.lower() == "string" else labels))
    return attributes


def _rows(text: str, width: int, *, may_be_short: bool) -> Rows:
    rows: Rows = []
    try:
        for row in islice(arff_rows(text), MAX_ROWS + 1):
            rows.append(row)
    except ValueError as error:
        raise DataError(
            f"Data row {len(rows) + 1:,} is not sparse ARFF. It needs the form {{0 1.5, 3 yes}}."
        ) from error
    check_shape(len(rows), width, sparse=True)
    for number, row in enumerate(rows, start=1):
        if len(row) == width and not may_be_short:
            continue
        has_extra = any(value for j, value in row.items() if not 0 <= j < width)
        if has_extra or (len(row) < width and not may_be_short):
            raise DataError(
                f"The ARFF file declares {counted(width, 'attribute')} but data row {number:,} has "
                f"{counted(max(row) + 1, 'value')}. Make the two agree, and put quotes around "
                "values that hold spaces or commas."
            )
    return rows


def _sparse_table(
    name: str, rows: Rows, attributes: list[Attribute], reading: Reading, like: Schema | None
) -> Table:
    """The label is the attribute that is no number, or is called class, or comes last."""

    def claim(j: int) -> tuple[bool, bool, int]:
        return not attributes[j].is_number, "class" in attributes[j].name.lower().split("_"), j

    position, width = max(range(len(attributes)), key=claim), len(attributes) - 1
    label = attributes[position]
    if like and like.sparse_width != width:
        raise DataError(
            f"{quoted(name)} declares other attributes than the training file. Give both the same."
        )
    try:
        matrix = arff_matrix(rows, position, width)
    except ValueError as error:
        raise DataError(
            f"Wide sparse ARFF must hold numbers, with none missing ({error}). Correct that value."
        ) from error
    if not np.isfinite(matrix.data).all():
        raise DataError("The ARFF file holds NaN or an infinite value. Correct those entries.")
    names = unique_names([label.name, *(each.name for each in attributes if each is not label)])
    cells = {names[0]: pa.chunked_array([[row.get(position, label.omitted) for row in rows]])}
    declared = {} if label.labels is None else {names[0]: label.labels}
    found = convert(cells, len(rows), reading, ReadOptions(), like, declared)
    arguments = {"omitted": {position: label.omitted}, "label": position}
    steps = ReadSteps(arguments, (), {names[0]: position}, found.conversions)
    table = Table(name, found.frame, found.reading, found.notes, steps, matrix)
    return replace(table, feature_names=tuple(names[1:]))

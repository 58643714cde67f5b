"""Read LIBSVM's sparse format: a label, then index:value pairs."""

import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.datasets import load_svmlight_file

from svm_playground.tables.limits import (
    MAX_ROWS,
    MAX_SPARSE_COLUMNS,
    DataError,
    check_shape,
    counted,
    quoted,
)
from svm_playground.tables.read.repairs import repaired
from svm_playground.tables.schema import Schema
from svm_playground.tables.table import Reading, ReadSteps, Table, Written

LABEL = "label"
NUMBER = rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
OLD_LINE_ENDS, NO_LABEL = ("\r", "\n"), (r"(?m)^(?=[ \t]*\d+:)", "nan ")
LINE = re.compile(rb"\s*(?:%b|nan)(?:\s+qid:\d+)?(?:\s+\d+:%b)*\s*" % (NUMBER, NUMBER))


def is_libsvm(text: bytes, like: Schema | None) -> bool:
    """Whether most of the first lines are a label and pairs. A bare label proves nothing."""
    lines = [line.partition(b"#")[0].split()[:9] for line in text[: 2**16].splitlines()[:50]]
    if (like and like.sparse_width) or any(len(words) > 2 for words in lines):  # else, clock times
        lines = [[b"0", *words] if words and b":" in words[0] else words for words in lines]
    lines = [words for words in lines if len(words) > 1]
    fitting = sum(
        re.fullmatch(rb"%b(,\d+)*( (\d+|qid):[^:,; ]+)+" % NUMBER, b" ".join(words)) is not None
        for words in lines
    )
    return 2 * fitting > len(lines) and re.match(NUMBER, lines[0][0]) is not None


def read_libsvm(name: str, text: bytes, encoding: str, like: Schema | None) -> Table:
    """The label and a CSR matrix, with the index base and width of `like` if it is given."""
    needs = {
        OLD_LINE_ENDS: b"\n" not in text,
        NO_LABEL: re.search(NO_LABEL[0].encode(), text[: 2**16]),
    }
    repairs = tuple(repair for repair, is_needed in needs.items() if is_needed)
    original, text = text, repaired(text, repairs)
    if text.count(b"\n") > MAX_ROWS:  # refuse before the slow part
        check_shape(sum(1 for _ in re.finditer(rb"(?m)^[ \t]*[^\s#]", text)), 1)
    try:
        matrix, labels = load_svmlight_file(io.BytesIO(text), zero_based=True)
    except OverflowError as error:
        raise DataError(
            f"A feature's index is past the limit of {MAX_SPARSE_COLUMNS:,}. Renumber the features."
        ) from error
    except ValueError as error:
        raise DataError(_format_error(text)) from error
    if not np.isfinite(matrix.data).all():
        raise DataError(_format_error(text))
    if not len(labels):
        raise DataError("The file has no rows of data. Check that it was saved whole.")

    n_indices = matrix.shape[1]
    first = 0 if (matrix.indices == 0).any() else 1
    width = max(n_indices - first, 1)
    check_shape(len(labels), width, sparse=True)
    notes = []
    if like and like.sparse_width:
        first, width = like.first_index, like.sparse_width
        outside = (matrix.indices < first) | (matrix.indices >= first + width)
        if len(extra := np.unique(matrix.indices[outside])):
            notes.append(
                f"Ignored {counted(len(extra), 'extra feature')} that the training file lacks "
                f"(first: index {extra[0]}; training has {first} to {first + width - 1})."
            )
    matrix.resize(len(labels), max(n_indices, first + width))
    arguments = {"n_features": matrix.shape[1]}
    return Table(
        name,
        pd.DataFrame({LABEL: labels}),
        Reading("libsvm", encoding),
        tuple(notes),
        ReadSteps(arguments, repairs=repairs),
        matrix[:, first : first + width],
        first,
        written=_written_labels(original) if like else None,
    )


def _written_labels(text: bytes) -> Written:
    """Each line's label as it is written. An empty line has none, and holds no row."""
    lines = [line.partition(b"#")[0].split(None, 1) for line in text.rstrip().splitlines()]
    labels = [words[0].decode() if words and b":" not in words[0] else "" for words in lines]
    positions = np.flatnonzero([bool(words) for words in lines])
    return Written(pa.table({LABEL: labels}), positions)


def _format_error(text: bytes) -> str:
    """Name the first line that breaks the format."""
    for number, line in enumerate(text.splitlines(), start=1):
        line = line.partition(b"#")[0]
        indices = [float(index) for index in re.findall(rb"\s(\d+):", line)]
        if line.strip() and not (LINE.fullmatch(line) and indices == sorted(set(indices))):
            return (
                f"Line {number:,} is not in LIBSVM format: {quoted(line.decode())}. A line needs "
                "one numeric label, then index:value pairs with rising indices and finite values."
            )
    return "The LIBSVM file holds a value that is too large to be a number. Correct or remove it."

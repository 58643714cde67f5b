"""Read LIBSVM's sparse format: a label, then index:value pairs."""

import io
import re

import numpy as np
import pandas as pd
from sklearn.datasets import load_svmlight_file

from svm_playground.tables.limits import (
    MAX_ROWS,
    MAX_SPARSE_COLUMNS,
    DataError,
    check_shape,
    counted,
    quoted,
)
from svm_playground.tables.table import Reading, ReadSteps, Table

LABEL = "label"
NUMBER = rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
LINE = re.compile(rb"\s*%b(?:\s+qid:\d+)?(?:\s+\d+:%b)*\s*" % (NUMBER, NUMBER))


def is_libsvm(text: bytes) -> bool:
    """Whether most of the first lines are a label and pairs. A bare label proves nothing."""
    lines = [line.partition(b"#")[0].split()[:9] for line in text[: 2**16].splitlines()[:50]]
    lines = [words for words in lines if len(words) > 1]
    fitting = sum(
        re.fullmatch(rb"%b(,\d+)*( (\d+|qid):[^:,; ]+)+" % NUMBER, b" ".join(words)) is not None
        for words in lines
    )
    return 2 * fitting > len(lines) and re.match(NUMBER, lines[0][0]) is not None


def read_libsvm(name: str, text: bytes, encoding: str, like: Table | None) -> Table:
    """The label and a CSR matrix, with the index base and width of `like` if it is given."""
    is_plain = encoding == "utf-8"
    if b"\n" not in text:
        text, is_plain = text.replace(b"\r", b"\n"), False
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
    if like is not None and like.matrix is not None:
        first, width = like.first_index, like.matrix.shape[1]
        outside = (matrix.indices < first) | (matrix.indices >= first + width)
        if len(extra := np.unique(matrix.indices[outside])):
            notes.append(
                f"Ignored {counted(len(extra), 'extra feature')} that the training file lacks "
                f"(first: index {extra[0]}; training has {first} to {first + width - 1})."
            )
    matrix.resize(len(labels), max(n_indices, first + width))
    arguments = {"n_features": matrix.shape[1]} | ({} if is_plain else {"encoding": encoding})
    return Table(
        name,
        pd.DataFrame({LABEL: labels}),
        Reading("libsvm", encoding),
        tuple(notes),
        ReadSteps(arguments),
        matrix[:, first : first + width],
        first,
    )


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

"""Read a matrix X and a vector y from a MATLAB file."""

import io
import struct
import subprocess
import sys
import zlib
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from svm_playground.tables.limits import (
    MAX_BYTES,
    DataError,
    check_shape,
    check_unpacked,
    listed,
)
from svm_playground.tables.read.frames import read_frame
from svm_playground.tables.schema import Schema
from svm_playground.tables.table import Reading, ReadOptions, ReadSteps, Table

HEADER_BYTES, COMPRESSED = 128, 15
MAX_SECONDS = 60
# One wrong byte can crash scipy's reader, and with it the server. So another process reads the
# file, and writes its real matrices afresh.
REWRITE = """
import io, sys
from scipy.io import loadmat, savemat
variables, file = loadmat(io.BytesIO(sys.stdin.buffer.read())), io.BytesIO()
kept = {k: v for k, v in variables.items() if getattr(v, "ndim", 0) == 2 and v.dtype.kind in "biuf"}
for value in kept.values():
    if hasattr(value, "check_format"):
        value.check_format()
savemat(file, {name: value for name, value in kept.items() if min(value.shape)})
sys.stdout.buffer.write(file.getvalue())
"""


def read_matlab(name: str, data: bytes, options: ReadOptions, like: Schema | None) -> Table:
    """A matrix X of features and perhaps a vector y, as the columns x1, x2, … and y."""
    variables = _matlab_variables(data)
    x_name, y_name = _features_and_target(variables)
    X, arguments = variables[x_name], {"X": x_name, "y": y_name}
    y = {"y": np.ravel(variables[y_name]).astype(float)} if y_name else {}
    unused = [each for each in variables if each not in (x_name, y_name)]
    notes = (f"Not used: the variables {listed(unused)}.",) if unused else ()
    is_sparse = not isinstance(X, np.ndarray)
    check_shape(*X.shape, sparse=is_sparse)
    if is_sparse:
        labels = pd.DataFrame(y or {"y": np.full(X.shape[0], np.nan)})
        matrix = _checked_sparse(X, like)
        return Table(name, labels, Reading("matlab"), notes, ReadSteps(arguments), matrix)
    check_unpacked(8 * X.size)
    features = pd.DataFrame(X.astype(float), columns=[f"x{j + 1}" for j in range(X.shape[1])])
    table = read_frame(name, features.assign(**y), Reading("matlab"), options, like, arguments)
    return replace(table, notes=(*notes, *table.notes), declared=dict.fromkeys(y, "target"))


def _checked_sparse(X: Any, like: Schema | None) -> "sparse.csr_matrix[np.float64]":
    if not np.isfinite(X.data).all():
        raise DataError("The sparse matrix holds NaN or an infinite value. Correct those entries.")
    if like and like.sparse_width not in (0, X.shape[1]):
        raise DataError(
            f"The matrix has {X.shape[1]:,} columns and training's has {like.sparse_width:,}. "
            "Save both with the same columns."
        )
    return sparse.csr_matrix(X, dtype=float)


def _matlab_variables(data: bytes) -> dict[str, Any]:
    """The real matrices in the file, by name."""
    from scipy.io import loadmat  # slow to import

    if data.startswith(b"MATLAB 7.3"):
        raise DataError("MATLAB's -v7.3 format cannot be read. Save it again with the option -v7.")
    try:
        _check_matlab_size(data)
        command = [sys.executable, "-P", "-c", REWRITE]
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=MAX_SECONDS, check=True
        )
    except (zlib.error, subprocess.SubprocessError) as error:
        raise DataError(
            "The file cannot be opened as MATLAB: it is damaged or cut short. Save it again."
        ) from error
    variables = loadmat(io.BytesIO(done.stdout))  # type: ignore[arg-type]
    return {name: value for name, value in variables.items() if not name.startswith("__")}


def _check_matlab_size(data: bytes) -> None:
    """scipy sets no limit, so each compressed variable is first unpacked here, up to ours."""
    start, size = HEADER_BYTES, 0
    order = "<" if data[start - 2 : start] == b"IM" else ">"
    while start + 8 <= len(data):
        kind, length = struct.unpack_from(f"{order}II", data, start)
        content, start = data[start + 8 : start + 8 + length], start + 8 + length
        if kind == COMPRESSED:
            content = zlib.decompressobj().decompress(content, MAX_BYTES + 1 - size)
        check_unpacked(size := size + len(content))


def _features_and_target(variables: dict[str, Any]) -> tuple[str, str | None]:
    """X and y by those names; else the only matrix, and the only vector of its length."""

    def pick(names: list[str], usual: str) -> str | None:
        named = [name for name in names if name.lower() == usual]
        return (named or names)[0] if named or len(names) == 1 else None

    matrices = [name for name, value in variables.items() if min(value.shape) > 1]
    x_name = pick([name for name in variables if name.lower() == "x"] or matrices, "x")
    if x_name is None:
        raise DataError(
            f"The MATLAB file needs a matrix X and a vector y. Its numeric matrices are: "
            f"{listed(list(variables)) or 'none'}. Save them under those names."
        )
    n_rows = variables[x_name].shape[0]
    others = {name: value for name, value in variables.items() if name != x_name}
    vectors = [
        name
        for name, value in others.items()
        if sorted(value.shape) == [1, n_rows] and not sparse.issparse(value)
    ]
    if misfits := [name for name in others if name.lower() == "y" and name not in vectors]:
        raise DataError(
            f"{x_name} has {n_rows:,} rows, but {misfits[0]} has the shape "
            f"{others[misfits[0]].shape}. Save one row of {x_name} for each value of a vector y."
        )
    return x_name, pick(vectors, "y")

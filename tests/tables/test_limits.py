import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from svm_playground.tables import DataError, Table, make_dataset, propose, read_table

MB = 2**20


def test_file_size(tmp_path):
    row = b"1," + b"x" * 1021 + b"\n"
    data = row * (200 * MB // len(row))
    assert read_table(data).n_rows == 204_800
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(200 * MB + 1)
    with pytest.raises(DataError, match="limit is 200 MB"):
        read_table(path)


def test_rows():
    data = b"a,b\n" + b"1,0\n2,1\n3,1\n2,0\n" * 500_000
    table = read_table(data)
    assert len(make_dataset(table, propose(table)).y) == 2_000_000
    for over in data + b"1,0\n", data * 3, b"1 1:1\n" + b"0\n" * 2_000_000:
        with pytest.raises(DataError, match="limit is 2,000,000"):
            read_table(over)


def test_dense_columns():
    def file(width):
        values = np.random.default_rng(0).integers(9, size=(3, width))
        return pd.DataFrame(values).add_prefix("c").to_csv(index=False).encode()

    assert len(propose(read_table(file(5_000))).columns) == 5_000
    with pytest.raises(DataError, match=r"5,001 columns .* 5,000"):
        read_table(file(5_001))


def test_sparse_columns():
    table = read_table(b"1 1000000:1\n0 1:1\n" * 200)
    assert make_dataset(table, propose(table)).X.shape == (400, 1_000_000)
    with pytest.raises(DataError, match="too large to write out"):
        table.to_frame()
    for index in 1_000_001, 10**20:
        with pytest.raises(DataError, match="1,000,000"):
            read_table(f"1 {index}:1\n0 1:1\n".encode())


def test_classes():
    def table(n_classes):
        labels = [f"class {i % n_classes}" for i in range(200)]
        return Table.from_frame(pd.DataFrame({"a": np.sin(range(200)), "label": labels}), "many")

    assert propose(table(50)).columns[1].treatment == "50 classes"
    with pytest.raises(DataError, match=r"51 classes .* 50"):
        propose(table(51))


def test_unpacked_size_of_a_workbook(workbook, monkeypatch):
    data = workbook(S=[["a", "b"], [1, 2]])
    size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    monkeypatch.setattr("svm_playground.tables.read.workbook.MAX_UNPACKED_BYTES", size)
    assert read_table(data).n_rows == 1
    monkeypatch.setattr("svm_playground.tables.read.workbook.MAX_UNPACKED_BYTES", size - 1)
    with pytest.raises(DataError, match="unpacks to"):
        read_table(data)


def test_a_small_file_cannot_span_a_huge_grid(workbook):
    with pytest.raises(DataError, match="stray cells"):
        read_table(b"a" + b",a" * 4_000 + b"\n" + b"1,2\n" * 100_000)
    with pytest.raises(DataError, match="stray cells"):
        read_table(workbook(S=[["a", "b"], *[[]] * 7_000, {16_000: 1}]))

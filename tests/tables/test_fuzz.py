import csv
from contextlib import suppress

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import issparse

from svm_playground.tables import (
    DataError,
    ReadOptions,
    make_dataset,
    make_preparer,
    propose,
    read_table,
)

PIECES = [
    *(",", ",", ";", "\t", " ", "|", "\n", "\n", "\r", '"', "'", "\\", "#", "%", "\xa0", "\ufeff"),
    *("1", "0", "2.5", "1,234", "-", "e9", "1e999", "$", "NA", "?", "a", "b", "é", "Total", "1:"),
    *("2024-01-02", "01/02/2024", "sep=", "@relation r\n@attribute a real\n@data\n", "1 1:1\n"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode)
options = st.builds(
    ReadOptions,
    format=st.sampled_from([None, None, "delimited", "workbook", "libsvm", "arff"]),
    encoding=st.sampled_from([None, None, "utf-8", "utf-16", "cp1252"]),
    delimiter=st.sampled_from([None, ",", " ", "\t"]),
    decimal=st.sampled_from([None, ".", ","]),
    header=st.none() | st.booleans(),
    skip_rows=st.none() | st.integers(0, 3),
)
cells = st.lists(st.sampled_from([p for p in PIECES if "\n" not in p]), max_size=2).map("".join)
grids = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.lists(cells, min_size=width, max_size=width), min_size=1, max_size=8)
)


def check_usable_or_refused(data, options=None):
    with suppress(DataError):
        table = read_table(data, options=options)
        assert table.n_rows > 0
        assert len(set(table.columns)) == len(table.columns) > 0
        assert table.describe()
        read_table(data, like=table, options=options)
        dataset = make_dataset(table, propose(table))
        prepared = make_preparer(dataset, "minmax").fit_transform(dataset.X)
        assert np.isfinite(prepared.data if issparse(prepared) else prepared).all()


@settings(max_examples=5 * settings().max_examples)
@given(texts | st.binary(max_size=200), st.none() | options)
def test_any_bytes_give_a_usable_table_or_a_data_error(data, options):
    check_usable_or_refused(data, options)


@settings(max_examples=3 * settings().max_examples)
@given(grids, st.sampled_from(",;\t "))
def test_any_grid_of_odd_cells_gives_a_usable_table_or_a_data_error(rows, delimiter):
    check_usable_or_refused("\n".join(map(delimiter.join, rows)).encode())


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_workbook_gives_a_usable_table_or_a_data_error(workbook, damage):
    data = bytearray(workbook(S=[["a", "b"], [1.5, "x"], [2.5, "y"]]))
    for position, byte in damage:
        data[position % len(data)] = byte
    check_usable_or_refused(bytes(data))


@given(
    rows=st.lists(
        st.tuples(
            st.floats(-1e12, 1e12),
            st.integers(-999, 10**9),
            st.text("xyz,;|\t\n\"' ", max_size=6).map("<{}>".format),
        ),
        max_size=12,
    ),
    style=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|."]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_whatever_pandas_writes_is_read_back(
    rows, style, quoting, line_end, encoding, check_script
):
    frame = pd.DataFrame([(0.5, 1, "<x>"), (1.5, 2, "<y>"), *rows], columns=["a", "b", "c"])
    text = frame.to_csv(
        index=False, sep=style[0], decimal=style[1], quoting=quoting, lineterminator=line_end
    )
    table = read_table(text.encode(encoding))
    pd.testing.assert_frame_equal(table.to_frame(), frame, check_exact=True)
    plan = propose(table, "a", "regression", {"b": "number", "c": "category"})
    check_script(text.encode(encoding), table, plan)

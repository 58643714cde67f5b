import bz2
import gzip
import io
import lzma
import re
import zipfile
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.sparse import csc_matrix

from svm_playground.tables import DataError, ReadOptions, propose, read_table

SALES = [
    [None, "Sales report"],
    [],
    [None, "Day", "Amounts", None, "Paid"],
    [None, None, "Price", "Code"],
    [None, date(2024, 1, 2), 1.234, "007", True],
    [None, datetime(2024, 3, 4, 5, 6), 20, "012", False],
    [],
    [None, date(2024, 5, 6), "n/a", "007", True],
    [None, date(2024, 7, 8), 0.1 + 0.7, "012", True],
    [None, "Total", 22.034],
    [None, "Prices include tax"],
]


def test_a_report_sheet_with_title_merged_header_total_and_footnote(workbook, check_script):
    data = workbook(Cover=[["Read me"]], Sales=SALES, merged=["B3:B4", "C3:D3", "E3:E4"])
    table = read_table(data)
    assert (table.reading.sheet, table.reading.sheets) == ("Sales", ("Cover", "Sales"))
    days = ["2024-01-02", "2024-03-04 05:06", "2024-05-06", "2024-07-08"]
    expected = {
        "Day": pd.to_datetime(days, format="ISO8601"),
        "Price": [1.234, 20, np.nan, 0.8],
        "Code": ["007", "012", "007", "012"],
        "Paid": ["True", "False", "True", "True"],
    }
    pd.testing.assert_frame_equal(table.to_frame(), pd.DataFrame(expected))
    check_script(data, table, propose(table))


def test_a_sheet_can_be_chosen(workbook):
    data = workbook(First=SALES, Second=[["a", "b"], ["1.200,5", "12.000"]], Empty=[])
    second = read_table(data, options=ReadOptions(sheet="Second"))
    assert second.to_frame().to_numpy().tolist() == [[1200.5, 12000]]
    for sheet, message in ("Third", "“First”, “Second”"), ("Empty", "empty"):
        with pytest.raises(DataError, match=message):
            read_table(data, options=ReadOptions(sheet=sheet))


def archive(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        for name, text in members.items():
            packed.writestr(name, text)
    return file.getvalue()


def test_an_opendocument_sheet(check_script):
    def row(number, word):
        return (
            f"<table:table-row>"
            f'<table:table-cell office:value-type="float" office:value="{number}"/>'
            f'<table:table-cell office:value-type="string"><text:p>{word}</text:p>'
            "</table:table-cell></table:table-row>"
        )

    rows = row(1.5, "a") + row(2.5, "b") + row(4, "a")
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<office:spreadsheet><table:table table:name="S">{rows}</table:table>'
        "</office:spreadsheet>",
    }
    table = read_table(archive(**members))
    assert table.to_frame().to_numpy().tolist() == [[1.5, "a"], [2.5, "b"], [4, "a"]]
    check_script(archive(**members), table, propose(table))


def test_broken_workbooks_are_refused(workbook):
    for broken in workbook(S=SALES)[:900], b"\xd0\xcf\x11\xe0" + bytes(900):
        with pytest.raises(DataError, match="cannot be opened as a workbook"):
            read_table(broken)


ARFF = r"""% Weka's weather, 'tis said
@RELATION weather

@attribute 'air temp' numeric
@ATTRIBUTE outlook{sunny,'light rain, or snow','o\'cast'}
@attribute grade {1,2}
@attribute day date "yyyy-MM-dd"
@attribute play {yes, no}

@data
% first week
21.5,sunny,1,2024-01-02,yes
?, 'light rain, or snow',2,2024-01-03,no
% it's cold
-3,'o\'cast',?,2024-01-04,no

7,sunny,1,?,yes
%
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_arff(line_end, check_script):
    data = ARFF.replace("\n", line_end).encode()
    table = read_table(data)
    expected = {
        "air temp": [21.5, np.nan, -3, 7],
        "outlook": ["sunny", "light rain, or snow", "o'cast", "sunny"],
        "grade": ["1", "2", None, "1"],
        "day": pd.to_datetime(["2024-01-02", "2024-01-03", "2024-01-04", None]),
        "play": ["yes", "no", "no", "yes"],
    }
    pd.testing.assert_frame_equal(table.to_frame(), pd.DataFrame(expected))
    check_script(data, table, propose(table))


@pytest.mark.parametrize(
    ("rows", "message"),
    [("{0 1, x}", "not sparse"), ("{2 1}", "3 values"), ("1,2,3", "2 attributes"), ("", "@data")],
)
def test_arff_refusals(rows, message):
    with pytest.raises(DataError, match=message):
        read_table(f"@relation r\n@attribute a real\n@attribute b real\n@data\n{rows}".encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_libsvm_stays_sparse_and_has_its_label_first(encoding, check_script):
    data = "# two rows\n+1 1:0.5 3:2 # note\n-1\n1.0 2:-1e-1\n".encode(encoding)
    table = read_table(data)
    assert table.is_sparse
    assert table.columns == ("label", "x1", "x2", "x3")
    np.testing.assert_array_equal(
        table.to_frame(), [[1, 0.5, 0, 2], [-1, 0, 0, 0], [1, 0, -0.1, 0]]
    )
    check_script(data, table, propose(table))


@pytest.mark.parametrize(
    ("train", "test", "features", "extra"),
    [
        (b"1 1:1 3:1\n0 2:1", b"1 1:5", [5, 0, 0], None),
        (b"1 1:1 3:1\n0 2:1", b"1 2:5 4:6 9:7", [0, 5, 0], "2 extra features"),
        (b"1 0:1 2:1\n0 1:1", b"1 1:5", [0, 5, 0], None),
        (b"1 1:1 3:1\n0 2:1", b"1 0:4 1:5", [5, 0, 0], "1 extra feature"),
    ],
)
def test_a_libsvm_test_file_lines_up_with_training(train, test, features, extra, check_script):
    trained = read_table(train)
    table = read_table(test, like=trained)
    assert table.columns == trained.columns
    assert table.to_frame().iloc[0, 1:].tolist() == features
    assert (extra in table.notes[0]) if extra else not table.notes
    check_script(test, table, propose(trained))


@pytest.mark.parametrize("line", ["1 2:1 1:1", "1 1:x", "1,2 1:1", "1 1:inf", "1 1:nan"])
def test_a_broken_libsvm_line_is_named(line):
    with pytest.raises(DataError, match=f"Line 3 .*{line}"):
        read_table(f"1 1:1\n0 1:2\n{line}\n".encode())


def test_times_of_day_are_not_mistaken_for_libsvm():
    assert not read_table(b"1 12:30 5\n2 12:45 6\n").is_sparse
    assert not read_table(b"id\ttime\n1\t12:30\n2\t12:45\n").is_sparse


def test_arff_quotes_escapes_comments_and_weights(check_script):
    data = rb"""@relation r
@attribute "a \"b\"" numeric % how much
@attribute note string
@attribute class {Yes,yes,NA}
@data
1,'two\nlines',Yes % on a row
% instead of a row, isn't it
2,"it's\ttabbed, 5%",yes,{2}
NA	'a \\ b'	NA
"""
    table = read_table(data)
    expected = {
        'a "b"': [1, 2, np.nan],
        "note": ["two\nlines", "it's\ttabbed, 5%", "a \\ b"],
        "class": ["Yes", "yes", "NA"],
    }
    pd.testing.assert_frame_equal(table.to_frame(), pd.DataFrame(expected))
    check_script(data, table, propose(table, roles={"note": "category"}))


def test_sparse_arff_leaves_out_zeros_and_first_labels(check_script):
    data = b"""@relation r
@attribute a real
@attribute b real
@attribute class {no,'oh yes'}
@data
{0 1.5, 2 'oh yes'}
{1 ?}
{}
{0 2,1 3} {5}
"""
    table = read_table(data)
    expected = {"a": [1.5, 0, 0, 2], "b": [0, np.nan, 0, 3], "class": ["oh yes", "no", "no", "no"]}
    pd.testing.assert_frame_equal(table.to_frame(), pd.DataFrame(expected))
    check_script(data, table, propose(table))


def test_wide_sparse_arff_stays_sparse(check_script):
    words = "".join(f"@attribute w{j} numeric\n" for j in range(6_000))
    data = (
        f"@relation r\n@attribute topic {{a,b}}\n{words}@data\n{{1 2}}\n{{0 b, 6000 3}}\n".encode()
    )
    table = read_table(data)
    assert (table.columns[:2], table.frame["topic"].tolist()) == (("topic", "w0"), ["a", "b"])
    assert dict(table.matrix.todok()) == {(0, 0): 2, (1, 5_999): 3}
    assert read_table(data, like=table).is_sparse
    check_script(data, table, propose(table))


def test_libsvm_rows_without_labels():
    table = read_table(b"1:0.1 2:3\n\n2:5\n", like=read_table(b"1 1:1 2:1\n0 2:1"))
    np.testing.assert_array_equal(table.to_frame(), [[np.nan, 0.1, 3], [np.nan, 0, 5]])
    assert table.written.positions.tolist() == [0, 2]


CSV = b"a,b,label\n1.5,2,x\n2.5,3,y\n0.5,4,x\n"
PACKED = {
    "gzip": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda data: archive(**{"d/t.csv": data, "__MACOSX/d/._t.csv": "x", "README.txt": "x"}),
}


@pytest.mark.parametrize("pack", PACKED.values(), ids=PACKED)
def test_a_compressed_table_reads_as_the_table_does(pack, workbook, check_script):
    for plain in CSV, ARFF.encode(), b"1 1:1\n0 2:1\n", workbook(S=SALES):
        table = read_table(pack(plain))
        pd.testing.assert_frame_equal(table.to_frame(), read_table(plain).to_frame())
        check_script(pack(plain), table, propose(table))
    with pytest.raises(DataError, match="damaged"):
        read_table(pack(CSV * 9)[:40])


def test_a_zip_of_several_tables_names_them():
    with pytest.raises(DataError, match="“train”, “test”"):
        read_table(archive(train=CSV, test=CSV))


def parquet(frame):
    file = io.BytesIO()
    frame.to_parquet(file)
    return file.getvalue()


def matlab(**variables):
    file = io.BytesIO()
    savemat(file, variables, do_compression=True)
    return file.getvalue()


def crashing_matlab():
    """One changed byte, on which scipy's reader ends its process."""
    file = io.BytesIO()
    savemat(file, {"X": np.eye(3), "y": np.arange(3)})
    return file.getvalue()[:145] + b"\x08" + file.getvalue()[146:]


def test_parquet(check_script):
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, -999], "Int64"),
            "price": [Decimal("1.10"), Decimal("2.25"), None],
            "town": pd.Categorical(["Oslo", "OSLO ", "None"]),
            "when": pd.date_range("2024-01-01 01:00", periods=3, tz="Etc/GMT-1"),
            "day": [date(2024, 1, 2), None, date(2024, 1, 4)],
            "tags": [[1], [], [2]],
            "label": [True, False, True],
        }
    )
    table = read_table(parquet(frame), options=ReadOptions(missing=("-999",)))
    expected = {
        "count": [1, np.nan, np.nan],
        "price": [1.1, 2.25, np.nan],
        "town": ["Oslo", "Oslo", "None"],
        "when": pd.date_range("2024-01-01", periods=3),
        "day": pd.to_datetime(["2024-01-02", None, "2024-01-04"]),
        "label": ["True", "False", "True"],
    }
    pd.testing.assert_frame_equal(table.to_frame(), pd.DataFrame(expected), check_dtype=False)
    assert "“tags”" in table.notes[0]
    check_script(parquet(frame), table, propose(table, roles={"count": "number"}))


@pytest.mark.parametrize("form", [np.asarray, csc_matrix])
@pytest.mark.parametrize("names", [("X", "y"), ("Xtest", "ytest")])
def test_matlab(form, names, check_script):
    X, y = np.array([[0.1, 0], [0, 2], [3, 1]]), np.array([1, 0, 1], np.uint8)
    data = matlab(**dict(zip(names, (form(X), y), strict=True)), note="text")
    table = read_table(data)
    np.testing.assert_array_equal(table.to_frame()[["x1", "x2", "y"]], np.c_[X, y])
    assert propose(table).target == "y"
    check_script(data, table, propose(table))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (matlab(a=np.eye(2), b=np.eye(3)), "“a”, “b”"),
        (matlab(X=np.eye(2), y=np.arange(3)), "2 rows"),
        (matlab(X=np.eye(9))[:150], "cannot be opened"),
        (crashing_matlab(), "damaged"),
        (b"MATLAB 7.3 MAT-file" + bytes(200), "-v7"),
    ],
)
def test_matlab_refusals(data, message):
    with pytest.raises(DataError, match=message):
        read_table(data)


@pytest.mark.parametrize(
    "data",
    [
        *(pack(CSV * 9_000) for pack in PACKED.values()),
        parquet(pd.DataFrame({"a": ["x" * 1_000] * 200})),
        matlab(X=np.eye(2), other=np.zeros((200, 200))),
    ],
    ids=[*PACKED, "parquet", "matlab"],
)
def test_the_size_limit_is_on_the_unpacked_data(data, monkeypatch):
    monkeypatch.setattr("svm_playground.tables.limits.MAX_BYTES", 100_000)
    with pytest.raises(DataError, match="Unpacked, the data is over the limit"):
        read_table(data)


def test_formulas_that_were_never_calculated(workbook):
    data = workbook(S=[["a", "b"], [1, "=A2*2"], [2, "=A3*2"]], Plain=[["a", "b"], [1, 2]])
    with pytest.raises(DataError, match=r"cell B2.* Open it .* save it"):
        read_table(data)
    assert read_table(data, options=ReadOptions(sheet="Plain")).n_rows == 1
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        members = {
            name: re.sub(rb"<v ?/>|<v></v>", b"<v>2</v>", book.read(name))
            for name in book.namelist()
        }
    assert read_table(archive(**members)).frame["b"].tolist() == [2, 2]


def test_a_percentage_is_the_same_in_a_workbook_and_in_text(workbook, check_script):
    def file(*cells):
        return "".join(f"{a},{b}\n" for a, b in zip(("rate", *cells), "yab", strict=True)).encode()

    sheet, signs = workbook(S=[["rate", "y"], [0.45, "a"], [1.2, "b"]]), file("45%", "120%")
    points = file(45, 120)
    for train, test in (sheet, signs), (signs, sheet), (points, signs), (signs, points):
        trained = read_table(train)
        table = read_table(test, like=trained)
        assert table.frame["rate"].tolist() == pytest.approx(trained.frame["rate"].tolist())
        assert bool(table.notes) == (points in (train, test))
        check_script(test, table, propose(trained))


def test_a_test_workbook_opens_at_the_training_sheet(workbook):
    data = workbook(Other=SALES, Rows=[["a", "b"], [1, 2]])
    trained = read_table(data, options=ReadOptions(sheet="Rows"))
    assert read_table(data, like=trained).reading.sheet == "Rows"

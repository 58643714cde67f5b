import io
import zipfile
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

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


def test_other_archives_and_broken_workbooks_are_refused(workbook):
    with pytest.raises(DataError, match="Unpack"):
        read_table(archive(inner="a,b\n1,2"))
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
    ("rows", "message"), [("{0 1}", "Sparse"), ("1,2,3", "2 attributes"), ("", "@data")]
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

import io

import numpy as np
import pandas as pd
import pytest

from svm_playground.tables import DataError, ReadOptions, propose, read_table

CLEAN = """\
size,count,town,risk
1.5,10,Oslo,low
2.25,1200,"Paris, TX",high
-3.5,30,Oslo,low
4.75,7,São Paulo,high
0.5,52,Oslo,high
6.5,8,"Paris, TX",low
"""
EXPECTED = pd.read_csv(io.StringIO(CLEAN))
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
BODY = "".join(ROWS)


def written(**options):
    return EXPECTED.to_csv(index=False, lineterminator="\n", **options)


SAME = {
    "semicolons and decimal commas": written(sep=";", decimal=","),
    "tabs": written(sep="\t"),
    "bars": written(sep="|"),
    "everything quoted": written(quoting=1),
    "quoted decimal commas": written(decimal=","),
    "aligned spaces": "".join(f"  {line}  \n" for line in written(sep=" ").splitlines()),
    "spaces after each comma": written(sep=";", quoting=2).replace(";", ",  "),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "doubled carriage returns": CLEAN.replace("\n", "\r\r\n"),
    "no final line end": CLEAN.rstrip(),
    "every row ends in a delimiter": CLEAN.replace("\n", ",\n"),
    "only the header ends in a delimiter": HEADER.replace("\n", ",\n") + BODY,
    "only the data ends in a delimiter": HEADER + BODY.replace("\n", ",\n"),
    "an empty first column": "".join(f",{line}" for line in (HEADER, *ROWS)),
    "empty rows": "\n" + HEADER + ",,,\n" + "\n  \n".join(ROWS) + ",,,\n,,,\n",
    "a title": "Risk report, 2024\n\n" + CLEAN,
    "a padded title": "Risk report,,,\nExported,2024-05-01,,\nRows,6,,\n,,,\n" + CLEAN,
    "a sep line": "sep=;\n" + written(sep=";"),
    "comments": "# made by hand, with care\n" + HEADER + ROWS[0] + "# gap\n" + "".join(ROWS[1:]),
    "a commented header": "# " + CLEAN,
    "a commented aligned header": "# " + written(sep=" "),
    "a row of units": HEADER + "m,pcs,,\n" + BODY,
    "group names": "Amounts,,Labels,\n" + CLEAN,
    "merged header cells": "Amounts,,town,risk\nsize,count,,\n" + BODY,
    "a total": CLEAN + "Total,1307,,\n",
    "a total without a label": CLEAN + "12,1307,,\n",
    "a subtotal": HEADER + "".join(ROWS[:2]) + "Subtotal,1210,,\n" + "".join(ROWS[2:]),
    "footnotes": CLEAN + "\nSource: survey, 2024\n* provisional,,,\n",
    "two files joined": HEADER + "".join(ROWS[:3]) + HEADER + "".join(ROWS[3:]),
    "a markdown table": "".join(f"| {line} |\n" for line in written(sep="|").splitlines()).replace(
        "\n", "\n|---|---|---|---|\n", 1
    ),
    "thousands and units": CLEAN.replace("1200", '"1,200"').replace("-3.5", "(3.5)"),
    "stray spaces and capitals": CLEAN.replace("52,Oslo,high", " 52 ,OSLO ,High"),
    "accents in two parts": CLEAN.replace("ã", "a\u0303"),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_reads_like_the_clean_file_and_so_does_the_script(text, check_script):
    table = read_table(text.encode())
    pd.testing.assert_frame_equal(table.to_frame(), EXPECTED)
    check_script(text.encode(), table, propose(table))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings(encoding, check_script):
    table = read_table(CLEAN.encode(encoding))
    pd.testing.assert_frame_equal(table.to_frame(), EXPECTED)
    check_script(CLEAN.encode(encoding), table, propose(table))


def test_one_odd_byte_decides_the_encoding_wherever_it_is():
    assert read_table("T (°C),y\n1,a\n2,b\n".encode("cp1252")).columns[0] == "T (°C)"
    late = ("x,name\n" + "1.5,plain words\n" * 49_999 + "2,café\n").encode("cp1252")
    assert read_table(late).to_frame()["name"].iloc[-1] == "café"


def test_what_was_skipped_is_reported():
    table = read_table(("Risk report\n" + CLEAN + "Total,1307,,\n").encode())
    assert table.notes == (
        "Skipped 1 row above the data: “Risk report”.",
        "Skipped 1 row below the data: “Total 1307”.",
    )
    assert table.describe() == "6 rows × 4 columns: text separated by commas, utf-8"


@pytest.mark.parametrize(
    ("text", "columns", "n_rows"),
    [
        ("1,2,a\n3,4,b\n", ("column 1", "column 2", "column 3"), 2),
        ("?,,a\n3,4,b\n5,6,a\n", ("column 1", "column 2", "column 3"), 3),
        ("0,0,0\n0,1,1\n1,0,1\n1,1,0\n", ("column 1", "column 2", "column 3"), 4),
        ("low,big,no\nlow,small,yes\nhigh,big,no\n", ("column 1", "column 2", "column 3"), 3),
        ("price,size,buy\nlow,big,no\nlow,small,yes\n", ("price", "size", "buy"), 2),
        ("land,2019,2020\nPeru,1.5,2.5\nChad,3.5,4.5\n", ("land", "2019", "2020"), 2),
        ("0,1,2\n0.5,1.5,1\n2.5,0.1,0\n", ("0", "1", "2"), 2),
        ("a,a,,a\n1,2,3,4\n", ("a", "a (2)", "column 3", "a (3)"), 1),
        ("A,,B,\nx,y,x,y\n1,2,3,4\n5,6,7,8\n", ("A x", "A y", "B x", "B y"), 2),
        (",a\n0,1.5\n1,2.5\n", ("column 1", "a"), 2),
        ('"a" "b"\n"r1" 1 2\n"r2" 3 4\n', ("column 1", "a", "b"), 2),
        ("Run,7\nBy,me\n\nm,s,N\n1,2,3\n3,4,5\n", ("m", "s", "N"), 2),
        ("x y\n1,5 2,5\n3,5 4,5\n", ("x", "y"), 2),
        ("1\t\t3\n\t5\t6\n7\t8\t\n", ("column 1", "column 2", "column 3"), 3),
        ("x,y\n1,a\n2,b\n3,a\n4,b\nabout 5,a\n", ("x", "y"), 5),
        ("a,day,b\n" + "X,Jan 1 2000,39.81\n" * 9, ("a", "day", "b"), 9),
        ("height\n1.5\n2.5\n", ("height",), 2),
        ("note\nit is a fine day\nrain\nsnow fell\n", ("note",), 3),
        ("x,y\nabout 1,5\n2,6\n3,7\n4,8\n", ("x", "y"), 4),
        ('a,b\n1,"two\nlines"\n2,"say ""hi"""\n', ("a", "b"), 2),
        ("film,score\nAlien,8\nHeat,7\nTotal Recall,6\n", ("film", "score"), 3),
        ("sex,n\nMale,1\nTotal,3\nMale,2\nTotal,5\n", ("sex", "n"), 4),
        ("kind,a,b\nx,1,2\ny,3,4\nx,,\n", ("kind", "a", "b"), 3),
        ("text,kind\n# one,a\ntwo,b\n% three,a\n", ("text", "kind"), 3),
        ('ham\t"Oh no\nspam\tWin now\nham\tSay "yes" to it\n', ("column 1", "column 2"), 3),
    ],
)
def test_finds_the_header_and_keeps_every_row(text, columns, n_rows):
    table = read_table(text.encode())
    assert (table.columns, table.n_rows) == (columns, n_rows)


def test_a_row_that_ends_early_has_missing_cells_and_a_note():
    table = read_table(b"a,b,c\n1,2,3\n4,5\n6,7,8\n")
    np.testing.assert_array_equal(table.to_frame(), [[1, 2, 3], [4, 5, np.nan], [6, 7, 8]])
    assert "row 3" in table.notes[0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"a,b,c\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "picture"),
        (b"\x1f\x8b\x08\x00" + bytes(range(256)), "compressed"),
        (b"PAR1" + bytes(range(256)), "Parquet"),
        (b"\x07\x01" + bytes(range(256)), "binary"),
        (b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n1 0 obj\n", "PDF"),
        (b"<!DOCTYPE html><table>", "web page"),
        (b'[{"a": 1}]', "JSON"),
        (b"a,b\n1,x\n2,Paris, TX\n3,y\n", "Row 3 .* 3 cells .* has 2"),
        (b"a,b,\n1,x,\n2,Paris, TX,\n3,y,\n", "Row 3 .* 4 cells"),
        (b"a b c\n1 2 3\n4   6\n7 8 9\n", "Row 3 .* 2 cells .* has 3"),
        (b'a,b\n1,x\n2,"open\n3,y\n4,z\n', "line 3 is never closed"),
        (b"a;b\n1,250;x\n2,500;y\n", "“a”, “1,250” .* decimal mark"),
    ],
)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(DataError, match=message):
        read_table(data)


def test_options_override_what_is_detected():
    def read(text, **options):
        return read_table(text, options=ReadOptions(**options)).to_frame()

    assert read(b"a;b\n1,250;x\n", decimal=",")["a"][0] == 1.25
    assert read(b"a;b\n1,250;x\n", decimal=".")["a"][0] == 1250
    assert list(read(b"5,3\n1,2\n", header=True)) == ["5", "3"]
    assert len(read(b"a,b\nc,d\n", header=False)) == 2
    assert list(read(b"a,b\nc,d\n1,2\n", skip_rows=1)) == ["c", "d"]
    assert list(read(b"a~b\n1~2\n", delimiter="~")) == ["a", "b"]
    assert list(read("имя,b\n1,2\n".encode("cp1251"), encoding="cp1251")) == ["имя", "b"]
    for wrong in {"encoding": "nonsense"}, {"delimiter": "ab"}, {"skip_rows": 9}, {"decimal": "x"}:
        with pytest.raises(DataError):
            read(b"a,b\n1,2\n", **wrong)


def test_an_upload_is_read_from_its_start_and_never_by_its_name(tmp_path):
    upload = io.BytesIO(b"a,b\n1,2\n")
    assert read_table(upload).n_rows == read_table(upload).n_rows == 1
    path = tmp_path / "data.csv"
    for n_rows in (1, 2):
        path.write_text("a,b\n" + "1,2\n" * n_rows)
        assert (read_table(path).name, read_table(path).n_rows) == ("data.csv", n_rows)
    with pytest.raises(DataError, match=r"absent\.csv"):
        read_table(tmp_path / "absent.csv")

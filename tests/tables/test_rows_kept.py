"""No real row or header is lost or shifted, and what is skipped can be kept."""

import pandas as pd
import pytest

from svm_playground.tables import ReadOptions, propose, read_table

WORDS = pd.DataFrame({"colour": ["red", "blue", "red", "green"], "label": ["a", "b", "b", "a"]})


@pytest.mark.parametrize("header", [None, True])
@pytest.mark.parametrize("index", [range(4), [7, 3, 9, 3], ["Ann", "Bob", "Cy", "Di"]])
def test_words_saved_by_pandas(index, header):
    table = read_table(WORDS.set_axis(index).to_csv().encode(), options=ReadOptions(header=header))
    pd.testing.assert_frame_equal(table.frame.iloc[:, 1:], WORDS)
    assert table.notes == ()


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,\n0,x,p,\n1,y,q,\n",
        "a,b,\nx,p,0\ny,q,1\n",
        ",a,b\n?,x,p\n1,y,q\n",
        "a,b\nP,x,p\nP,y,q\n",
        ",,a,b\nP,1,x,p\nP,2,y,q\n",
    ],
)
def test_a_header_with_one_gap_over_words(text):
    assert read_table(text.encode()).frame[["a", "b"]].to_numpy().tolist() == [
        ["x", "p"],
        ["y", "q"],
    ]


def test_names_match_trainings_whatever_their_case_and_spacing():
    trained = read_table(b"bill_length,Age,age\n1,2,3\n")
    assert read_table(b"age,Bill Length\n1,2\n", like=trained).columns == ("age", "bill_length")


def test_a_first_row_with_gaps_among_words_is_data():
    assert read_table(b"red,,,a\nred,big,old,b\nblue,big,new,a\nred,small,old,b\n").n_rows == 4


@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        ("P,0.5,0.25\nQ,1.5,1.25\nP,2.5,\n", ("column 1", "u", "v")),
        ("1,0.5,0.25\n2,1.5,1.25\n1,2.5,2.25\n", ("column 1", "u", "v")),
        ("0.5,0.25,P\n1.5,1.25,Q\n2.5,2.25,P\n", ("u", "v", "column 3")),
    ],
)
def test_a_header_one_name_short(rows, columns):
    table = read_table(f"u,v\n{rows}".encode())
    assert (table.columns, table.frame["u"].tolist()) == (columns, [0.5, 1.5, 2.5])


@pytest.mark.parametrize(
    "header",
    [
        "kind\tcolour\tcode\tname\nd\td\td\ts\nclass\t\t\tmeta",
        "kind\tcolour\tcode\tname\nx y\tred blue\tdiscrete\tstring\nclass\t\t\tignore",
        "cD#kind\tD#colour\tD#code\tmS#name",
    ],
)
def test_orange_declarations_are_no_data_and_name_the_target(header, check_script):
    data = f"{header}\nx\tred\t1\tp\ny\tblue\t2\tq\nx\tblue\t1\tp\nx\tred\t3\tq\n".encode()
    table = read_table(data)
    plan = propose(table)
    assert (table.n_rows, table.notes, plan.is_guess) == (4, (), False)
    roles = {column.name: column.role for column in plan.columns}
    assert roles == {"kind": "target", "colour": "category", "code": "category", "name": "drop"}
    check_script(data, table, plan)


def test_letters_that_orange_also_uses_are_data():
    assert read_table(b"a\tb\nc\td\nm\tc\nd\td\nc\tm\n").n_rows == 4


@pytest.mark.parametrize(
    "text",
    [
        "a\tb b\tc\n1.5\t\t2.5\t3.5\n2\t3.5\t\t\t4.5\n",
        "a;b b;c,,,\n1,5;2,5;3,5;;\n2;3,5;4,5;;,\n;;;;,,,\n",
        '"a;b b;c",,\n"1,5;2,5;3,5",,\n"2;3,5;4,5",,\n',
        "a;b b;c,,,\r\n1,5;2,5;3,5\r\n2;3,5;4,5,\r\n",
    ],
)
def test_doubled_tabs_and_comma_padding(text, check_script):
    table = read_table(text.encode())
    assert table.frame.to_dict("list") == {"a": [1.5, 2], "b b": [2.5, 3.5], "c": [3.5, 4.5]}
    check_script(text.encode(), table, propose(table))


def test_a_product_whose_name_ends_in_total_is_data():
    rows = [f"{'Mint Total' if k % 5 == 1 else 'Gum'},{1 + k % 2},{1 + k % 3}" for k in range(100)]
    assert read_table("\n".join(["product,a,b", *rows]).encode()).n_rows == 100
    assert read_table(b"brand,price\nShell,1.5\nEsso,1.7\nAral,1.1\nTotal,1.9\n").n_rows == 4


def test_subtotals_in_any_case_and_any_of_the_first_columns():
    table = read_table(b"r,p,n\nN,A,2\nN,B,3\nN,N total,5\nS,A,1\nS,B,7\nS,SUBTOTAL,8\nW,A,4\n")
    assert table.frame["n"].tolist() == [2, 3, 1, 7, 4]


def test_labels_tell_a_row_of_data_from_a_header():
    table = read_table(b"x,z,y\nlow,high,a\n1,2,b\n3,4,a\n5,6,b\n")
    assert (table.columns, table.n_rows) == (("x", "z", "y"), 4)
    table = read_table(b"size,fruit,orange\nbig,fig,orange\nbig,fig,no\nsmall,plum,no\n")
    assert (table.columns, table.n_rows) == (("size", "fruit", "orange"), 3)


REPORT = b"""\
Sales
shop,amount,rate
,(USD),(%)
North,"$1,200",5
North,$300,7
North Total,"$1,500",6
South,$10,1
South Total,$10,1
Grand Total,"$1,510",4.3
Source: tills
"""


def test_totals_that_add_up_are_skipped_and_every_skipped_row_can_be_kept():
    table = read_table(REPORT)
    assert table.frame["amount"].tolist() == [1200, 300, 10]
    places = [group.place for group in table.skipped]
    assert places == ["above the data", "under the header", "among the data", "below the data"]
    for group in table.skipped:
        again = read_table(REPORT, options=ReadOptions(**group.to_keep))
        assert group.place not in [each.place for each in again.skipped]
        assert again.n_rows == (9 if group.place == "above the data" else 8)

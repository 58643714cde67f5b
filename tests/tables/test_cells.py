import io

import numpy as np
import pandas as pd
import pytest

from svm_playground.tables import DataError, ReadOptions, propose, read_table


def file_of(cells):
    rows = [f'"{cell}",{number % 2}' for number, cell in enumerate(cells)]
    return "\n".join(["value,class", *rows]).encode()


def column_of(cells, **options):
    return read_table(file_of(cells), options=ReadOptions(**options)).to_frame()["value"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "1.0", "+1", "1e0", "2."], [1, 1, 1, 1, 2]),
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "12", "0,25"], [1234.5, 12, 0.25]),
        (["1\xa0234,5", "2 000"], [1234.5, 2000]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["$1,200", "-$3.50", "($4)", "5"], [1200, -3.5, -4, 5]),
        (["12,50 €", "3 €"], [12.5, 3]),
        (["R$ 1.200,50", "-R$ 3,00", "(R$ 4,00)"], [1200.5, -3, -4]),
        (["45%", "7.5 %"], [0.45, 0.075]),
        (["１２．５", "－３", "4"], [12.5, -3, 4]),
        (["12 kg", "3.5 kg"], [12, 3.5]),
        (["−3", "4-", "08"], [-3, -4, 8]),
        (["1", "2", "NA", "?", " ", "None", "null", "#DIV/0!", "-"], [1, 2] + [np.nan] * 7),
    ],
)
def test_numbers_as_people_write_them(cells, expected, check_script):
    table = read_table(file_of(cells))
    np.testing.assert_array_equal(table.to_frame()["value"], expected)
    check_script(file_of(cells), table, propose(table))


@pytest.mark.parametrize(
    "cells",
    [
        ["00123", "04567", "12345"],
        ["1234567890123456789", "1234567890123456788"],
        ["5 kg", "300 g", "2 kg"],
        ["$5", "€5", "€7"],
        ["50%", "0.5", "1"],
        ["1,5", "2.5", "3"],
        ["1,2,3", "4,5", "6"],
        ["None", "Low", "NA", "null"],
        ["AaBb", "AABb", "a", "A"],
    ],
)
def test_cells_that_would_lose_their_meaning_stay_text(cells):
    assert column_of(cells).tolist() == cells


@pytest.mark.parametrize(
    ("usual", "late"),
    [("2.5", "1,5"), (",000.5", "1,5"), (",000.5", "1,000\n2"), ("2,5", "1.5"), ("2", "soon")],
)
def test_one_odd_cell_far_down_is_not_misread(usual, late):
    table = read_table(file_of([f"{i % 900 + 1}{usual}" for i in range(1, 20_000)] + [late]))
    assert table.to_frame()["value"].iloc[-1] == late
    assert "kept as text" in table.notes[0]


def test_na_is_missing_in_text_only_where_it_is_rare_and_the_numbers_use_it():
    rows = [f"{i},{['EU', 'NA'][i % 2]},{['f', 'm'][i % 2]}" for i in range(10)]
    table = read_table("\n".join(["x,region,sex", *rows, "NA,EU,NA"]).encode())
    assert table.to_frame().isna().sum().tolist() == [1, 0, 1]
    assert "“region” has NA as a label" in table.notes[0]


def test_each_label_has_one_spelling():
    assert column_of(["yes", "yes ", "Yes", "no", "no."]).tolist() == ["yes"] * 3 + ["no"] * 2
    assert column_of(["1", "1.0", "+1", "other"]).tolist() == ["1", "1", "1", "other"]
    assert column_of(["TRUE", "false", "True"]).tolist() == ["True", "False", "True"]


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y"),
        *("%Y-%m-%dT%H:%M:%S+00:00", "%m/%d/%Y %I:%M %p"),
    ],
)
def test_dates(form, check_script):
    days = pd.Series(pd.to_datetime(["2024-02-01", "2023-11-28", None, "2024-01-15"]))
    data = file_of(days.dt.strftime(form).fillna(""))
    table = read_table(data)
    pd.testing.assert_series_equal(table.to_frame()["value"], days, check_names=False)
    check_script(data, table, propose(table))


def test_dates_that_could_go_either_way_wait_for_a_choice():
    cells = ["01/02/2024", "03/04/2024"]
    table = read_table(file_of(cells))
    assert table.to_frame()["value"].tolist() == cells
    assert "day or the month" in table.notes[0]
    assert column_of(cells, day_first=True)[0] == pd.Timestamp("2024-02-01")
    assert column_of(cells, day_first=False)[0] == pd.Timestamp("2024-01-02")


@pytest.mark.parametrize("cell", ["−9999", "(9999)", "9999-", "-9,999.00", "-$9,999"])
def test_a_number_named_as_missing_is_so_however_it_is_written(cell):
    assert column_of(["1.5", cell, "9999"], missing=("-9999",)).isna().tolist() == [0, 1, 0]


def test_cells_named_as_missing_are_missing_in_every_column_and_in_a_test_file():
    text = b"a;b;kind\n1,5;-200;x\nn.d. (1);7;n.d. (1)\n-200,0;-2000;y\n-200,5; -200 ;x\n"
    table = read_table(text, options=ReadOptions(missing=("-200", " n.d. (1)")))
    expected = pd.read_csv(
        io.BytesIO(text), sep=";", decimal=",", na_values=["-200", " -200 ", "-200,0", "n.d. (1)"]
    )
    pd.testing.assert_frame_equal(table.to_frame(), expected)
    assert "5 cells holding “-200”, “n.d. (1)”" in table.notes[-1]
    assert read_table(b"kind;b;a\nx;-200;2\ny;3;1\n", table).frame["b"].isna().tolist() == [1, 0]
    with pytest.raises(DataError, match="several cells"):
        read_table(text, options=ReadOptions(missing="-200"))


def test_labels_around_a_gap_stay_whole():
    """pyarrow before 24 wrote NULs into them."""
    labels = column_of(["yes", "no", "yes", "no", "", "yes"])
    assert labels.fillna("(gap)").tolist() == ["yes", "no", "yes", "no", "(gap)", "yes"]

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import issparse

from svm_playground.tables import (
    DataError,
    Dataset,
    Table,
    features_of,
    make_dataset,
    make_preparer,
    output_names,
    propose,
    read_table,
)

TRAIN = b"""\
rooms,area,town,sold,note,grade
1,50.5,Oslo,2020-01-01,bright flat,10
2,,Rome,2021-07-02,,2
3+,80,Oslo,,dark old house,
2,65,,2022-01-01,bright house,2.0
1,40,Rome,2023-01-01,old flat,+10
"""
SCALINGS = ["standard", "minmax", "none"]


@pytest.fixture(scope="module")
def houses():
    table = read_table(TRAIN)
    return make_dataset(table, propose(table, "grade", roles={"note": "text"}))


def test_rows_without_a_target_are_counted_and_classes_are_in_numeric_order(houses):
    assert (houses.unlabelled, houses.rows.tolist()) == (1, [0, 1, 3, 4])
    assert (houses.y.tolist(), houses.classes) == (["10", "2", "2", "10"], ("2", "10"))
    assert houses.numeric == ("area", "sold")
    np.testing.assert_allclose(houses.column("sold"), [2020, 2021.5, 2022, 2023], atol=0.005)
    part = houses.take([3, 0])
    assert (part.rows.tolist(), part.column("area").tolist()) == ([4, 0], [40, 50.5])
    assert houses.table.take(part.rows)["town"].tolist() == ["Rome", "Oslo"]


def test_the_script_defines_the_same_features(houses, check_script):
    check_script(TRAIN, houses.table, houses.plan)
    roles = {"area": "category", "rooms": "text"}
    check_script(TRAIN, houses.table, propose(houses.table, "grade", "regression", roles))


def test_new_rows_are_matched_by_name_kind_and_spelling(houses):
    new = b"note,extra,Town,area,sold,rooms\nflat,9,OSLO,,,2\n,9,Lima,,,1\n"
    X = features_of(read_table(new, like=houses.table), houses.plan)
    assert list(X) == list(houses.features)
    assert (X["rooms"].tolist(), X["town"].tolist()) == (["2", "1"], ["Oslo", "Lima"])
    prepared = make_preparer(houses, "standard").fit(houses.X).transform(X)
    assert np.isfinite(prepared.toarray()).all()


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (b"rooms,town,sold,note\n1,Oslo,,x\n", "lacks 1 column .* “area”"),
        (b"rooms,area,town,sold,note\n1,big,Oslo,,x\n", "“area” .* “big”"),
        (b"rooms,area,town,sold,note\n1,-inf,Oslo,,x\n", "“area” .* infinite .* row 1"),
        (b"rooms,area,town,sold,note\n1,5,Oslo,soon,x\n", "“sold” .* “soon”"),
        (b"rooms,area,town,sold,note\n1,1e308,Oslo,,x\n", "“area” .* too large"),
        (b"1 1:2\n", "LIBSVM"),
    ],
)
def test_new_rows_that_do_not_fit_are_refused(houses, new, message):
    with pytest.raises(DataError, match=message):
        features_of(read_table(new, like=houses.table), houses.plan)


def test_a_test_file_may_hold_one_unseen_class_but_needs_the_target(houses):
    test = read_table(b"rooms,area,town,sold,note,grade\n1,5,Oslo,,x,7\n", like=houses.table)
    assert make_dataset(test, houses.plan).classes == ("7",)
    with pytest.raises(DataError, match="no column “grade”"):
        make_dataset(read_table(b"area\n5\n", like=houses.table), houses.plan)


def test_files_without_a_header_line_up_when_the_target_is_absent():
    table = read_table(b"a,1.5,red\nb,2.5,red\na,3.5,blue\nb,0.5,blue\n")
    plan = propose(table, "column 1")
    new = read_table(b"7.5,red\n", like=table)
    assert plan.target not in new.columns
    assert features_of(new, plan).to_dict("list") == {"column 2": [7.5], "column 3": ["red"]}
    gappy = read_table(b"a,,red\n", like=table)
    assert features_of(gappy, plan)["column 2"].isna().all()


@pytest.mark.parametrize("scaling", SCALINGS)
def test_each_numeric_feature_maps_affinely_to_its_output(houses, scaling):
    preparer = make_preparer(houses, scaling).fit(houses.X)
    rows = houses.take([0, 2, 3])
    prepared = preparer.transform(rows.X).toarray()
    for index, name in enumerate(houses.numeric):
        assert np.corrcoef(rows.column(name), prepared[:, index])[0, 1] == pytest.approx(1)
        assert output_names(houses, preparer)[index] == name
    names = output_names(houses, preparer)
    assert len(names) == len(preparer.get_feature_names_out()) == prepared.shape[1]
    assert prepared[:, names.index("town = Oslo")].tolist() == [1, 0, 0]
    assert (prepared[:, names.index("note: old")] > 0).tolist() == [False, False, True]
    assert b"datasets" not in pickle.dumps(preparer)


def test_a_fold_with_an_empty_column_and_no_words_keeps_its_columns(houses):
    preparer = make_preparer(houses, "standard").fit(houses.take([1, 1]).X)
    assert output_names(houses, preparer)[:2] == ["area", "sold"]
    assert np.isfinite(preparer.transform(houses.X).sum())


@pytest.mark.parametrize(
    ("scaling", "expected"),
    [("standard", [-(1.5**0.5), 0, 1.5**0.5]), ("minmax", [-1, 0, 1]), ("none", [2, 4, 6])],
)
def test_tables_arrays_and_narrow_libsvm_are_scaled_alike(scaling, expected):
    tables = read_table(b"x,y\n2,a\n4,b\n6,a\n"), read_table(b"1 1:2\n0 1:4\n1 1:6\n")
    datasets = [make_dataset(table, propose(table)) for table in tables]
    for dataset in *datasets, Dataset.from_arrays([[2], [4], [6]], [1, 0, 1], "classification"):
        prepared = make_preparer(dataset, scaling).fit_transform(dataset.X)
        np.testing.assert_allclose(prepared, np.c_[expected], atol=1e-12)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_wide_sparse_data_is_never_centred(scaling, check_script):
    data = b"1 1:2 90000:4\n0 7:1\n1 1:1\n"
    table = read_table(data)
    dataset = make_dataset(table, propose(table))
    preparer = make_preparer(dataset, scaling).fit(dataset.X)
    assert preparer.transform(dataset.X).nnz == 4
    names = output_names(dataset, preparer)
    assert [names[k] for k in (0, 6, 89999)] == ["x1", "x7", "x90000"]
    assert dataset.column("x7").tolist() == [0, 1, 0]
    assert table.take([0]).to_dict("records") == [{"label": 1, "x1": 2, "x90000": 4}]
    check_script(data, table, dataset.plan)


def test_one_hot_is_bounded_and_sparse_when_wide():
    rows = np.arange(3000)
    frame = pd.DataFrame({name: [f"v{i}" for i in rows] for name in "abc"} | {"label": rows % 2})
    table = Table.from_frame(frame, "levels")
    dataset = make_dataset(table, propose(table, roles=dict.fromkeys("abc", "category")))
    preparer = make_preparer(dataset, "standard")
    prepared = preparer.fit_transform(dataset.X)
    assert issparse(prepared)
    assert prepared.shape[1] == len(output_names(dataset, preparer)) == 600


def test_from_arrays_takes_any_number_of_rows_and_classes():
    drawn = Dataset.from_arrays([[0, 1], [2, 3]], [10, 9], "classification", features=("a", "b"))
    assert (drawn.y.tolist(), drawn.classes) == (["10", "9"], ("9", "10"))
    assert drawn.column("b").tolist() == [1, 3]
    empty = Dataset.from_arrays(np.empty((0, 2)), [], "classification")
    assert (empty.X.shape, empty.classes, empty.take([]).X.shape) == ((0, 2), (), (0, 2))


def test_names_and_labels_reach_the_script_as_typed(check_script):
    names = ["<b>x</b>", "![a](b)", "$cost$", "a\"b'c", "{x}\\", "'''); raise SystemExit #"]
    frame = pd.DataFrame({name: ["=1+1", "it's", "it's", "=1+1", "it's"] for name in names})
    frame.iloc[:, :2] = frame.iloc[::-1, :2].to_numpy()
    data = frame.to_csv(index=False).encode()
    table = read_table(data)
    assert list(table.columns) == names
    check_script(data, table, propose(table, names[3]))


@pytest.mark.parametrize(("target", "last"), [(None, "grade"), ("grade", "sold")])
def test_a_table_without_a_target_keeps_every_row(check_script, target, last):
    table = read_table(TRAIN)
    plan = propose(table, target, "outliers", {"note": "drop"})
    data = make_dataset(table, plan)
    assert (plan.target, data.classes, data.y.tolist()) == ("", ("usual", "odd"), ["usual"] * 5)
    assert data.features[-1] == last
    check_script(TRAIN, table, plan)


@pytest.mark.parametrize(
    ("step", "parts"),
    [
        ("h", ["hour"]),
        ("5h", ["hour", "weekday"]),
        ("5D", ["weekday", "month"]),
        ("MS", ["month"]),
        ("YS", []),
    ],
)
def test_a_calendar_column_gives_the_parts_that_vary_and_repeat(check_script, step, parts):
    when = pd.Series(pd.date_range("2020-01-01", periods=150, freq=step)).mask(
        lambda s: s.index == 3
    )
    frame = pd.DataFrame({"when": when, "x": np.arange(150) % 7, "y": np.arange(150) % 2})
    content = frame.to_csv(index=False).encode()
    table = read_table(content)
    plan = propose(table, "y", roles={"when": "calendar"})
    data = make_dataset(table, plan)
    assert data.features == (*(f"when ({part})" for part in parts), "x")
    assert data.numeric == ("x",)
    assert np.isfinite(make_preparer(data, "standard").fit_transform(data.X)).all()
    check_script(content, table, plan)

import json
import math
from collections import Counter

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from svm_playground.tables import code_of, make_dataset, make_preparer, propose, read_table

FILES = [
    *("penguins.csv", "penguins_raw.csv", "titanic_train.csv", "breast_cancer_data.csv"),
    *("winequality-red.csv", "iris.data", "abalone.csv", "auto-mpg.data", "ex2data2.txt"),
    *("Social_Network_Ads.csv", "Telco-Customer-Churn.csv", "watermelon3_0_Ch.csv"),
    *("magic04.data", "AirQualityUCI_decimal_points.csv", "heart_scale", "svmguide1"),
    *("svmguide1.t", "svmguide3.txt", "a9a", "a9a.t", "housing_scale", "fourclass"),
]
MORE_FILES = [
    *("parkinsons_updrs.data", "heart.csv.zip", "spam_kaggle.csv", "seeds_dataset.txt"),
    *("iris.tab", "ex6data2.mat", "seoul_cp949.csv"),
]


@pytest.fixture(scope="module", params=FILES)
def real(request, shared_data, manifest):
    """A file's table and its entry in the manifest, with columns given by name."""
    table, entry = read_table(shared_data / request.param), dict(manifest[request.param])

    def named(column):
        return table.columns[column] if isinstance(column, int) else column

    entry["target"] = named(entry["target"])
    for key in ("id_columns", "text_columns"):
        entry[key] = [named(column) for column in entry.get(key, [])]
    return table, entry


def test_every_file_of_the_manifest_is_tried(manifest):
    assert set(FILES) == set(manifest) - {"_about"}


@pytest.mark.parametrize("name", MORE_FILES)
def test_more_files_read_as_their_manifest_says(name, more_data, check_script):
    manifest = json.loads((more_data / "manifest.json").read_text(encoding="utf-8"))
    assert set(MORE_FILES) == set(manifest) - {"_about"}
    table, entry = read_table(more_data / name), manifest[name]
    assert table.frame.shape == (entry["rows"], entry["columns"])
    target = entry.get("target", "최고기온")
    target = table.columns[target] if isinstance(target, int) else target
    plan = propose(table)
    if name.startswith("parkinsons"):  # nothing in the file tells which of its numbers to predict
        assert plan.is_guess
        assert target in plan.runners_up
        assert "subject#" not in plan.runners_up
    else:
        assert (plan.target, plan.task) == (target, entry.get("task", "regression"))
    check_script((more_data / name).read_bytes(), table, plan)


def test_reads_as_the_manifest_says(real):
    table, entry = real
    frame = table.to_frame()
    numbers = frame.select_dtypes("number")
    assert frame.shape == (entry["rows"], entry["columns"])
    assert bool(table.reading.header) == entry["has_header"]
    assert frame.isna().sum().sum() == entry["missing_cells"]
    assert [name for name in frame if name not in numbers] == entry["text_columns"]
    total = np.nansum(numbers.to_numpy(float))
    assert math.isclose(total, entry["numeric_sum"], rel_tol=1e-9, abs_tol=5e-7)  # it is rounded
    assert table.notes == ()


def test_proposes_the_usual_target_and_task_and_leaves_out_identifiers(real):
    table, entry = real
    has_no_usual_target = table.name.startswith("AirQuality")
    plan = propose(table, entry["target"] if has_no_usual_target else None)
    assert (plan.target, plan.task) == (entry["target"], entry["task"])
    assert not set(entry["id_columns"]) & {column.name for column in plan.used}
    if "class_counts" in entry:
        y = make_dataset(table, propose(table, plan.target, "classification")).y
        assert Counter(y) == {label.lstrip("+"): n for label, n in entry["class_counts"].items()}


def test_the_script_reads_and_prepares_the_same(real, shared_data, check_script):
    table, entry = real
    plan = propose(table, entry["target"])
    check_script((shared_data / table.name).read_bytes(), table, plan)
    dataset = make_dataset(table, plan)
    code, scope = code_of(make_preparer(dataset, "minmax")), {}
    exec("\n".join([*code.imports, f"preparer = {code.expression}"]), scope)
    rows = dataset.X[:300]
    expected = clone(make_preparer(dataset, "minmax")).fit_transform(rows)
    np.testing.assert_array_equal(scope["preparer"].fit_transform(rows), expected)


def score(train, test, scaling, **parameters):
    model = make_pipeline(make_preparer(train, scaling), SVC(**{"gamma": "auto"} | parameters))
    return model.fit(train.X, train.y).score(test.X, test.y)


def test_min_max_gives_the_practical_guides_figures(shared_data):
    table = read_table(shared_data / "svmguide1")
    plan = propose(table)
    train = make_dataset(table, plan)
    test = make_dataset(read_table(shared_data / "svmguide1.t", like=table), plan)
    assert score(train, test, "minmax") == pytest.approx(0.9615, abs=1.01 / 4000)
    assert score(train, test, "minmax", C=2, gamma=2) == 0.96875

    table = read_table(shared_data / "svmguide3.txt")
    rows = make_dataset(table, propose(table))
    train, test = rows.take(range(1243)), rows.take(range(1243, 1284))
    assert score(train, test, "none") == 1 / 41
    assert score(train, test, "minmax") == 5 / 41
    assert score(train, test, "minmax", C=128, gamma=0.125) == 36 / 41


def test_points_out_a_derived_column_and_a_placeholder(shared_data):
    plan = propose(read_table(shared_data / "AirQualityUCI_decimal_points.csv"), "C6H6(GT)")
    columns = {column.name: column for column in plan.columns}
    assert [name for name, column in columns.items() if column.gives_away] == ["PT08.S2(NMHC)"]
    assert "-200" in columns["CO(GT)"].reason

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn import svm as libsvm
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import load_diabetes
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svm_playground.experiment import AlphaGroup, quality, split
from svm_playground.experiment.probabilities import calibrate
from tests.helpers import experiment, table_text, uploaded


@pytest.mark.parametrize(
    ("kernel", "C", "gamma", "accuracy", "free", "bound"),
    [
        ("linear", 1, 1, 0.845, 3, 63),
        ("rbf", 10, 0.01, 0.845, 3, 70),
        ("rbf", 10, 0.1, 0.92, 5, 56),
        ("rbf", 10, 1, 0.995, 13, 8),
        ("rbf", 10, 100, 1, 188, 0),
    ],
)
def test_moons_give_the_known_figures(kernel, C, gamma, accuracy, free, bound):
    result = experiment(kernel=kernel, C=C, gamma=gamma).result()
    [machine] = result.machines
    assert result.train.score == accuracy
    assert (machine.count(AlphaGroup.FREE), machine.count(AlphaGroup.BOUND)) == (free, bound)
    assert max(machine.violation(group) for group in AlphaGroup) < 1e-4


@pytest.mark.parametrize(
    ("epsilon", "mse", "bound"),
    [(0.05, 0.1914, 87), (0.1, 0.1939, 78), (0.5, 0.1971, 21), (1, 0.2082, 0)],
)
def test_tube_gives_the_known_figures(epsilon, mse, bound):
    result = experiment("parabola", C=100, gamma=0.1, epsilon=epsilon).result()
    assert result.train.mse == pytest.approx(mse, abs=2e-4)
    assert [result.machines[0].count(group) for group in (AlphaGroup.FREE, AlphaGroup.BOUND)] == [
        4,
        bound,
    ]


def test_a_real_target_is_standardised_and_reported_in_its_own_units():
    X, y = load_diabetes(return_X_y=True, scaled=False)
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=42)
    svr = make_pipeline(StandardScaler(), libsvm.SVR(epsilon=10 / y_train.std(), tol=1e-6))
    oracle = TransformedTargetRegressor(svr, transformer=StandardScaler()).fit(X_train, y_train)

    result = experiment("diabetes", epsilon=10.0).result()
    np.testing.assert_allclose(result.test.predicted, oracle.predict(X_test), atol=0.2)
    assert result.test.score == pytest.approx(oracle.score(X_test, y_test), abs=1e-3)
    assert result.machines[0].bound.max() == pytest.approx(1)
    assert result.baseline_score == pytest.approx(
        metrics.r2_score(y_test, 0 * y_test + y_train.mean())
    )


def test_the_scaler_never_sees_held_out_rows():
    parts = experiment(holdout=0.3).split()
    np.testing.assert_allclose(parts.preparer.mean_, parts.train.data.X.mean(axis=0))
    assert (len(parts.train), len(parts.test)) == (140, 60)
    assert not set(parts.train.data.rows) & set(parts.test.data.rows)


def test_a_class_of_one_row_stays_in_training():
    rows = [(k, k % 7, "ab"[k % 2]) for k in range(20)] + [(3, 30, "lone")]
    result = uploaded(table_text("uvy", rows), target="y").result()
    assert "lone" in result.train.y
    assert "lone" not in result.test.y


def test_rows_with_gaps_or_no_target_are_accounted_for():
    rows = [(k % 5 or "", k * 0.37 % 1, "ab"[k % 2] if k < 18 else "") for k in range(20)]
    notes = " ".join(uploaded(table_text("uvy", rows), target="y").split().notes)
    assert "2 rows with no target" in notes
    assert "4 rows with missing cells" in notes


@pytest.mark.parametrize("strategy", ["ovo", "ovr"])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_scores_and_labels_are_the_pipelines_own(strategy, kernel):
    result = experiment("iris", strategy=strategy, kernel=kernel, C=0.1).result()
    for part, scored in ((result.split.train, result.train), (result.split.test, result.test)):
        np.testing.assert_array_equal(result.pipeline.predict(part.data.X), scored.predicted)
    assert len(result.machines) == 3


@pytest.mark.parametrize("strategy", ["ovo", "ovr"])
def test_weights_give_the_machines_own_values(strategy):
    result = experiment("iris", kernel="linear", strategy=strategy).result()
    for k, machine in enumerate(result.machines):
        w = quality.feature_weights(result, k).to_numpy()
        f = result.split.train.Z[machine.rows] @ w + machine.solved.intercept
        np.testing.assert_allclose(f, machine.f, atol=1e-6)


def test_each_class_has_its_own_bound_when_balanced():
    [machine] = experiment("imbalanced", balanced=True, C=1).result().machines
    assert sorted(set(machine.bound)) == pytest.approx([220 / 400, 220 / 40])


def test_margin_width_is_undefined_for_a_kernel_that_is_no_inner_product():
    [machine] = experiment(kernel="sigmoid", gamma=2.0, coef0=0.0).result().machines
    assert np.isnan([machine.width, machine.gap]).all()
    assert np.isfinite(machine.f).all()
    assert experiment(kernel="linear", C=1).result().machines[0].width == pytest.approx(
        1.428, abs=1e-3
    )


def test_class_report_matches_scikit_learn():
    result = experiment("three_blobs", noise=1.6, holdout=0.4).result()
    y, predicted = result.test.y, result.test.predicted
    confusion = quality.confusion(result.split.classes, result.test)
    np.testing.assert_array_equal(confusion.counts, metrics.confusion_matrix(y, predicted))
    expected = metrics.precision_recall_fscore_support(y, predicted)[:3]
    np.testing.assert_allclose([confusion.precision, confusion.recall, confusion.f1], expected)

    result = experiment("overlapping", holdout=0.4).result()
    [curve] = quality.roc_curves(result, result.test)
    values = result.pipeline.decision_function(result.split.test.data.X)
    assert curve.auc == pytest.approx(metrics.roc_auc_score(result.test.y, values))


def test_a_wrong_label_has_the_most_slack():
    rows = [(k / 3, k * 0.37 % 1, "low" if k < 20 else "high") for k in range(40)]
    rows[2] = (*rows[2][:2], "high")
    result = uploaded(table_text(["u", "slack", "y"], rows), target="y", holdout=0).result()
    hardest = quality.hardest_rows(result)
    assert hardest.index[0] == 3
    assert hardest.iloc[0][["y", "predicted", "slack"]].tolist() == ["high", "low", rows[2][1]]


def test_probabilities_rise_with_f_and_leave_the_labels_alone():
    result = experiment("imbalanced", balanced=True).result()
    calibrated = calibrate(result)
    chance = calibrated.predict_proba(result.split.train.data.X)[:, 1]
    assert (np.diff(chance[np.argsort(result.train.f[:, 0])]) > -1e-4).all()
    assert ((chance > 0.5) != (result.train.predicted == "1")).any()
    np.testing.assert_array_equal(result.train.predicted == "1", result.train.f[:, 0] > 0)


def test_large_data_starts_on_a_labelled_stratified_sample(monkeypatch):
    monkeypatch.setattr(split, "MAX_KERNEL_ROWS", 100)
    random = np.random.default_rng(0)
    labels = ["common"] * 894 + ["less"] * 100 + ["rare"] * 2 + ["rarer"] * 4
    rows = [(*random.normal(size=3), label) for label in labels]
    large = uploaded(table_text("uvwy", rows), target="y")
    parts = large.split()
    assert 100 <= len(parts.train) <= 102
    assert set(parts.train.data.y) == set(labels)
    assert "stratified sample" in parts.notes[0]
    for way in ({"large": "all"}, {"large": "pca"}, {"kernel": "linear"}):
        picture = large.changed(**way).picture()
        assert len(picture.result.split.train) == 800
        assert picture.result.machines


def test_an_unfinished_fit_goes_on_to_the_optimum():
    slow = replace(experiment(size=3000, noise=0.4, C=1000.0, gamma=30.0), time_limit=1e-4)
    first = slow.result()
    assert first.stop_reason
    resumed = replace(slow, extensions=1, time_limit=60).result()
    assert not resumed.stop_reason
    assert resumed.machines[0].dual > first.machines[0].dual

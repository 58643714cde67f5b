from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from svm_playground.experiment.search import comparison
from svm_playground.experiment.search.validation import Metric
from svm_playground.experiment.split import Rows
from tests.helpers import experiment, table_text, uploaded


def verdict(trial):
    return comparison.verdict(trial)


def test_rbf_wins_on_circles():
    found = verdict(experiment("circles", size=100))
    assert found.winner == "rbf"
    assert found.sentence.startswith("RBF is better than linear")


def test_no_difference_is_detected_where_a_line_separates():
    points = np.random.default_rng(0).normal(size=(100, 2))
    rows = [(u + np.sign(u + v) * 0.3, v, int(u + v > 0)) for u, v in points]
    found = verdict(uploaded(table_text("uvy", rows)))
    assert found.linear.mean() > 0.97
    assert found.sentence.startswith("No difference can be detected")


def test_tuning_inside_the_folds_learns_nothing_from_noise():
    """Picking the best of 56 cells on the rows that score it would give about 0.6."""
    means = []
    for seed in range(3):
        X = np.random.default_rng(seed).normal(size=(60, 2))
        trial = uploaded(table_text("uvy", [(*x, k % 2) for k, x in enumerate(X)]), folds=3)
        means.append(verdict(trial).rbf.mean())
    assert np.mean(means) < 0.56


def test_the_interval_allows_for_overlapping_folds():
    gains = np.array([0.0, 0.01, 0.02, 0.03, 0.04])  # mean 0.02, s² = 0.00025
    metric = Metric("accuracy", "accuracy", "accuracy")
    found = comparison.Verdict(metric, np.zeros(5), gains, 1 / 4, ())
    reach = 2.7764 * np.sqrt(0.00025 * (1 / 5 + 1 / 4))
    assert found.interval == pytest.approx((0.02 - reach, 0.02 + reach), abs=1e-5)
    assert found.winner is None  # the uncorrected interval starts just above 0
    assert comparison.Verdict(metric, gains + 0.02, np.zeros(5), 1 / 4, ()).winner == "linear"


def test_disagreements_are_the_rows_that_libsvms_models_class_differently():
    linear, rbf = (each.result() for each in comparison.contenders(experiment(), ()).values())
    Z, y = rbf.split.train.Z, rbf.train.y
    first, second = (SVC(kernel=k, C=10, gamma=1).fit(Z, y).predict(Z) for k in ("linear", "rbf"))
    expected = np.flatnonzero(first != second)
    assert comparison.disagreements(rbf, [linear, rbf]).tolist() == expected.tolist()


def test_disagreements_follow_the_row_when_one_model_had_a_sample():
    trial = experiment()
    linear, rbf = trial.changed(kernel="linear").result(), trial.result()
    some = np.arange(199, 0, -2)
    part = Rows(rbf.split.train.data.take(some), rbf.split.train.Z[some])
    sampled = trial.fit(replace(rbf.split, train=part))
    differs = sampled.train.predicted != linear.train.predicted[some]
    assert comparison.disagreements(sampled, [linear]).tolist() == np.flatnonzero(differs).tolist()
    assert comparison.disagreements(linear, [sampled]).tolist() == sorted(some[differs])


def test_moving_gamma_leaves_the_linear_fit_alone():
    before, after = (comparison.contenders(experiment(gamma=gamma), ()) for gamma in (1.0, 2.0))
    assert before["linear"] == after["linear"]
    assert before["rbf"] != after["rbf"]

from dataclasses import replace

import numpy as np
import pytest
import sklearn.svm
from sklearn.datasets import make_moons
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svm_playground.experiment import estimators
from svm_playground.experiment.result import NeedsPoints
from svm_playground.experiment.search import tuning
from svm_playground.experiment.search.axes import Axes
from svm_playground.experiment.search.cells import KernelGrid, SearchPass
from svm_playground.experiment.search.validation import validation
from svm_playground.figures import tune_maps
from svm_playground.jobs import Interrupted
from tests.helpers import experiment, table_text, uploaded

SMALL = {"grid_c": (-1, 5), "grid_gamma": (-5, 1)}


def tuned(trial, **options):
    return tuning.tune(trial, **options)


def drawn_pass(rows, error=0.01):
    """A pass from a picture: a row for each C, a digit for each γ; x did not converge."""
    marks = np.array([list(row) for row in rows])[:, None]
    score = np.where(marks == "x", "9", marks).astype(float) / 10
    axes = Axes("rbf", tuple(range(len(rows))), tuple(range(len(rows[0]))))
    everywhere = np.ones(marks.shape)
    grid = KernelGrid(
        axes, score, error * everywhere, everywhere, marks != "x", everywhere > 0, everywhere < 0
    )
    return SearchPass(None, (grid,), 1.0)


@pytest.mark.parametrize(
    ("rows", "error", "peak", "recommended"),
    [
        (["81000", "00777", "00777", "00777"], 0.1, (0, 0), (2, 3)),
        (["81000", "00777", "00777", "00777"], 0.09, (0, 0), (0, 0)),
        (["0000", "0077", "7700", "0000"], 0, (1, 2), (1, 2)),  # a tie goes to the smaller C
        (["7777", "7777", "7777"], 0, (1, 1), (1, 1)),  # and then to the smaller γ
        (["xxx5", "xxx0", "xxx0"], 0, (0, 3), (0, 3)),
    ],
)
def test_the_middle_of_the_plateau_is_recommended(rows, error, peak, recommended):
    found = drawn_pass(rows, error)
    assert (found.peak.log_C, found.peak.log_gamma) == peak
    assert (found.recommended.log_C, found.recommended.log_gamma) == recommended


def test_the_default_grid_and_a_finer_pass_around_its_choice():
    found = tuned(experiment(grid_gamma=()))
    (coarse,), (fine,) = found.coarse.grids, found.fine.grids
    assert coarse.axes == Axes("rbf", tuple(range(-5, 16, 2)), tuple(range(-9, 8, 2)))
    assert not found.edges
    centre = found.coarse.recommended
    assert tuple(range(centre.log_C - 2, centre.log_C + 3)) == fine.axes.C
    assert found.peak.score - found.peak.error <= found.recommended.score <= found.peak.score
    assert (found.tuned.C, found.tuned.kernel) == (2**found.recommended.log_C, "rbf")
    drawn = tune_maps.score_map(found)
    assert {"plateau", "recommended", "peak"} <= {trace.get("name") for trace in drawn["data"]}
    assert [note["text"] for note in drawn["layout"]["annotations"]] == ["scale, auto"]
    assert tune_maps.cell_at(coarse, 0, 3.9, -1.8).key == "rbf_3_-1"


@pytest.mark.parametrize("metric", ["accuracy", "f1", "auc"])
def test_a_cell_scores_what_scikit_learn_does_on_the_same_folds(metric):
    found = tuned(experiment(metric=metric, **SMALL))
    cell, folds = found.recommended, found.coarse.validation
    model = sklearn.svm.SVC(C=2.0**cell.log_C, gamma=2.0**cell.log_gamma)
    scoring = {"f1": make_scorer(f1_score, pos_label="1"), "auc": "roc_auc"}.get(metric)
    pipeline, data = make_pipeline(StandardScaler(), model), folds.data
    expected = cross_val_score(pipeline, data.X, data.y, cv=folds.folds, scoring=scoring)
    assert cell.score == pytest.approx(expected.mean(), rel=1e-3)
    assert cell.error == pytest.approx(expected.std(ddof=1) / np.sqrt(5), rel=0.02, abs=1e-4)


def test_a_target_is_standardised_on_each_folds_own_training_rows(monkeypatch):
    monkeypatch.setattr(estimators, "TOL", 1e-6)
    underfit = {"grid_c": (-5, -5), "grid_gamma": (-5, -5)}  # so that the score depends on C
    found = tuned(experiment("diabetes", metric="mse", **underfit))
    cell, folds = found.recommended, found.coarse.validation
    X, y, errors = folds.data.X.to_numpy(), folds.data.y, []
    for train, test in folds.folds:
        unit = y[train].std()
        numbers = {"C": 2.0**cell.log_C, "gamma": 2.0**cell.log_gamma, "tol": 1e-6}
        model = sklearn.svm.SVR(epsilon=cell.values["epsilon"] / unit, **numbers)
        pipeline = make_pipeline(StandardScaler(), model).fit(X[train], y[train] / unit)
        errors.append(np.mean((pipeline.predict(X[test]) * unit - y[test]) ** 2))
    assert -cell.score == pytest.approx(np.mean(errors), rel=1e-5)
    assert cell.error == pytest.approx(np.std(errors, ddof=1) / np.sqrt(5), rel=2e-3)


def test_held_out_rows_take_no_part():
    random = np.random.default_rng(0)
    train, test, other = (
        table_text("uvy", [(u, v, int(u * v > 0)) for u, v in scale * random.normal(size=(60, 2))])
        for scale in (1, 1, 1000)
    )
    first, second = (tuned(uploaded(train, held_out, **SMALL)) for held_out in (test, other))
    assert list(first.coarse.cells()) == list(second.coarse.cells())
    assert len(tuned(experiment(holdout=0.25, **SMALL)).fine.validation.data.y) == 150


def test_a_peak_on_the_edge_is_reported_and_the_grid_can_grow():
    trial = experiment(grid_c=(-1, 5), grid_gamma=(-9, -3))
    found = tuned(trial)
    assert found.edges == {"grid_c": 1, "grid_gamma": 1}
    assert found.extension == {"grid_c": (-1, 9), "grid_gamma": (-9, 1)}
    wider = tuned(replace(trial, settings=replace(trial.settings, **found.extension)))
    assert wider.peak.score > found.peak.score


@pytest.mark.parametrize("unit", [1e-3, 1, 1e3])
def test_the_range_of_gamma_follows_the_data(unit):
    X, y = make_moons(80, noise=0.2, random_state=0)
    text = table_text("uvy", [(*x, label) for x, label in zip(X * unit, y, strict=True)])
    found = tuned(uploaded(text, scaling="none", grid_gamma=()))
    assert found.recommended.score > 0.9 and not found.edges
    assert 0.1 < found.tuned.gamma * unit**2 < 30


def test_a_peak_on_the_edge_that_is_tied_with_inner_cells_is_no_cause_for_warning():
    assert tuning.Tuning(None, drawn_pass(["0000", "0880", "0009"], 0.1)).edges == {}
    assert tuning.Tuning(None, drawn_pass(["0000", "0008", "0009"], 0.1)).edges == {"grid_gamma": 1}


@pytest.mark.parametrize("data", ["imbalanced", "parabola"])
def test_a_cell_of_nu_scores_what_scikit_learn_does(data):
    found = tuned(experiment(data, model="nu", size=120, metric="auto", **SMALL))
    cell, folds = found.recommended, found.coarse.validation
    numbers = {name: value for name, value in cell.values.items() if name != "hard"}
    model = (sklearn.svm.NuSVR if "C" in numbers else sklearn.svm.NuSVC)(**numbers)
    pipeline = make_pipeline(StandardScaler(), model)
    expected = cross_val_score(pipeline, folds.data.X, folds.data.y, cv=folds.folds)
    assert cell.score == pytest.approx(expected.mean(), abs=2e-3)
    assert found.tuned.nu == numbers["nu"] <= estimators.largest_nu(found.settings, folds.split)
    assert "recommended" in {trace.get("name") for trace in tune_maps.score_map(found)["data"]}


def test_an_infeasible_or_collapsed_nu_is_marked_and_not_recommended():
    trial = experiment("imbalanced", model="nu", grid_kernels=("linear",))
    trial = trial.changed(grid_nu=(0.01, 0.17, 0.9))  # the largest feasible is 0.18
    assert [cell.converged for cell in tuned(trial).coarse.cells()] == [False, True, False]


def test_without_a_target_there_is_nothing_to_tune():
    with pytest.raises(NeedsPoints, match="no target"):
        tuned(experiment(task="outliers"))


def test_cancelling_keeps_the_finished_cells():
    kept = []

    def report(fraction, status, partial=None):
        kept.extend([partial] if partial else [])
        if kept and kept[-1].recommended:
            raise Interrupted

    with pytest.raises(Interrupted):
        tuned(experiment(size=1500, noise=0.4, grid_full=True), report=report)
    assert 0 < len(list(kept[-1].coarse.cells())) < np.prod(kept[-1].coarse.grids[0].axes.shape)
    assert not kept[-1].edges
    assert tune_maps.score_map(kept[-1])["data"][0]["showscale"]


def test_cells_that_overflow_are_marked_and_not_recommended():
    rows = [(1e14 * (k + 1), k % 2) for k in range(12)]
    options = {"scaling": "none", "degree": 20, "grid_kernels": ("poly",), "holdout": 0}
    found = tuned(uploaded(table_text("uy", rows), **options, **SMALL))
    assert found.recommended is None
    assert "did not converge" in {trace.get("name") for trace in tune_maps.score_map(found)["data"]}
    with pytest.raises(ValueError, match="No cell of the grid converged"):
        _ = found.tuned


def test_a_class_of_one_row_is_trained_on_and_never_scored():
    rows = [(k * 0.37 % 1 + k % 2, "ab"[k % 2]) for k in range(20)] + [(5.5, "odd")]
    trial = uploaded(table_text("uy", rows), holdout=0, **SMALL)
    folds = validation(trial.split(), trial.settings)
    assert all(20 in train and 20 not in test for train, test in folds.folds)
    assert tuned(trial).notes == [
        "Class odd has one row, which every fold trains on and none scores."
    ]


def test_few_rows_get_fewer_folds_or_a_prompt():
    assert tuned(experiment(size=5, **SMALL)).notes == ["There are rows enough for only 3 folds."]
    with pytest.raises(NeedsPoints, match="needs 4 training rows"):
        tuned(experiment(size=5, holdout=0.5))


def test_logistic_regression_is_searched_over_c_alone():
    found = tuned(experiment("iris", model="logistic", **SMALL))
    assert found.coarse.grids[0].axes == Axes("linear", (-1, 1, 3, 5))
    assert found.recommended.score > 0.9

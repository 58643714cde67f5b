"""The search of large data: a sample, then a walk on all rows. Also its folds and its storing."""

import json
from pathlib import Path

import numpy as np
import pytest
import sklearn.svm
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_classification
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svm_playground.experiment.result import NeedsPoints
from svm_playground.experiment.search import cells, comparison, stored, sweeps, tuning, walk
from svm_playground.experiment.search import validation as validations
from svm_playground.figures import tune_maps
from svm_playground.jobs import Interrupted
from tests.helpers import experiment, table_text, uploaded

MODERATE = {"grid_c": (-5, 9), "grid_gamma": ()}


def walked(trial):
    folds = tuning.validation_of(trial)
    return walk.search(folds, tuning.coarse_axes(folds.split, trial.settings), lambda _: None)


def assert_near_the_full_grids_peak(found):
    full = cells.search(found.validation, [grid.axes for grid in found.grids], lambda _: None)
    pick = next(cell for cell in full.cells() if cell.key == found.recommended.key)
    assert pick.score >= full.peak.score - full.peak.error
    exact = [cell for cell in found.cells() if not cell.sampled]
    assert 0 < len(exact) < len(list(full.cells())) / 4


@pytest.fixture(scope="module")
def spirals():
    return tuning.tune(experiment("spirals", size=1500, noise=0.2, grid_gamma=()))


@pytest.mark.parametrize("name", ["svmguide1", "svmguide3.txt", "winequality-red.csv"])
def test_the_pick_on_a_real_file_is_within_one_standard_error_of_the_peak(shared_data, name):
    assert_near_the_full_grids_peak(walked(uploaded(shared_data / name, **MODERATE)))


def test_a_rare_class_is_not_lost_in_the_sample():
    X, y = make_classification(2000, 6, weights=[0.98], flip_y=0, class_sep=1.5, random_state=1)
    text = table_text("abcdefy", [(*x, label) for x, label in zip(X, y, strict=True)])
    assert_near_the_full_grids_peak(walked(uploaded(text, metric="f1", holdout=0, **MODERATE)))


def test_a_cell_of_all_rows_scores_what_scikit_learn_does(spirals):
    cell, folds = spirals.recommended, spirals.coarse.validation
    model = make_pipeline(StandardScaler(), sklearn.svm.SVC(**cell.axes.params((0, 0, 0))))
    expected = cross_val_score(model, folds.data.X, folds.data.y, cv=folds.folds)
    assert not cell.sampled and cell.score == pytest.approx(expected.mean(), abs=1e-3)


def test_the_map_is_whole_and_marks_the_cells_from_a_sample(spirals):
    heat, *traces = tune_maps.score_map(spirals)["data"]
    assert heat["z"].shape == (9, 11) and np.isfinite(heat["z"]).all()
    (marked,) = (t for t in traces if t.get("name") == "on a sample of 350 rows")
    sampled = {(c.log_C, c.log_gamma) for c in spirals.coarse.cells() if c.sampled}
    assert set(zip(marked["x"], marked["y"], strict=True)) == sampled
    assert f"{99 - len(sampled)} cells had all 1,500 rows" in spirals.notes[0]


def test_the_full_grid_is_there_when_asked_for():
    found = tuning.tune(experiment(size=1500, grid_c=(-5, 5), grid_full=True))
    assert found.fine and not any(cell.sampled for cell in found.coarse.cells())


def test_a_search_that_is_stopped_during_the_walk_recommends_a_cell_of_all_rows():
    kept = []

    def report(fraction, status, partial=None):
        kept.append(partial)
        if partial and any(not cell.sampled for cell in partial.coarse.cells()):
            raise Interrupted

    with pytest.raises(Interrupted):
        tuning.tune(experiment(size=1500, noise=0.4), report)
    assert not kept[-1].recommended.sampled and kept[-1].coarse.fraction < 1


def numbered_rows(kind):
    """A file whose feature `unit` tells each row's group, moment or original."""
    random = np.random.default_rng(0)
    unit = np.repeat(np.arange(300), 4)
    x = random.normal(size=300)[unit] + (0 if kind == "auto" else random.normal(size=1200))
    rows = zip(unit, unit + 0.5, x.round(4), np.where(x > 0, "a", "b"), strict=True)
    split = kind if kind == "auto" else f"{kind}:key"
    roles = (("unit", "number"), ("key", "drop"))
    text = table_text(["key", "unit", "x", "y"], rows)
    return uploaded(text, split="random" if kind == "auto" else split, roles=roles, scaling="none")


@pytest.mark.parametrize("kind", ["group", "time", "auto"])
def test_no_group_copy_or_later_row_crosses_a_fold_of_any_search(kind, monkeypatch):
    seen, run_cells = [], validations.svm.search.grid.run_cells

    def spy(folds, *rest):
        seen.extend((fold.Z[:, 0], fold.Z_test[:, 0]) for fold in folds)
        run_cells(folds, *rest)

    monkeypatch.setattr(validations.svm.search.grid, "run_cells", spy)
    monkeypatch.setattr(walk, "MIN_SAMPLE", 100)
    monkeypatch.setattr(comparison, "LOG_C", (-9, -7))
    monkeypatch.setattr(comparison, "MAX_ROWS", 600)
    monkeypatch.setattr(sweeps, "MAX_ROWS", 100)
    trial = numbered_rows(kind).changed(folds=3, grid_c=(-1, 1), grid_gamma=(-3, -1))
    held_out = trial.split().test.Z[:, 0]
    for work in walked, sweeps.sweep, comparison.verdict:
        seen.clear()
        work(trial)
        assert len(seen) >= 3
        for train, test in seen:
            assert not np.isin(train, test).any() and not np.isin(held_out, [*train, *test]).any()
            assert kind != "time" or train.max() < test.min()


def test_too_few_groups_for_folds_name_the_column():
    rows = [("ab"[k % 2], k * 0.37 % 1, k % 3 == 0) for k in range(40)]
    text = table_text(["site", "x", "y"], [*rows, *(("c", x, y) for _, x, y in rows[:8])])
    trial = uploaded(text, split="group:site", holdout=0)
    folds = validations.validation(trial.split(), trial.settings)
    assert "only 3 folds" in folds.notes[-1]
    with pytest.raises(NeedsPoints, match="too few values of site"):
        folds.within(np.flatnonzero(folds.split.rule.values(folds.data) == "a"))


@pytest.mark.parametrize(
    "settings",
    [
        {"size": 1500},
        {"data": "parabola", "grid_c": (1, 3)},
        {"model": "nu", "grid_nu": (0.01, 0.5)},
    ],
)
def test_a_stored_search_opens_as_it_was(settings):
    trial = experiment(**settings, grid_kernels=("linear", "rbf"))
    found = tuning.tune(trial)
    again = stored.from_data(json.loads(json.dumps(stored.as_data(found), allow_nan=False)), trial)
    assert (again.recommended, again.peak, again.notes) == (
        found.recommended, found.peak, found.notes
    )  # fmt: skip
    for ours, theirs in zip(again.passes, found.passes, strict=True):
        assert repr(list(ours.cells())) == repr(list(theirs.cells()))


SMALL = experiment(size=40, grid_c=(1, 3), grid_gamma=(-1, 1))


@pytest.fixture(scope="module")
def small_search():
    return json.dumps(stored.as_data(tuning.tune(SMALL)))


def test_a_search_stored_in_version_1_still_opens():
    data = json.loads((Path(__file__).parent / "fixtures" / "search-v1.json").read_text())
    old, new = stored.from_data(data, SMALL).recommended, tuning.tune(SMALL).recommended
    assert (old.key, old.score) == (new.key, pytest.approx(new.score))


@pytest.mark.parametrize(
    "change",
    [{"noise": 0.16}, {"scaling": "minmax"}, {"folds": 4}, {"metric": "auc"}, {"grid_c": (1, 5)},
     {"balanced": True}],
)  # fmt: skip
def test_a_stored_search_of_other_rows_or_settings_is_refused(small_search, change):
    with pytest.raises(ValueError, match="other rows or settings"):
        stored.from_data(json.loads(small_search), SMALL.changed(**change))


@given(st.data(), st.sampled_from([None, "x", -1, 1e400, 10**400, [], [[]], {}, [None], ["rbf"]]))
def test_a_damaged_search_is_refused_or_can_be_drawn(small_search, choices, damage):
    data = part = json.loads(small_search)
    while True:
        key = choices.draw(
            st.sampled_from(list(part if isinstance(part, dict) else range(len(part))))
        )
        if not (
            isinstance(part[key], dict | list) and part[key] and choices.draw(st.integers(0, 5))
        ):
            break
        part = part[key]
    part[key] = damage
    try:
        found = stored.from_data(data, SMALL)
    except ValueError as problem:
        assert "stored search" in str(problem)
    else:
        assert all(tune_maps.score_map(found, each)["data"] for each in found.passes)

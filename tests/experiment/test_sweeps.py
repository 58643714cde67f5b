import pytest
import sklearn.svm
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svm_playground.experiment.search import sweeps
from svm_playground.experiment.search.validation import validation
from svm_playground.figures.sweeps import figures_of
from tests.helpers import experiment


def stills(sweep):
    return [point for point in sweep.points if point.value in sweep.stills]


def test_the_gamma_sweep_of_the_moons():
    trial = experiment()
    sweep = sweeps.sweep(trial)
    assert [(point.value, point.trained, point.free, point.bound) for point in stills(sweep)] == [
        (0.01, 0.845, 3, 70),
        (0.1, 0.92, 5, 56),
        (1, 0.995, 13, 8),
        (100, 1.0, 188, 0),
    ]
    folds = validation(trial.split(), trial.settings)
    for point in stills(sweep):
        model = make_pipeline(StandardScaler(), sklearn.svm.SVC(C=10, gamma=point.value))
        expected = cross_val_score(model, folds.data.X, folds.data.y, cv=folds.folds)
        assert point.validated == pytest.approx(expected.mean())


def test_the_epsilon_sweep_of_the_tube():
    found = stills(sweeps.sweep(experiment("parabola", sweep="epsilon", C=100.0, gamma=0.1)))
    counts = [(point.value, point.free, point.bound) for point in found]
    assert counts == [(0.05, 4, 87), (0.1, 4, 78), (0.5, 4, 21), (1, 4, 0)]
    errors = [point.result.train.mse for point in found]
    assert errors == pytest.approx([0.1914, 0.1939, 0.1971, 0.2082], abs=2e-4)


def test_each_value_starts_from_the_last_solution():
    warm = sweeps.sweep(experiment(sweep="C")).points[:12]
    cold = [experiment(C=point.value).result() for point in warm]
    steps = [
        sum(result.model.n_iter_[0] for result in results)
        for results in ([point.result for point in warm], cold)
    ]
    assert steps[0] < steps[1]
    assert [point.trained for point in warm] == [result.train.score for result in cold]


@pytest.mark.parametrize("name", ["gamma", "C"])
def test_the_sigmoid_gives_a_fresh_fits_model_at_every_value(name):
    trial = experiment("xor", kernel="sigmoid", gamma=10.0, sweep=name)
    for point in sweeps.sweep(trial).points:
        fresh = trial.changed(**{name: point.value}).result()
        assert point.result.support.tolist() == fresh.support.tolist()


@pytest.mark.parametrize(
    ("data", "settings"),
    [("moons", {}), ("three_blobs", {}), ("parabola", {}), ("moons", {"task": "outliers"})],
)
def test_nu_lies_between_the_shares_of_bound_and_of_all_support_vectors(data, settings):
    sweep = sweeps.sweep(experiment(data, model="nu", sweep="nu", size=90, **settings))
    assert len(sweep.points) > 12 and len(stills(sweep)) > 2
    for point in sweep.points:
        bound, support = point.shares(pair=2)
        assert bound - 1e-9 <= point.value <= support + 1e-9
    assert "ν" in {trace.get("name") for trace in figures_of(sweep, 2).counts["data"]}


def test_without_a_target_a_sweep_shows_the_rows_flagged_instead_of_scores():
    shown = figures_of(sweeps.sweep(experiment(task="outliers", size=60)))
    assert shown.sweep.metric is None and shown.sweep.name == "gamma"
    assert shown.scores["data"][0]["name"] == "flagged as odd"


def test_with_many_features_a_sweep_is_in_the_margin_view_unless_a_slice_is_asked_for():
    for data in "iris", "diabetes":
        for view, drawn in ("auto", "margin"), ("features", "plane"):
            sweep = sweeps.sweep(experiment(data, view=view, sweep="C", folds=2))
            assert {(p.picture.view, p.picture.is_surface) for p in sweep.points} == {
                (drawn, False)
            }
            assert len(figures_of(sweep).animation["frames"]) == len(sweep.points)


def test_nu_and_the_number_that_it_replaces_stand_in_for_each_other():
    assert sweeps.swept(experiment(model="nu", sweep="C").settings, "classification") == "nu"
    assert sweeps.swept(experiment(sweep="nu").settings, "regression") == "epsilon"
    assert sweeps.swept(experiment(kernel="linear").settings, "regression") == "C"


def test_typed_values_join_the_sweep_and_widen_it():
    sweep = sweeps.sweep(experiment(size=40, sweep="C", stills=(0.0, 1e-5, 0.123), hard=True))
    assert [point.value for point in stills(sweep)] == [1e-5, 0.123]
    assert sweep.notes == ("A sweep of C sets the hard margin aside.",)


def test_values_with_no_hard_margin_are_left_out_and_counted():
    sweep = sweeps.sweep(experiment(size=60, noise=0.3, hard=True))
    assert sweep.points[0].value > 0.001
    assert all(point.bound == 0 and point.trained == 1 for point in sweep.points)
    assert "cannot be separated" in sweep.notes[0]


def test_large_data_is_swept_on_a_labelled_sample(monkeypatch):
    monkeypatch.setattr(sweeps, "MAX_ROWS", 50)
    picture = sweeps.sweep(experiment()).points[0].picture
    assert len(picture.xy) == 50
    assert picture.split.notes == ["Fitted on a stratified sample: 50 of 200 training rows."]


def test_the_film_sends_its_points_once():
    animation = figures_of(sweeps.sweep(experiment(size=40))).animation
    moving = {animation["data"][k].get("name") for k in animation["frames"][0]["traces"]}
    assert "boundary" in moving and not moving & {"class 0", "class 1"}
    assert animation["frames"][animation["layout"]["meta"]["start"]]["name"] == "γ = 1"

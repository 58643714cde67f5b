import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, NuSVC

from svm_playground.experiment import Experiment
from svm_playground.experiment.result import NeedsPoints
from svm_playground.experiment.teaching import pairs
from svm_playground.experiment.teaching.replay import FOUR_POINTS, MAX_STEPS, replay
from svm_playground.figures import smo
from tests.helpers import experiment, table_text, uploaded


def test_four_points_end_at_the_answer_by_hand():
    end = replay(Experiment(FOUR_POINTS)).at(MAX_STEPS)
    assert end.machine.alpha == pytest.approx([0.5, 0.5, 1, 0])
    assert end.machine.estimator.coef_[0] == pytest.approx([1, -1])
    assert end.machine.solved.intercept == pytest.approx(-1)
    assert end.machine.width == pytest.approx(2**0.5)


def test_the_steps_end_where_libsvm_does():
    steps = replay(experiment())
    end, train = steps.at(MAX_STEPS), steps.result.split.train
    oracle = SVC(C=10, gamma=1, tol=1e-9).fit(train.Z, train.data.y)
    assert steps.finished
    assert end.machine.f == pytest.approx(oracle.decision_function(train.Z), abs=1e-3)
    assert np.bincount(end.machine.group).tolist() == [179, 13, 8]


def test_each_step_is_the_one_that_the_page_describes():
    steps = replay(experiment(size=40, C=1.0))
    K = rbf_kernel(steps.result.split.train.Z, gamma=1)
    for count in range(1, len(steps.moves) + 1):
        before, after = steps.at(count - 1), steps.at(count)
        (i, j), y, beta = after.move.pair, before.machine.y, before.machine.solved.beta
        g = y - K @ beta
        rises, falls = beta < np.maximum(y, 0), beta > np.minimum(y, 0)
        curvature = np.maximum(2 - 2 * K[i], 1e-15)
        gains = np.where(falls & (g < g[i]), (g[i] - g) ** 2 / (2 * curvature), 0)
        assert before.gradient == pytest.approx(g, abs=1e-6)
        assert before.violation == pytest.approx(g[rises].max() - g[falls].min(), abs=1e-6)
        assert (g[i], gains[j]) == pytest.approx((g[rises].max(), gains.max()), abs=1e-6)
        assert after.move.unclipped == pytest.approx((g[i] - g[j]) / curvature[j], abs=1e-5)
        assert after.alphas(after.move.clipped) == pytest.approx(after.machine.alpha[[i, j]])
        assert before.machine.dual - 1e-9 <= after.machine.dual <= after.machine.primal + 1e-9
    assert {move.is_clipped for move in steps.moves} == {True, False}


def test_a_pair_of_classes_is_the_playgrounds_machine():
    iris = experiment("iris")
    assert replay(iris, pair=2).at(MAX_STEPS).machine.dual == pytest.approx(
        iris.result().machines[2].dual, rel=1e-4
    )


def test_a_large_table_is_thinned_and_keeps_its_rare_class():
    rows = [(k % 97, k * 7 % 31, "rare" if k == 5 else "common") for k in range(3000)]
    split = replay(uploaded(table_text("abc", rows), holdout=0.0)).result.split
    assert len(split.train) <= pairs.MAX_ROWS
    assert set(split.train.data.y) == {"rare", "common"}
    assert "of 3,000" in split.notes[0]


@pytest.mark.parametrize("scene", [experiment(removed=frozenset(range(200))), experiment("sine")])
def test_data_without_two_classes_asks_for_them(scene):
    with pytest.raises(NeedsPoints, match="two classes"):
        replay(scene)


@pytest.mark.parametrize(
    "scene",
    [
        experiment("messages"),
        experiment(size=5),
        experiment("wine", strategy="ovr"),
        experiment(kernel="sigmoid", gamma=2.0, coef0=0.0),
        experiment("separable", hard=True, kernel="linear"),
        experiment("imbalanced", balanced=True),
        experiment("xor", noise=0.0, kernel="linear"),
        uploaded(table_text("ab", [(k / 3, "xy"[k > 6]) for k in range(14)])),
    ],
)
def test_every_chart_has_finite_axes_at_the_start_and_the_end(scene):
    steps = replay(scene)
    for moment in map(steps.at, (0, 1, MAX_STEPS)):
        charts = smo.pair_plot, smo.box_chart, smo.alpha_bars, smo.gradient_chart
        for figure in [*(draw(moment) for draw in charts), smo.objective_chart(steps, moment)]:
            for name in ("xaxis", "yaxis"):
                low, high = figure["layout"][name].get("range", (0, 1))
                assert -np.inf < low < high < np.inf


@pytest.mark.parametrize("data", ["moons", "iris"])
def test_with_nu_the_steps_end_at_libsvms_nu_machine(data):
    steps = replay(experiment(data, model="nu", nu=0.3, gamma=1.0, balanced=True, hard=True))
    train = steps.result.split.train
    oracle = NuSVC(nu=0.3, gamma=1.0, tol=1e-8).fit(train.Z, train.data.y)
    assert steps.nu == 0.3
    end = steps.at(len(steps.moves)).machine
    assert end.f == pytest.approx(oracle.decision_function(train.Z), abs=0.01)


def test_odd_rows_have_no_steps_and_are_told_so():
    with pytest.raises(ValueError, match="has no target"):
        replay(experiment(task="outliers"))

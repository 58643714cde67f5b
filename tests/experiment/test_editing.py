from dataclasses import replace

import numpy as np
import pytest

from svm_playground.experiment import Experiment, editing, explain
from svm_playground.experiment.result import NeedsPoints
from svm_playground.settings import Settings
from svm_playground.settings.fields import MAX_PLACED, Point
from tests.helpers import experiment


def drawn(points, data="moons", **settings):
    """An experiment on just these (x, y, class) points, unscaled."""
    base = replace(Settings.of(data), scaling="none", **settings)
    base = editing.remove(base, range(base.size))
    for point in points:
        base = editing.add(base, *point)
    return Experiment(base)


def pruned(before):
    ids = before.split.train.data.rows
    idle = set(ids) - set(ids[before.result.support])
    return Experiment(editing.remove(before.result.settings, idle)).picture()


@pytest.mark.parametrize("data", ["moons", "imbalanced", "parabola"])
def test_deleting_all_but_the_support_vectors_moves_nothing(data):
    before = experiment(data, gamma="scale", balanced=True, holdout=0.2).picture()
    after = pruned(before)
    assert len(after.xy) == len(before.result.support) < len(before.xy)
    assert len(after.split.test) == len(before.split.test)
    np.testing.assert_allclose(after.mesh.f, before.mesh.f, atol=1e-3)
    assert "Nothing moved" in explain.after_pruning(before, after)


def test_b_can_move_when_no_support_vector_is_free():
    points = [(0, 0, 0), (-1, 0, 0), (1, 0, 1)]
    before = drawn(points, kernel="linear", C=0.1).picture()
    assert "b moved by" in explain.after_pruning(before, pruned(before))


def test_four_points_give_the_answer_worked_by_hand():
    points = [(0, 0, 0), (2, 2, 0), (2, 0, 1), (3, 0, 1)]
    [machine] = drawn(points, kernel="linear", C=1000.0).result().machines
    np.testing.assert_allclose(machine.alpha, [0.5, 0.5, 1, 0], atol=1e-4)
    assert machine.width == pytest.approx(2**0.5, abs=1e-4)


@pytest.mark.parametrize("points", [[], [(0, 0, 1), (1, 1, 1)]])
def test_half_drawn_data_gets_a_prompt(points):
    picture = drawn(points).picture()
    assert isinstance(picture.problem, NeedsPoints)
    assert len(picture.xy) == len(points)


def test_a_third_class_can_be_drawn():
    settings = editing.add(Settings(), 2.0, 1.5, 2)
    result = Experiment(replace(settings, balanced=True)).result()
    assert (result.split.classes, len(result.machines)) == (("0", "1", "2"), 3)


def test_a_far_point_widens_the_plot():
    picture = Experiment(editing.add(Settings(), 50.0, 0.0, 1)).picture()
    assert picture.plane.extent[0][1] > 50


def test_points_past_the_limits_are_refused():
    full = replace(Settings(), placed=tuple(Point(n, 0, 0, 0) for n in range(MAX_PLACED - 1)))
    full = editing.add(full, 1, 1, 0)
    with pytest.raises(ValueError, match="At most 1,000"):
        editing.add(full, 1, 1, 0)
    with pytest.raises(ValueError, match="coordinates"):
        editing.add(Settings(), float("nan"), 1, 0)


@pytest.mark.parametrize("data", ["moons", "three_blobs", "parabola", "iris", "messages"])
def test_the_pulls_at_a_probe_sum_to_f(data):
    picture = experiment(data, view="features").picture()
    mesh = picture.mesh
    found = explain.probe(picture, picture.result.machines[-1], mesh.xs[40], mesh.ys[1])
    assert found.f == pytest.approx(mesh.f[1, 40, -1], abs=1e-4)


def test_a_drawing_has_its_share_held_out_and_an_edit_moves_no_point_across():
    trial = drawn([(k % 7, k // 7, int(k > 37)) for k in range(40)], holdout=0.25)
    split = trial.split()
    assert len(split.test) == pytest.approx(10, abs=1)
    assert set(split.train.data.y) == {"0", "1"}
    after = Experiment(editing.remove(trial.settings, [split.train.data.rows[5]])).split()
    assert after.test.data.rows.tolist() == split.test.data.rows.tolist()


def test_points_can_be_edited_without_a_target_and_keep_their_classes():
    trial = experiment(task="outliers")
    points = editing.points(trial.settings, trial.source().data)
    assert points == editing.points(Settings(), experiment().source().data)
    result = Experiment(editing.add(trial.settings, 9.0, 9.0, 0)).result()
    assert (len(result.train.y), result.train.predicted[-1]) == (201, "odd")

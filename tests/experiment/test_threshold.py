"""The cut on f(x): its tallies and the cheapest one, against counting by hand."""

import math

import numpy as np
import pytest
from sklearn.metrics import precision_score, recall_score

from svm_playground.experiment.threshold import Ranking, is_positive_flagged
from tests.experiment.test_editing import drawn as by_hand
from tests.helpers import table_text, uploaded


def drawn(seed):
    """Rounded values, so that many are tied, with either class the rarer."""
    random = np.random.default_rng(seed)
    positive = random.random(random.integers(5, 80)) < random.choice([0.2, 0.8])
    return (random.normal(size=len(positive)) + positive).round(1), positive


def flags_positive(positive):
    return positive.mean() <= 0.5


def ranked(f, positive):
    return Ranking.of(f, positive == flags_positive(positive), flags_positive(positive))


def cut_for_costs(f, positive, costs):
    return ranked(f, positive).cheapest_cut(costs)


def cost(f, positive, cut, costs):
    wanted, flagged = (side == flags_positive(positive) for side in (positive, f > cut))
    return costs[0] * np.sum(flagged & ~wanted) + costs[1] * np.sum(wanted & ~flagged)


@pytest.mark.parametrize("seed", range(12))
def test_a_tally_is_that_of_the_rarer_class_on_either_side(seed):
    f, positive = drawn(seed)
    rare = positive.mean() <= 0.5
    ranking = ranked(f, positive)
    for cut in (f[0], f.min() - 1, f.max(), 0.25):
        tally, options = ranking.tally(cut), {"pos_label": rare, "zero_division": np.nan}
        expected = [
            score(positive, f > cut, **options) for score in (precision_score, recall_score)
        ]
        np.testing.assert_allclose([tally.precision, tally.recall], expected)
        assert tally.share_flagged == pytest.approx(np.mean((f > cut) == rare))
        assert tally.cost((3, 7)) == pytest.approx(cost(f, positive, cut, (3, 7)) / len(f))


@pytest.mark.parametrize("costs", [(1, 1), (20, 80), (5, 1), (1, 1e6), (1e6, 1)])
def test_no_cut_is_cheaper_than_the_one_from_the_costs(costs):
    for seed in range(30):
        f, positive = drawn(seed)
        least = min(cost(f, positive, cut, costs) for cut in np.arange(-6, 7, 0.1) + 0.05)
        assert cost(f, positive, cut_for_costs(f, positive, costs), costs) == least


def test_the_cut_stays_at_zero_unless_moving_it_pays():
    f, positive = np.array([-2.0, -1.5, -0.1, 3.0]), np.array([False, False, False, True])
    assert cut_for_costs(f, positive, (1, 100)) == 0
    assert cut_for_costs(f + 1, positive, (1, 100)) == pytest.approx(2.45)


def test_rows_that_no_fold_scored_are_left_out():
    f = np.array([math.nan] * 4 + [-0.9, -0.7, -0.5])
    positive = np.array([False] * 4 + [True, False, True])
    assert cut_for_costs(f, positive, (1, 5)) < -0.9
    assert cut_for_costs(f, positive, (5, 1)) == pytest.approx(-0.6)
    assert cut_for_costs(f[:4], positive[:4], (1, 5)) == 0


def test_the_flagged_class_is_the_same_for_every_split_of_a_table():
    """Class a is the rarer overall, but not among the earlier rows."""
    rows = [
        (f"2020-01-{k + 1:02}", k * 0.37 % 1, "aab"[k % 3] if k < 21 else "b") for k in range(30)
    ]
    found = uploaded(table_text(["day", "u", "label"], rows), split="time:day")
    assert np.mean(found.result().train.y == "a") > 0.5
    assert not is_positive_flagged(found.result())
    assert not is_positive_flagged(found.on_all_rows().result())


def test_drawn_points_count_as_they_stand():
    for rare in (0, 1):
        points = [(0, 0, rare), (1, 1, 1 - rare), (0, 1, 1 - rare)]
        assert is_positive_flagged(by_hand(points).result()) == rare

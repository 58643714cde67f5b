import pytest

from svm_playground.experiment import Experiment
from svm_playground.experiment.teaching.replay import FOUR_POINTS
from svm_playground.jobs import no_progress
from svm_playground.settings import PageState
from svm_playground.web_page import animations, document
from tests.helpers import experiment


def test_every_step_of_a_small_problem_is_a_frame(charts_in):
    page = animations.solver_page(Experiment(FOUR_POINTS), PageState(), no_progress)
    for chart in charts_in(page):
        assert [f["name"] for f in chart["figure"]["frames"]] == [f"step {k}" for k in range(6)]
        assert chart["figure"]["layout"]["meta"]["notes"][-1].endswith("The dual is 1.")


def test_frames_are_left_out_evenly_to_keep_within_the_size(charts_in, monkeypatch):
    monkeypatch.setattr(document, "MAX_BYTES", 2_600_000)
    page = animations.solver_page(experiment(), PageState(), no_progress)
    assert len(page) < 2_600_000
    first, *others = ([f["name"] for f in c["figure"]["frames"]] for c in charts_in(page))
    assert others == [first, first]
    assert 5 < len(first) < 40
    assert first[0] == "step 0"


def test_data_without_the_animation_gets_its_reason():
    with pytest.raises(ValueError, match="more than two features"):
        animations.straightening_page(experiment("wine"), PageState(), no_progress)

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from svm_playground.experiment.advice import advise
from tests.experiment.test_editing import drawn
from tests.helpers import experiment, uploaded


def topics(trial):
    return {advice.topic: advice for advice in advise(trial.result())}


def test_a_sound_model_gets_no_advice():
    assert not topics(experiment())
    assert not topics(experiment("cancer"))


@pytest.mark.parametrize(
    ("topic", "trial", "evidence"),
    [
        ("unscaled", experiment("wine", scaling="none"), "proline"),
        ("one_class", experiment("imbalanced", C=0.05), "predicted to be class 0"),
        (
            "imbalanced",
            experiment("imbalanced", C=1.0),
            "200 training rows of class 0 to 20 of class 1",
        ),
        ("mostly_support", experiment(C=0.01), "200 of 200"),
        ("mostly_bound", experiment(C=0.1), "bound: C is small"),
        ("wide_gap", experiment("overlapping", gamma=100.0, holdout=0.3), "cross-validated"),
    ],
)
def test_advice_names_its_evidence_and_has_a_fix(topic, trial, evidence):
    advice = topics(trial)[topic]
    assert evidence in advice.evidence
    assert replace(trial.settings, **advice.fix.changes) != trial.settings


@pytest.mark.parametrize(
    ("topic", "trial"),
    [
        ("unscaled", experiment("wine", scaling="none")),
        ("one_class", experiment("imbalanced", C=0.05)),
        ("mostly_bound", experiment(C=0.1)),
        ("wide_gap", experiment("overlapping", gamma=100.0, holdout=0.3)),
    ],
)
def test_following_the_fix_cures_the_trouble(topic, trial):
    for _ in range(4):
        if advice := topics(trial).get(topic):
            trial = replace(trial, settings=replace(trial.settings, **advice.fix.changes))
    assert topic not in topics(trial)


def test_an_unfinished_fit_is_pointed_out():
    trial = replace(experiment(size=3000, noise=0.4, C=1000.0, gamma=30.0), time_limit=1e-4)
    assert topics(trial)["unfinished"].fix.changes == {"C": 100}


def test_a_tiny_class_is_pointed_out():
    assert (
        "only 2 training rows" in topics(experiment("imbalanced", size=30))["tiny_class"].evidence
    )


def test_a_change_is_offered_with_its_gain_and_only_if_it_has_one():
    assert "accuracy rises from 0." in topics(experiment(C=0.1))["mostly_bound"].fix.gain
    assert topics(experiment("imbalanced", C=10.0))["imbalanced"].fix is None
    # The same evidence, but no line does better.
    assert "mostly_bound" not in topics(experiment(kernel="linear", C=1.0))


def test_held_out_rows_choose_nothing():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(300, 3)), columns=list("abc"))
    frame = frame.assign(y=frame.a + random.normal(size=300), t=range(300))
    spoilt = frame.assign(y=frame.y.where(frame.t < 240, -5 * frame.y))
    first, second = (
        topics(uploaded(each.to_csv(index=False), target="y", split="time:t", gamma=20.0))
        for each in (frame, spoilt)
    )
    assert first == second
    assert first["wide_gap"].fix.changes == {"gamma": 5}


def test_balancing_drawn_points_changes_the_model():
    points = [(k % 5, k // 5, 0) for k in range(10)] + [(2.2, 1.4, 1), (3.1, 1.5, 1)]
    trial = drawn(points).changed(C=1.0)
    fix = next(item.fix for item in topics(trial).values() if item.fix)
    assert fix.label == "Balance the classes"
    balanced = trial.changed(**fix.changes)
    assert balanced.result().model.class_weight == pytest.approx({"0": 0.6, "1": 3})
    assert "imbalanced" not in topics(balanced)

from dataclasses import replace

import pytest

from svm_playground.experiment.advice import advise
from tests.helpers import experiment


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
        ("imbalanced", experiment("imbalanced"), "200 training rows of class 0 to 20 of class 1"),
        ("mostly_support", experiment(C=0.01), "200 of 200"),
        ("mostly_bound", experiment(C=0.1), "bound: C is small"),
        ("wide_gap", experiment("overlapping", gamma=100.0, holdout=0.3), "held-out is"),
        ("tiny_class", experiment("imbalanced", size=30), "only 2 training rows"),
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

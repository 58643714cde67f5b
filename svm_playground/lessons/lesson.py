"""A lesson, and the claims that it makes about its own plot."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svm_playground.experiment import Experiment
from svm_playground.lessons.measures import MEASURES
from svm_playground.settings import STAGES, Settings
from svm_playground.text import number

Changes = Mapping[str, Any]  # settings by name, already checked

TRENDS = ("rises", "falls", "same", "differs")
STILL = 1e-3
# What a visitor can change inside a lesson. The data set, its columns and the slice stay put.
ADJUSTABLE = [
    *("size", "noise", "seed", "holdout", "scaling"),
    *(name for name, stage in STAGES.items() if stage in ("edit", "model", "page")),
]


def changed(settings: Settings, changes: Changes) -> Settings:
    """Another data set brings its own defaults."""
    return replace(Settings.of(changes["data"]) if "data" in changes else settings, **changes)


@dataclass(frozen=True)
class Claim:
    """What the lesson `says` holds if `measure`, taken `at` each of some scenes, is as expected."""

    says: str
    measure: str
    at: tuple[Changes, ...]
    expect: str | tuple[float, float]  # one of `TRENDS`, or the range of every value

    def failure(self, settings: Settings) -> str:
        """What the solver finds instead; empty if the claim holds."""
        results = (Experiment(changed(settings, each)).result() for each in self.at)
        values = np.array([MEASURES[self.measure].of(result) for result in results], float)
        steps = np.diff(values)
        if isinstance(self.expect, str):
            trends = steps > 0, steps < 0, np.abs(steps) < STILL, np.abs(steps) >= STILL
            holds = trends[TRENDS.index(self.expect)]
        else:
            holds = (self.expect[0] <= values) & (values <= self.expect[1])
        found = ", ".join(map(number, values))
        wrong = f"“{self.says}”: expected {self.expect}, but {self.measure} is {found}."
        return "" if holds.all() else wrong


@dataclass(frozen=True)
class Question:
    ask: str
    answers: tuple[str, ...]
    right: int  # counted from 1
    reveal: str
    show: Changes  # the settings that make the answer visible


@dataclass(frozen=True)
class Lesson:
    name: str  # in links
    title: str
    text: str
    settings: Settings
    controls: tuple[str, ...]
    view: str
    facts: tuple[str, ...]
    beside: tuple[str, ...]
    below: tuple[str, ...]
    page: str
    question: Question
    claims: tuple[Claim, ...]

    def failures(self) -> list[str]:
        return [wrong for claim in self.claims if (wrong := claim.failure(self.settings))]

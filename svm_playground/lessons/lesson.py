"""A lesson, and the claims that it makes about its own plot."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_playground.experiment import Experiment
from svm_playground.lessons.measures import MEASURES
from svm_playground.settings import KINDS, STAGES, Setup
from svm_playground.settings.fields import Point
from svm_playground.text import number

Changes = Mapping[str, Any]  # settings by name, already checked

TRENDS = ("rises", "falls", "same", "differs")
STILL = 1e-3
# What a visitor can change inside a lesson. The data set, its columns and the slice stay put.
ADJUSTABLE = [
    *("size", "noise", "seed", "split", "holdout", "scaling"),
    *(name for name in KINDS if STAGES.get(name) not in ("data", "split", "view")),
]


def changed(setup: Setup, changes: Changes) -> Setup:
    """Another data set brings its own defaults."""
    return (Setup.of(changes["data"]) if "data" in changes else setup).changed(**changes)


@dataclass(frozen=True)
class Claim:
    """What the lesson `says` holds if `measure`, taken `at` each of some scenes, is as expected."""

    says: str
    measure: str
    at: tuple[Changes, ...]
    expect: str | tuple[float, float]  # one of `TRENDS`, or the range of every value

    def failure(self, setup: Setup) -> str:
        """What the solver finds instead; empty if the claim holds."""
        measure, setups = MEASURES[self.measure].of, (changed(setup, each) for each in self.at)
        values = np.array([measure(Experiment(s.settings).result(), s.page) for s in setups], float)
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
class Note:
    """Stands beside the plot for as long as the settings are those of `when`."""

    when: Changes
    text: str

    def applies(self, setup: Setup) -> bool:
        return all(setup[name] == value for name, value in self.when.items())


@dataclass(frozen=True)
class Lesson:
    name: str  # in links
    title: str
    text: str
    setup: Setup
    controls: tuple[str, ...]
    view: str
    facts: tuple[str, ...]
    beside: tuple[str, ...]
    below: tuple[str, ...]
    page_name: str
    question: Question | None
    notes: tuple[Note, ...]
    claims: tuple[Claim, ...]

    def showing(self, now: Setup) -> Changes:
        """What “Show me” changes. Points that the student has placed stay beside its own."""
        show = self.question.show if self.question else {}
        if "placed" not in show:
            return show
        known = {point[1:] for point in (*self.setup.settings.placed, *show["placed"])}
        points: dict[int, Point] = {point.id: point for point in show["placed"]}
        size, own = now.settings.size, [p for p in now.settings.placed if p[1:] not in known]
        for point in own:
            if point.id not in points:
                points[point.id] = point
            elif point.id >= size:  # an added point, which any free number suits
                number = 1 + max(*points, *(each.id for each in own))
                points[number] = point._replace(id=number)
        return {**show, "placed": tuple(points.values())}

    def failures(self) -> list[str]:
        return [wrong for claim in self.claims if (wrong := claim.failure(self.setup))]

"""What the pages show of a model. None of it changes a fit.

Field names, option keys and defaults are stored in users' links: relabel freely, never rename.
"""

from dataclasses import dataclass, field
from typing import Any

from svm_playground.models import MODELS
from svm_playground.settings.fields import (
    ChangeList,
    Choice,
    Choices,
    Field,
    Flag,
    LessonChanges,
    Number,
    Point,
    PointList,
)
from svm_playground.settings.table import KERNEL_TITLES


def state(default: Any, kind: Field, *, private: bool = False) -> Any:
    return field(default=default, metadata={"kind": kind, "private": private})


@dataclass(frozen=True)
class PageState:
    # fmt: off
    pair: int = state(0, Number(
        "Margins of", "Each two-class SVM has its own margins and α; this picks the one shown.",
        low=0, high=1224, whole=True))
    panel: str = state("none", Choice(
        "Look closer", "More about this model, below the plot.",
        options={"none": "", "quality": "How good is it?", "why": "Why?", "decide": "Decide",
                 "odd": "Oddest rows", "values": "f(x) by class",
                 "slack": "Slack and loss", "theory": "Primal and dual",
                 "weights": "Weights", "points": "Edit as a table", "export": "Take it away"}))
    why_column: str = state("", Field(
        "Column", "The column whose push on f(x) is drawn."), private=True)
    slack: bool = state(False, Flag(
        "Draw slack", "Join each point that pays a penalty to the margin that it should reach."))
    present: bool = state(False, Flag(
        "Presentation mode", "Larger type and marks, with everything else hidden."))
    probabilities: bool = state(False, Flag(
        "Platt probabilities", "Calibrate f(x) into probabilities; labels still follow f(x)."))

    new_rows: str = state("file", Choice(
        "Rows to predict", "Without a file, try rows that the model has not seen, or shift them.",
        options={"file": "Your file", "unseen": "Unseen rows", "shifted": "Shifted rows"}))

    refit: bool = state(False, Flag(
        "Refit on all rows", "Once the score is known, the held-out rows can teach the model too."))

    models: tuple[str, ...] = state((), Choices(
        "Also show", "More models, fitted on the same rows and drawn on the same axes.",
        options={key: title for key, title in KERNEL_TITLES.items() if key not in ("linear", "rbf")}
        | {model.key: model.title for model in MODELS if model.in_compare}))

    disagree: bool = state(False, Flag(
        "Mark disagreements", "Ring the rows that the models class differently."))

    grid_map: str = state("", Field(
        "Map", "The coarse pass covers the ranges; the fine one looks closer at its best region."))
    grid_cell: str = state("", Field("Selected cell"))

    step: int = state(0, Number(
        "Step", "How many SMO steps have been taken.", low=0, high=10**6, step=1, whole=True))
    four: bool = state(False, Flag(
        "Four-point example", "Small enough to check by hand. Your own scene stays as it is."))
    trick: str = state("lift", Choice(
        "View", "Five ways to see what a kernel does.",
        options={"lift": "Lift", "straight": "Straighten", "similarity": "Similarity",
                 "surface": "Surface", "features": "Explicit features"}))
    lifted: str = state("xor", Choice(
        "Points to lift", "Two classic cases, or any data set from the sidebar.",
        options={"xor": "XOR", "circles": "Circles", "own": "Other data"}))
    lift_by: str = state("product", Choice(
        "Third feature", "Each point rises to this height, computed from its own two features.",
        options={"product": "x₁x₂", "radius": "x₁² + x₂²"}))
    lift: float = state(1.0, Number(
        "Lift", "How far the points have risen from the flat.", low=0, high=1, step=0.05))
    straight: float = state(0.0, Number(
        "Straighten", "How far the points have gone from the plane to the margin view.",
        low=0, high=1, step=0.05))
    by_hand: bool = state(False, Flag(
        "Check it by hand", "List every number of this step. It needs 20 points or fewer."))
    peaks: bool = state(False, Flag(
        "Peaks of other samples", "Search fresh samples of the same data, and mark each top cell."))
    anchor: int = state(-1, Number("Chosen point", low=-1, high=10**9, whole=True))
    partner: int = state(-1, Number("Second point", low=-1, high=10**9, whole=True))
    lesson: str = state("", Field("Lesson"))
    lesson_changes: LessonChanges = state(LessonChanges(), ChangeList(
        "Changes inside a lesson or example"))
    answer: int = state(0, Number("Answer", low=0, high=9, whole=True))
    line: tuple[Point, ...] = state((), PointList("Your line's handles"))
    best: bool = state(False, Flag(
        "Show the widest street", "The line that the SVM finds, with its margins."))
    jitter: float = state(0.0, Number(
        "Jitter", "Scatter copies of every point up to this far, as a new measurement might.",
        low=0, high=10, span=(0, 2), step=0.05))
    fold: int = state(1, Number(
        "Fold", "Which fifth of the rows is held out.", low=1, high=5, step=1, whole=True))
    # fmt: on

"""A fitted model in figures: its scores, its margin, and how its points divide."""

import math

import numpy as np
import streamlit as st

from svm_playground.experiment import AlphaGroup, MachineFacts, Result
from svm_playground.figures.style import style_of
from svm_playground.tables import ODD
from svm_playground.text import markdown, number, score
from svm_playground.ui.widgets import html
from svm_playground.ui.widgets.html import Fact

FLAT = "No useful boundary: the best w is 0, so f(x) is the same everywhere."


def unfinished(result: Result) -> None:
    st.warning(markdown(f"Unfinished: this is not the optimum. {result.stop_reason}"))


def scores(result: Result) -> list[Fact]:
    """Every score says which rows it comes from."""
    if result.split.task == "outliers":
        odd, n = int(np.sum(result.train.predicted == ODD)), len(result.train.y)
        help = "Outside the boundary, once each row's own pull on it is taken away."
        return [Fact("Odd rows", f"{odd:,} of {n:,}", help)]
    facts = []
    for rows, scored in (("Training", result.train), ("Held-out", result.test)):
        if scored:
            help = f"On {len(scored.y):,} {rows.lower()} rows."
            facts.append(Fact(f"{rows} {result.metric}", score(scored.score), help))
            if result.split.is_regression:
                help += " In the target's own units, squared."
                facts.append(Fact(f"{rows} MSE", number(scored.mse), help))
    return facts


def trivial_answer(result: Result) -> str:
    return "the training mean" if result.split.is_regression else "the commonest class"


def baseline(result: Result) -> Fact:
    help = f"What always answering {trivial_answer(result)} scores on the same rows."
    return Fact(f"Baseline {result.metric}", score(result.baseline_score), help)


def support_count(result: Result) -> Fact:
    if not result.kind.has_kernel:
        return Fact("Support vectors", "none", "This model keeps only its weights.")
    help = f"Of {len(result.split.train):,} training rows. The model is made of these alone."
    return Fact("Support vectors", f"{len(result.support):,}", help)


def solver_facts(machine: MachineFacts) -> list[Fact]:
    why = "Undefined, because w = 0 or this kernel is not an inner product."
    width = "2/‖w‖, measured after scaling and in the kernel's feature space."
    gap = "Primal minus dual objective: it is 0 at the optimum."
    margin = Fact(
        "Margin width", number(machine.width), why if math.isnan(machine.width) else width
    )
    return [
        *([margin] if machine.margin and not machine.is_regression else []),
        Fact("Iterations", f"{machine.solved.iterations:,}", "Steps that the solver took."),
        Fact("Duality gap", number(machine.gap, 2), why if math.isnan(machine.gap) else gap),
    ]


def group_table(result: Result, machine: MachineFacts) -> None:
    """How many points of each class are in each of α's groups."""
    if machine.is_regression:
        sides = {"above f": machine.y > machine.f, "below f": machine.y <= machine.f}
        named: list[tuple[html.Cell, np.ndarray]] = list(sides.items())
    else:
        named = [
            ("the rest" if label is None else style_of(result.split, label), machine.y == side)
            for side, label in ((-1, machine.negative), (1, machine.positive))
            if (machine.y == side).any()
        ]
    html.table(
        ["Points", *(group.caption for group in AlphaGroup)],
        (
            [
                name,
                *(f"{n:,}" for n in np.bincount(machine.group[members], minlength=len(AlphaGroup))),
            ]
            for name, members in named
        ),
    )

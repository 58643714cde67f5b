"""Sweeps: what happens to the model as γ, C or ε runs through its range."""

import math

import streamlit as st

from svm_playground.experiment.search import sweeps
from svm_playground.figures.sweeps import SweepFigures, swept_figures
from svm_playground.settings import KINDS
from svm_playground.settings.table import DECISION, GRID
from svm_playground.text import number
from svm_playground.ui.search import search_controls
from svm_playground.ui.sidebar import sidebar
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.chart import chart
from svm_playground.ui.widgets.fragment import page_fragment
from svm_playground.ui.widgets.results import result_of


def sweep_controls(workspace: Workspace, name: str, shown: SweepFigures | None) -> None:
    names = sweeps.sweepable(workspace.settings, workspace.task or "classification")
    left, right = st.columns([1, 1], gap="medium")
    with left, st.container(horizontal=True):
        titles = {each: KINDS[each].label for each in names}
        controls.segments(
            workspace, "sweep", titles, name, lambda to: workspace.change(sweep=to, stills=())
        )
        if workspace.model.has_kernel:
            controls.segments(workspace, "kernel")
    with right:
        split = shown.sweep.points[0].picture.split if shown else None
        controls.numbers(
            workspace, "model", [n for n in controls.parameters(workspace) if n != name], split
        )


def animation_and_curves(workspace: Workspace, shown: SweepFigures, stale: bool) -> None:
    height = f"max(220px, min(70vh - {275 - 45 * workspace.page.present}px, 70vw))"
    half = f"calc({height} / {2 if shown.counts else 1} + 24px)"
    left, right = st.columns([1.1, 1], gap="medium")
    with left:
        chart(
            shown.animation, "animation", "The model at the swept value", height=height, stale=stale
        )
    with right:
        if shown.counts:
            alt = "Free and bound support vectors over the sweep"
            chart(shown.counts, "counts", alt, height=half, stale=stale)
        alt = "Training and cross-validated score over the sweep"
        chart(shown.scores, "scores", alt, height=half, stale=stale)


def stills(workspace: Workspace, shown: SweepFigures, stale: bool) -> None:
    sweep, kind = shown.sweep, KINDS[shown.sweep.name]
    right = st.container()
    if not workspace.page.present:
        left, right = right.columns([1, 4.2])
        with left:
            check = lambda values: [kind.parse(str(value)) for value in values]  # noqa: E731
            search_controls.typed(workspace, "stills", sweep.stills, check)
            if sweep.metric:
                search_controls.metric_picker(workspace)
    with right, st.container(horizontal=True, key="stills"):
        for k, (point, figure) in enumerate(shown.stills.items()):
            alt = f"The model at {sweep.title(point)}"
            chart(figure, f"still-{k}", alt, height="max(130px, min(19vh, 12vw))", stale=stale)


def table(shown: SweepFigures) -> None:
    metric, rows = shown.sweep.metric, []
    for point in shown.stills:
        row = {shown.sweep.symbol: number(point.value)}
        if metric is None:
            row["flagged as odd"] = f"{point.odd:.1%}"
        else:
            row[f"training {metric.title}"] = metric.text(point.trained)
            if point.result.split.is_regression:
                row["training MSE"] = number(point.result.train.mse)
            validated = metric.text(point.validated) if math.isfinite(point.validated) else "none"
            row[f"cross-validated {metric.title}"] = validated
        if shown.counts:
            row["support vectors"] = f"{point.free + point.bound:,}"
            row |= {"free": f"{point.free:,}", "bound": f"{point.bound:,}"}
        rows.append(row)
    if rows:
        html.table(list(rows[0]), (list(row.values()) for row in rows))


@page_fragment
def page(workspace: Workspace) -> None:
    top, problems = st.container(), st.container(key="problems")
    experiment, pair = workspace.experiment.without(*GRID, *DECISION), workspace.page.pair
    name = sweeps.swept(workspace.settings, workspace.task or "classification")
    with problems:
        outcome = result_of(workspace, "sweep", swept_figures, experiment, pair)
        shown = outcome.latest
        search_controls.typing_problem(workspace)
    with top:
        sweep_controls(workspace, name, shown)
    if shown is None:
        return
    animation_and_curves(workspace, shown, outcome.running)
    stills(workspace, shown, outcome.running)
    search_controls.caption(
        shown.sweep.points[0].picture, pair, *shown.sweep.notes, agreement=False
    )
    with st.container(key="details"):
        table(shown)


workspace = sidebar()
html.heading("Sweeps", "Press play, or drag the slider, to run one number through its range.")
page(workspace)

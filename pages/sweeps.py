"""Sweeps: what happens to the model as γ, C, ε or ν runs through its range."""

import math

import streamlit as st

from svm_playground.experiment.search import sweeps
from svm_playground.figures import small_plots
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

# Pixels of the window's height that are not the plot's, without and with presentation mode.
RESERVED = (250, 215)
RESERVED_FOR_VIEW = 45


def sweep_controls(workspace: Workspace, name: str, shown: SweepFigures | None) -> None:
    names = sweeps.sweepable(workspace.settings, workspace.task or "classification")
    with st.container(horizontal=True, vertical_alignment="bottom", key="search-row"):
        titles = {each: KINDS[each].label for each in names}
        controls.segments(
            workspace, "sweep", titles, name, lambda to: workspace.change(sweep=to, stills=())
        )
        split = shown.sweep.points[0].picture.split if shown else None
        controls.model_row(workspace, split, without=[name])


def animation_and_curves(workspace: Workspace, shown: SweepFigures, stale: bool) -> None:
    picture = shown.sweep.points[0].picture
    has_views = not workspace.settings.is_toy or picture.view != "plane"
    has_choices = has_views or len(picture.split.classes) > 2
    reserved = RESERVED[workspace.page.present] + RESERVED_FOR_VIEW * has_choices
    with st.container(horizontal=True, key="sweep-screen"):
        left, right = st.container(key="picture"), st.container()
    with left:
        with st.container(horizontal=True, vertical_alignment="center", key="picture-row"):
            if has_choices:
                search_controls.picture_controls(workspace, picture)
        alt, height = "The model at the swept value", small_plots.height(picture, reserved)
        chart(shown.animation, "animation", alt, height=height, stale=stale)
    with right:
        share = 50 if shown.counts else 100
        height = f"clamp(150px, {share}vh - {RESERVED[workspace.page.present] // 2}px, 22vw)"
        if shown.counts:
            alt = "Free and bound support vectors over the sweep"
            chart(shown.counts, "counts", alt, height=height, stale=stale)
        alt = "Training and cross-validated score" if shown.sweep.metric else "Rows flagged as odd"
        chart(shown.scores, "scores", f"{alt} over the sweep", height=height, stale=stale)


def stills(workspace: Workspace, shown: SweepFigures, stale: bool) -> None:
    sweep, kind = shown.sweep, KINDS[shown.sweep.name]
    with st.container(horizontal=True, key="stills"):
        for k, (point, figure) in enumerate(shown.stills.items()):
            alt = f"The model at {sweep.title(point)}"
            chart(figure, f"still-{k}", alt, height="max(140px, 17cqw + 22px)", stale=stale)
    with st.container(horizontal=True, key="details-stills"):
        check = lambda values: [kind.parse(str(value)) for value in values]  # noqa: E731
        search_controls.typed(workspace, "stills", sweep.stills, check)
        if sweep.metric:
            search_controls.metric_picker(workspace)
    search_controls.typing_problem(workspace)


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
    with top:
        sweep_controls(workspace, name, shown)
    if shown is None:
        return
    animation_and_curves(workspace, shown, outcome.running)
    search_controls.caption(
        shown.sweep.points[0].picture, pair, *shown.sweep.notes, agreement=False
    )
    stills(workspace, shown, outcome.running)
    with st.container(key="details"):
        table(shown)


workspace = sidebar()
search_controls.heading(
    "Sweeps", "Press play, or drag the slider, to run one number through its range."
)
page(workspace)

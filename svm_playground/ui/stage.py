"""The main plot and what stands beside it, as the Playground, Regression and lessons show them."""

from functools import partial

import streamlit as st

from datasets.limits import listed
from svm_playground.experiment import Machine, Picture, Result, editing, explain
from svm_playground.experiment.result import NeedsPoints
from svm_playground.figures.alphas import alpha_chart
from svm_playground.figures.explain import pull_chart
from svm_playground.figures.points import MOST_POINTS
from svm_playground.text import markdown, number
from svm_playground.ui import controls, hands, html, preview, summary
from svm_playground.ui.chart import SELECT, chart
from svm_playground.ui.desk import Desk
from svm_playground.ui.live import complain, follow


def current_picture(desk: Desk) -> Picture | None:
    """The picture for these settings, or the last one while that is being made."""
    follow(desk.picture())
    return desk.shown


def main_plot(desk: Desk, picture: Picture, *, reserved: int, with_tools: bool = True) -> None:
    """The plot fills the window's height, less `reserved` pixels."""
    editable = with_tools and editing.is_editable(desk.settings, picture.split)
    chart(
        preview.figure_of(desk, picture),
        desk.plot_key,
        "The model and its points",
        height=f"max(300px, 100vh - {reserved}px)",
        on_event=partial(hands.handle, desk),
        tools=hands.tools(desk, picture) if with_tools else [SELECT],
        tool="add0" if editable and not len(picture.xy) else "",
        actions=hands.ACTIONS if editable else (),
        stale=desk.picture().running,
        preview=preview.offer(desk, picture),
    )


def remarks(desk: Desk, picture: Picture) -> None:
    """What must be said about this picture for it not to mislead."""
    if isinstance(picture.problem, NeedsPoints):
        st.info(markdown(str(picture.problem)), icon=":material/touch_app:")
    elif picture.problem:
        complain(str(picture.problem))
    if complaint := desk.complaints.get("plot"):
        complain(complaint)
    if desk.pruned and desk.ghost and (outcome := explain.after_pruning(desk.ghost, picture)):
        st.info(markdown(outcome))
    if (result := picture.result) is None:
        return
    if result.stop_reason:
        summary.unfinished(result)
        st.button("Go on", key=f"{desk.name}-go-on", on_click=desk.go_on, type="primary")
    if (machine := result.machine(desk.settings.pair)) and machine.is_flat:
        st.info(summary.FLAT)


def captions(picture: Picture, agreement: bool = True) -> str:
    """How the picture differs from the model, and the fitted rows from the file."""
    notes, plane = list(picture.split.notes), picture.plane
    if plane.is_slice and picture.result:
        rest = "mean" if plane.is_components else "typical"
        within = " to within ε" if picture.split.is_regression else ""
        agrees = f" It agrees with the model{within} on {picture.agreement:.0%} of the points."
        notes.insert(
            0,
            f"A slice through the {picture.split.train.Z.shape[1]:,}-dimensional model, with the "
            f"rest held at {rest} values.{agrees * agreement}",
        )
    elif picture.result and picture.result.settings.only:
        notes.insert(0, f"Fitted on {' and '.join(plane.titles)} only.")
    if (plan := picture.split.source.data.plan) and plan.spoilt:
        notes.append(f"Left out for words among numbers: {listed(plan.spoilt)}.")
    if len(picture.xy) > MOST_POINTS:
        notes.append(f"Showing {MOST_POINTS:,} of {len(picture.xy):,} training points.")
    return markdown(" ".join(notes))


def side_panel(desk: Desk, picture: Picture, result: Result) -> None:
    machine = result.machine(desk.settings.pair)
    html.facts(
        [
            *summary.scores(result),
            *([summary.baseline(result)] if result.test else []),
            summary.support_count(result),
            *(summary.solver_facts(machine) if machine else []),
        ]
    )
    with st.container():
        if len(result.split.classes) > 2 and machine:
            pair_picker(desk, result)
    if probe := desk.probe_in(picture):
        _probe_panel(desk, result, probe)
    elif machine:
        alphas(desk, result, machine, height=220 if len(result.machines) == 1 else 150)
        summary.group_table(result, machine)


def pair_picker(desk: Desk, result: Result) -> None:
    left, right = st.columns([1, 1.3], gap="xsmall", wrap=False)
    with left:
        controls.select(desk, "strategy")
    with right:
        machine_picker(desk, result)


def machine_picker(desk: Desk, result: Result) -> None:
    titles = dict(enumerate(machine.title for machine in result.machines))
    controls.select(desk, "pair", titles, result.machine_index(desk.settings.pair))


def alphas(desk: Desk, result: Result, machine: Machine, height: int) -> None:
    figure = alpha_chart(result.split, machine, desk.selected)
    alt = "Every point's α, in three groups: zero, free and bound"
    hands.side_chart(desk, figure, f"{desk.name}-alphas", alt, height)


def _probe_panel(desk: Desk, result: Result, probe: explain.Probe) -> None:
    up, down = probe.pulls[probe.pulls > 0].sum(), probe.pulls[probe.pulls < 0].sum()
    html.table(
        ["f(x) at the probe", "pulls up", "pulls down", "b"],
        [[f"{number(probe.f)} =", *map(number, (up, down, probe.intercept))]],
    )
    alt = "Each support vector's pull at the probe"
    chart(pull_chart(result.split, probe), f"{desk.name}-pulls", alt, height=170, lazy=True)
    st.button(
        "Back to α", key=f"{desk.name}-unprobe", on_click=lambda: setattr(desk, "probe", None)
    )

"""The main plot and what stands beside it, as the Playground, Regression and lessons show them."""

from functools import partial

import streamlit as st

from svm_playground.experiment import Experiment, MachineFacts, Picture, Result, explain
from svm_playground.figures.alphas import alpha_chart
from svm_playground.figures.captions import view_notes
from svm_playground.figures.explain import pull_chart
from svm_playground.tables.limits import listed
from svm_playground.text import markdown, number
from svm_playground.ui.model import plot_tools, preview, summary
from svm_playground.ui.state.workspace import PICTURE, Workspace
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.chart import SELECT, chart
from svm_playground.ui.widgets.component import Handler
from svm_playground.ui.widgets.problems import show_error, show_problem
from svm_playground.ui.widgets.results import result_of

# Drawing the page with the old picture, and then polling, takes longer than a quick refit does.
QUICK_ROWS, PATIENCE_SECONDS = 15_000, 0.45


def current_picture(workspace: Workspace) -> Picture | None:
    """The picture for these settings, or the last one while that is being made."""
    experiment = workspace.experiment.without("search")
    jobs, shown, small = workspace.jobs, workspace.shown, experiment.is_small
    is_quick = shown and not small and len(shown.split.train) <= QUICK_ROWS
    if is_quick and not jobs.has(PICTURE, Experiment.picture, experiment):
        jobs.run(PICTURE, Experiment.picture, experiment).wait(PATIENCE_SECONDS)
    return result_of(workspace, PICTURE, Experiment.picture, experiment, small=small).latest


def main_plot(
    workspace: Workspace,
    picture: Picture,
    *,
    reserved: int = 0,
    height: str = "",
    with_tools: bool = True,
    on_event: Handler | None = None,
) -> None:
    """Unless it has a `height`, the plot fills the window's, less `reserved` pixels."""
    editable = with_tools and plot_tools.can_edit(workspace, picture)
    result = picture.result
    has_threshold = picture.view == "margin" and result and result.has_two_classes
    tallest = "69cqw + 14px" if picture.plane.equal_scale and picture.view == "plane" else "80cqw"
    chart(
        preview.figure_of(workspace, picture),
        workspace.plot_key,
        "The model and its points",
        height=height or f"max(300px, min(100vh - {reserved}px, {tallest}))",
        on_event=on_event or partial(plot_tools.handle, workspace),
        tools=plot_tools.tools(workspace, picture) if with_tools else [SELECT],
        tool="add0" if editable and not len(picture.xy) else "",
        actions=plot_tools.ACTIONS if editable else (),
        stale=workspace.jobs.is_running(PICTURE),
        preview=preview.offer(workspace, picture),
        threshold=result.threshold if result and with_tools and has_threshold else None,
    )


def remarks(workspace: Workspace, picture: Picture) -> None:
    """What must be said about this picture for it not to mislead."""
    if picture.problem:
        show_problem(picture.problem)
    if error := workspace.input_errors.get("plot"):
        show_error(error)
    if (
        workspace.pruned
        and workspace.before_edit
        and (outcome := explain.after_pruning(workspace.before_edit, picture))
    ):
        st.info(markdown(outcome))
    if (result := picture.result) is None:
        return
    if result.stop_reason:
        summary.unfinished(result)
        st.button("Go on", key=f"{workspace.name}-go-on", on_click=workspace.go_on, type="primary")
    if (machine := result.machine(workspace.page.pair)) and machine.is_flat:
        st.info(summary.FLAT)


def captions(picture: Picture, agreement: bool = True, pair: int = 0) -> str:
    """What the picture shows, and how the fitted rows differ from the file."""
    notes = [*view_notes(picture, pair, agreement), *picture.split.notes]
    if (plan := picture.split.source.data.plan) and plan.with_stray_cells:
        notes.append(f"Left out for words among numbers: {listed(plan.with_stray_cells)}.")
    return markdown(" ".join(notes))


def pair_picker(workspace: Workspace, result: Result) -> None:
    with st.container(horizontal=True, gap="xsmall", key="pair-picker"):
        controls.select(workspace, "strategy")
        machine_picker(workspace, result)


def machine_picker(workspace: Workspace, result: Result) -> None:
    titles = dict(enumerate(machine.title for machine in result.machines))
    controls.select(workspace, "pair", titles, result.machine_index(workspace.page.pair))


def alphas(workspace: Workspace, result: Result, machine: MachineFacts, height: int) -> None:
    figure = alpha_chart(result.split, machine, workspace.selected)
    alt = "Every point's α, in three groups: zero, free and bound"
    plot_tools.side_chart(workspace, figure, f"{workspace.name}-alphas", alt, height)


def probe_panel(workspace: Workspace, result: Result, probe: explain.Probe) -> None:
    up, down = probe.pulls[probe.pulls > 0].sum(), probe.pulls[probe.pulls < 0].sum()
    html.table(
        ["f(x) at the probe", "pulls up", "pulls down", "b"],
        [[f"{number(probe.f)} =", *map(number, (up, down, probe.intercept))]],
    )
    alt = "Each support vector's pull at the probe"
    chart(pull_chart(result.split, probe), f"{workspace.name}-pulls", alt, height=170, lazy=True)
    st.button(
        "Back to α",
        key=f"{workspace.name}-unprobe",
        on_click=lambda: setattr(workspace, "probe", None),
    )

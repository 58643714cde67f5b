"""What stands beside the main plot: the score and its context, and then the α groups."""

import streamlit as st

from svm_playground.experiment import Picture, Result
from svm_playground.ui.model import context, main_plot, selected_row, summary
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.why import decide
from svm_playground.ui.widgets import controls, html


def show(workspace: Workspace, picture: Picture, *, with_pair: bool) -> None:
    if (result := picture.result) is None:
        return
    machine = result.machine(workspace.page.pair)
    html.facts(_facts(result, workspace.page.pair))
    # Each part keeps its place whether or not it shows, or the charts below would be made anew.
    with st.container(key="threshold-rates"):
        if _is_deciding(workspace, result):
            decide.beside_plot(workspace, result)
    with st.container(key="close-up"):
        if probe := workspace.probe_in(picture) if picture.mesh else None:
            main_plot.probe_panel(workspace, result, probe)
        if probe or selected_row.show(workspace, result):
            return
        context.show(workspace, result)
    with st.container(key="pairs"):
        if len(result.machines) > 1 and with_pair:
            main_plot.pair_picker(workspace, result)
        elif len(result.machines) > 1:
            controls.select(workspace, "strategy")
    if machine:
        is_roomy = result.settings.is_toy and len(result.machines) == 1
        main_plot.alphas(workspace, result, machine, height=220 if is_roomy else 160)
        summary.group_table(result, machine)


def _facts(result: Result, pair: int) -> list[html.Fact]:
    if not result.settings.is_toy:
        return [*context.facts(result), summary.support_count(result)]
    machine = result.machine(pair)
    return [
        *summary.scores(result),
        *([summary.baseline(result)] if result.test else []),
        summary.support_count(result),
        *(summary.solver_facts(machine) if machine else []),
    ]


def _is_deciding(workspace: Workspace, result: Result) -> bool:
    """The rates need a fit for each fold, so they wait until the threshold is of interest."""
    settings = workspace.settings
    is_wanted = workspace.page.panel == "decide" or settings.threshold or settings.costs
    return result.has_two_classes and bool(is_wanted)

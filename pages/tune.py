"""Tune: a grid search over C and γ, the setting that it recommends, and a final score."""

from dataclasses import replace

import streamlit as st

from svm import KERNELS
from svm_playground.experiment.search import tuning
from svm_playground.experiment.search.axes import Axes
from svm_playground.experiment.search.tuning import Tuning
from svm_playground.settings import Settings
from svm_playground.text import markdown
from svm_playground.ui.search import search_controls, tune_results
from svm_playground.ui.search.kept_search import kept_search
from svm_playground.ui.sidebar import sidebar
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls
from svm_playground.ui.widgets.fragment import page_fragment
from svm_playground.ui.widgets.problems import show_error
from svm_playground.ui.widgets.results import Outcome, result_of


def grid_controls(workspace: Workspace, found: Tuning | None, is_waiting: bool) -> None:
    settings, parameters = workspace.settings, workspace.model.parameters
    kernels = tuning.kernels_of(settings, workspace.task or "classification")
    axes, ranges = (found.coarse.grids[0].axes, found.ranges) if found else (Axes("", ()), {})
    with st.container(horizontal=True, vertical_alignment="bottom", key="search-controls"):
        if workspace.model.has_kernel:
            controls.model_switch(workspace, odd_rows=False)
            controls.pills(workspace, "grid_kernels")
        if "C" in parameters:
            search_controls.typed(workspace, "grid_c", Settings.grid_c)
        if "nu" in parameters:
            search_controls.typed(workspace, "grid_nu", axes.nu[::-1])
        if any("gamma" in KERNELS[kernel].parameters for kernel in kernels):
            search_controls.typed(workspace, "grid_gamma", ranges.get("grid_gamma", ()))
        if "epsilon" in parameters:
            search_controls.typed(workspace, "grid_epsilon", axes.epsilon)
        controls.whole_number(workspace, "folds")
        search_controls.metric_picker(workspace)
        if settings.grid_full or is_waiting or (found and found.coarse.sample_rows):
            controls.toggle(workspace, "grid_full")
    used = controls.parameters(workspace, kernels)
    with st.container(key="fixed-numbers"):
        controls.numbers(workspace, "fixed", [name for name in ("degree", "coef0") if name in used])
        search_controls.typing_problem(workspace)


def search(workspace: Workspace) -> Outcome[Tuning] | None:
    """Small data is searched at once; large data waits to be asked."""
    experiment, jobs = workspace.experiment.without(*tuning.UNUSED), workspace.jobs
    searches = workspace.searches
    is_known = jobs.has("tune", kept_search, experiment, searches) or searches.get(experiment)
    if not (experiment.is_small or is_known or st.session_state.get("search")):
        jobs.drop("tune")
        return None
    outcome = result_of(workspace, "tune", kept_search, experiment, searches)
    outcome.job.outlasts_page = True
    return outcome


def start_or_stop(workspace: Workspace, outcome: Outcome[Tuning] | None) -> None:
    if outcome and outcome.running:
        help = "Stops the search and keeps what is done."
        st.button("Cancel", help=help, on_click=outcome.job.cancel)
    elif outcome is None or outcome.job.cancelled:
        label = "Search again" if outcome else "Search"
        st.button(label, key="search", type="primary", on_click=lambda: workspace.jobs.drop("tune"))


@page_fragment
def page(workspace: Workspace) -> None:
    if workspace.task == "outliers":
        search_controls.needs_target(workspace, "Sweeps shows what ν and γ do to the odd rows.")
        return
    top, problems = st.container(), st.container(key="problems")
    with problems:
        outcome = search(workspace)
        found = outcome.value if outcome else None
    with top:
        grid_controls(workspace, found, is_waiting=outcome is None)
    if outcome is None or found is None or outcome.failed:
        if outcome is None:
            st.caption("You can cancel a search, or visit other pages while it runs.")
        start_or_stop(workspace, outcome)
        return

    found = replace(found, settings=workspace.settings)
    best = None if outcome.running else found.recommended
    cell = tune_results.selected_cell(workspace, found) or best
    final = tune_results.picture_of(workspace, best, "recommended")
    picture = final if cell == best else tune_results.picture_of(workspace, cell, "selected")
    tune_results.maps_and_boundary(workspace, found, picture, cell)

    left, right = st.columns([2, 1])
    with left:
        tune_results.cell_table(workspace, found)
    with right:
        with st.container(horizontal=True, vertical_alignment="bottom", key="map-picker"):
            tune_results.map_picker(workspace, found)
            start_or_stop(workspace, outcome)
        if cell:
            tune_results.use_button(workspace, cell, cell == best)
    if outcome.running:
        return
    if outcome.job.cancelled:
        st.info(
            f"Cancelled at {outcome.job.fraction:.0%}. Only the cells that were finished count."
        )
    elif best is None:
        show_error(tuning.NOTHING_CONVERGED)
    tune_results.edge_notice(workspace, found)
    st.caption(markdown(" ".join([tune_results.rule(found), *found.notes])))
    with st.container():
        if picture:
            search_controls.caption(picture, workspace.page.pair)
    with st.container(key="details"):
        tune_results.final_score(workspace, final)


workspace = sidebar()
search_controls.heading("Tune", "Every cell is a cross-validated model. Click one to see it.")
page(workspace)

"""Tune: a grid search over C and γ, the setting that it recommends, and a final score."""

from dataclasses import replace

import streamlit as st

from svm import KERNELS
from svm_playground.experiment.searching import tuning
from svm_playground.experiment.searching.tuning import Tuning
from svm_playground.jobs import Job
from svm_playground.text import markdown
from svm_playground.ui import controls, grid, html, searching
from svm_playground.ui.desk import Desk
from svm_playground.ui.live import complain, is_awaited, live
from svm_playground.ui.sidebar import sidebar

SEARCHED = ("grid_kernels", "grid_c", "grid_gamma", "grid_epsilon", "degree", "coef0")


def search_controls(desk: Desk, found: Tuning | None) -> None:
    kernels = tuning.kernels_of(desk.settings)
    with st.container(horizontal=True, vertical_alignment="bottom", key="search-controls"):
        if desk.settings.large != "linear":
            controls.pills(desk, "grid_kernels")
        searching.typed(desk, "grid_c")
        if any("gamma" in KERNELS[kernel].parameters for kernel in kernels):
            searching.typed(desk, "grid_gamma")
        if desk.task == "regression":
            default = found.coarse.sheets[0].axes.epsilon if found else ()
            searching.typed(desk, "grid_epsilon", default)
        controls.whole_number(desk, "folds")
        searching.metric_picker(desk)
    used = controls.parameters(desk, kernels)
    with st.container(key="fixed-numbers"):
        controls.numbers(desk, "fixed", [name for name in ("degree", "coef0") if name in used])
        searching.typing_problem(desk)


def search(desk: Desk) -> Job[Tuning] | None:
    """Small data is searched at once; large data waits to be asked."""
    experiment, key = desk.experiment, searching.key_of(desk, *SEARCHED)

    def work(job: Job[Tuning]) -> Tuning:
        keep = lambda so_far: job.report(job.fraction, partial=so_far)  # noqa: E731
        return tuning.tune(experiment.split(), experiment.settings, job.report, partial=keep)

    if experiment.is_small or desk.jobs.get("tune", key) or st.session_state.get("search"):
        return desk.jobs.run("tune", key, work, small=False)
    desk.jobs.drop("tune")
    return None


def start_or_stop(desk: Desk, job: Job[Tuning] | None) -> None:
    if job and is_awaited(job):
        st.button("Cancel", help="Stops the search and keeps what is done.", on_click=job.cancel)
    elif job is None or job.cancelled:
        label = "Search again" if job else "Search"
        st.button(label, key="search", type="primary", on_click=lambda: desk.jobs.drop("tune"))


@live
def page(desk: Desk) -> None:
    top, problems = st.container(), st.container(key="problems")
    with problems:
        job = search(desk)
        found = searching.outcome(job) if job else None
    with top:
        search_controls(desk, found)
    if job is None or found is None or job.error:
        if job is None:
            st.caption(
                "This much data takes a while. You can cancel, or visit other pages meanwhile."
            )
        start_or_stop(desk, job)
        return

    found = replace(found, settings=desk.settings)
    best = None if is_awaited(job) else found.recommended
    cell = grid.selected_cell(desk, found) or best
    final = grid.picture_of(desk, best, "recommended")
    picture = final if cell == best else grid.picture_of(desk, cell, "selected")
    grid.maps_and_boundary(desk, found, picture, cell)

    left, right = st.columns([2, 1])
    with left:
        grid.cell_table(desk, found)
    with right:
        with st.container(horizontal=True, vertical_alignment="bottom", key="map-picker"):
            grid.map_picker(desk, found)
            start_or_stop(desk, job)
        if cell:
            grid.use_button(desk, cell, cell == best)
    if is_awaited(job):
        return
    if job.cancelled:
        st.info(f"Cancelled at {job.fraction:.0%}. Only the cells that were finished count.")
    elif best is None:
        complain(tuning.NOTHING_CONVERGED)
    grid.edge_notice(desk, found)
    notes = [grid.RULE, *found.notes]
    if picture:
        searching.caption(picture, desk.settings.pair, *notes)
    else:
        st.caption(markdown(" ".join(notes)))
    with st.container(key="details"):
        grid.final_score(desk, final)


desk = sidebar()
html.heading("Tune", "Every cell is a cross-validated model. Click one to see it.")
page(desk)

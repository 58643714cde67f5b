"""Compare: the linear kernel beside RBF and others, and a verdict on the first two."""

import streamlit as st

from svm_playground.experiment import Experiment, Picture
from svm_playground.experiment.result import NeedsPoints
from svm_playground.experiment.search import comparison
from svm_playground.figures.verdict import difference_chart
from svm_playground.text import markdown, number
from svm_playground.ui.search import compare_plots, search_controls
from svm_playground.ui.sidebar import sidebar
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.chart import chart
from svm_playground.ui.widgets.fragment import page_fragment
from svm_playground.ui.widgets.problems import show_problem
from svm_playground.ui.widgets.results import result_of


def model_controls(workspace: Workspace, kernels: list[str], picture: Picture | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", key="search-row"):
        if workspace.model.has_kernel:
            controls.model_switch(workspace, odd_rows=False)
        controls.pills(workspace, "models", compare_plots.extras_for(workspace))
        names = controls.parameters(workspace, kernels)
        controls.numbers(workspace, "model", names, picture.split if picture else None)


def picture_controls(workspace: Workspace, picture: Picture) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="picture-row"):
        search_controls.picture_controls(workspace, picture)
        if not picture.split.is_regression:
            controls.toggle(workspace, "disagree")


def verdict(workspace: Workspace) -> None:
    fixed = comparison.for_verdict(workspace.experiment)
    left, right = st.columns([1.25, 1], gap="medium")
    with left:
        outcome = result_of(workspace, "verdict", comparison.verdict, fixed)
        if (found := outcome.value) is None:
            if outcome.running:
                st.caption("The verdict is on its way: both kernels are being tuned.")
        else:
            html.subheading(found.sentence)
            low, high = (number(end, 2) for end in sorted(map(found.metric.shown, found.interval)))
            method = (
                f"Each kernel is tuned inside {len(found.rbf)} shared folds, whatever the "
                f"sliders say. The {comparison.CONFIDENCE:.0%} interval for RBF − linear, "
                f"corrected for overlapping folds (Nadeau and Bengio), is {low} to {high}."
            )
            st.caption(markdown(" ".join([method, *found.notes])))
        with st.container(horizontal=True, key="details-verdict"):
            search_controls.metric_picker(workspace)
            controls.whole_number(workspace, "folds")
    with right:
        if found:
            alt = "The difference between RBF and linear on each fold, and its interval"
            chart(difference_chart(found), "difference", alt, height=90)


@page_fragment
def page(workspace: Workspace) -> None:
    if workspace.task == "outliers":
        search_controls.needs_target(
            workspace, "The Playground draws the odd rows for any one kernel."
        )
        return
    top, problems = st.container(), st.container(key="problems")
    contenders = compare_plots.contenders(workspace)
    pictures, stale = {}, set()
    with problems:
        for key, each in contenders.items():
            slot = f"compare-{key}"
            outcome = result_of(workspace, slot, Experiment.picture, each, small=each.is_small)
            if outcome.latest:
                pictures[key] = outcome.latest
            if outcome.running:
                stale.add(key)
            if outcome.failed:  # the data is at fault, which needs saying only once
                break
    # Of those that were fitted, the one with fewest rows, whose notes say if they are a sample.
    first = min(pictures.values(), key=lambda p: (not p.result, len(p.split.train)), default=None)
    with top:
        model_controls(workspace, list(contenders), first)
    if first is None:
        return

    compare_plots.show(workspace, pictures, first, stale)
    if isinstance(first.problem, NeedsPoints):
        show_problem(first.problem)
        return
    picture_controls(workspace, first)
    with st.container():
        notes = compare_plots.notes(workspace, pictures)
        search_controls.caption(first, workspace.page.pair, *notes, agreement=False)
    if compare_plots.is_dragging():  # its work and its polling would slow the drag
        workspace.jobs.drop("verdict")
        st.caption("The verdict follows when the point is let go.")
    else:
        verdict(workspace)


workspace = sidebar()
search_controls.heading("Compare", "The same rows, different kernels.")
page(workspace)

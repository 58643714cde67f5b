"""Compare: the linear kernel beside RBF and others, and a verdict on the first two."""

import streamlit as st

from svm_playground.experiment import Experiment, Picture
from svm_playground.experiment.result import NeedsPoints
from svm_playground.experiment.search import comparison
from svm_playground.figures import small_plots
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.verdict import difference_chart
from svm_playground.models import model_for
from svm_playground.settings import KERNEL_TITLES
from svm_playground.text import markdown, number
from svm_playground.ui.model import summary
from svm_playground.ui.model.slices import slice_controls
from svm_playground.ui.search import search_controls
from svm_playground.ui.sidebar import sidebar
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.chart import chart
from svm_playground.ui.widgets.fragment import page_fragment
from svm_playground.ui.widgets.problems import show_error, show_problem
from svm_playground.ui.widgets.results import result_of

TITLES = KERNEL_TITLES | dict(controls.options_of("models"))


def extras_for(workspace: Workspace) -> dict[str, str]:
    """The further kernels, and the further models that can do the task."""
    task = workspace.task or "classification"
    return {
        key: title
        for key, title in controls.options_of("models").items()
        if key in KERNEL_TITLES or model_for(key, task).key == key
    }


def model_controls(workspace: Workspace, kernels: list[str], picture: Picture | None) -> None:
    left, right = st.columns([1, 1.95])
    with left:
        controls.pills(workspace, "models", extras_for(workspace))
    with right:
        names = controls.parameters(workspace, kernels)
        controls.numbers(workspace, "model", names, picture.split if picture else None)


def model(workspace: Workspace, kernel: str, picture: Picture, stale: bool) -> None:
    html.subheading(TITLES[kernel])
    figure = small_plots.without_legend(plot(picture, Overlay(workspace.page.pair, scale=0.8)))
    height = f"max(220px, min(100vh - {470 - 30 * workspace.page.present}px, 32vw))"
    chart(figure, f"compare-{kernel}", f"{TITLES[kernel]}: the model", height=height, stale=stale)
    if result := picture.result:
        html.facts([*summary.scores(result), summary.support_count(result)])
        if result.stop_reason:
            summary.unfinished(result)
        elif (machine := result.machine(workspace.page.pair)) and machine.is_flat:
            st.caption(summary.FLAT)
    elif not isinstance(picture.problem, NeedsPoints):
        show_error(str(picture.problem))


def verdict(workspace: Workspace, experiment: Experiment) -> None:
    fixed = comparison.for_verdict(experiment)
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
    top, problems = st.container(), st.container(key="problems")
    experiment = workspace.experiment
    extras = [key for key in workspace.page.models if key in extras_for(workspace)]
    contenders = comparison.contenders(experiment, extras)
    kernels, pictures, stale = list(contenders), {}, {}
    with problems:
        for kernel, each in contenders.items():
            slot = f"compare-{kernel}"
            outcome = result_of(workspace, slot, Experiment.picture, each, small=each.is_small)
            if outcome.latest:
                pictures[kernel], stale[kernel] = outcome.latest, outcome.running
            if outcome.failed:  # the data is at fault, which needs saying only once
                break
    first = max(pictures.values(), key=lambda each: each.result is not None, default=None)
    with top:
        model_controls(workspace, kernels, first)
    if first is None:
        return

    across = 3 if len(kernels) in (3, 5) else 2
    for start in range(0, len(kernels), across):
        for column, kernel in zip(st.columns(across), kernels[start:], strict=False):
            with column:
                if kernel in pictures:
                    model(workspace, kernel, pictures[kernel], stale[kernel])
    search_controls.shared_legend(plot(first, Overlay(workspace.page.pair)), "compare-legend")
    if isinstance(first.problem, NeedsPoints):
        show_problem(first.problem, "There is nothing to fit yet. Add points on the Playground.")
        return
    with st.container():
        search_controls.caption(first, workspace.page.pair, agreement=False)
    verdict(workspace, experiment)
    if first.plane.is_slice or workspace.settings.only:
        slice_controls(workspace, first)


workspace = sidebar()
html.heading("Compare", "The same rows, the same axes, different kernels.")
page(workspace)

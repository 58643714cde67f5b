"""Compare: the linear kernel beside RBF and others, and a verdict on the first two."""

import streamlit as st

from svm_playground.experiment import Experiment, Picture
from svm_playground.experiment.models import LOGISTIC
from svm_playground.experiment.result import NeedsPoints
from svm_playground.experiment.searching import comparison
from svm_playground.figures import small
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.verdict import difference_chart
from svm_playground.jobs import Job
from svm_playground.settings import KERNEL_TITLES
from svm_playground.text import markdown, number
from svm_playground.ui import controls, html, searching, summary
from svm_playground.ui.chart import chart
from svm_playground.ui.desk import Desk
from svm_playground.ui.live import complain, is_awaited, live
from svm_playground.ui.sidebar import sidebar
from svm_playground.ui.slices import slice_controls

TITLES = KERNEL_TITLES | dict(controls.options_of("models"))


def fitting(desk: Desk, experiment: Experiment, kernel: str) -> Job[Picture]:
    return desk.jobs.run(
        f"compare-{kernel}",
        comparison.model_key(experiment, kernel),
        lambda job: comparison.picture_with(experiment, kernel, job.report),
        small=experiment.is_small,
    )


def model_controls(desk: Desk, kernels: list[str], picture: Picture | None) -> None:
    left, right = st.columns([1, 1.95])
    with left:
        extras = dict(controls.options_of("models"))
        if desk.task == "regression":
            del extras[LOGISTIC]
        controls.pills(desk, "models", extras)
    with right:
        names = controls.parameters(desk, kernels)
        controls.numbers(desk, "model", names, picture.split if picture else None)


def model(desk: Desk, kernel: str, picture: Picture, stale: bool) -> None:
    html.subheading(TITLES[kernel])
    figure = small.without_legend(plot(picture, Overlay(desk.settings.pair, scale=0.8)))
    height = f"max(220px, min(100vh - {470 - 30 * desk.settings.present}px, 32vw))"
    chart(figure, f"compare-{kernel}", f"{TITLES[kernel]}: the model", height=height, stale=stale)
    if result := picture.result:
        html.facts([*summary.scores(result), summary.support_count(result)])
        if result.stop_reason:
            summary.unfinished(result)
        elif (machine := result.machine(desk.settings.pair)) and machine.is_flat:
            st.caption(summary.FLAT)
    elif not isinstance(picture.problem, NeedsPoints):
        complain(str(picture.problem))


def verdict(desk: Desk, experiment: Experiment) -> None:
    job = desk.jobs.run(
        "verdict",
        searching.key_of(desk, "epsilon"),
        lambda job: comparison.verdict(experiment.split(), experiment.settings, job.report),
        small=False,
    )
    left, right = st.columns([1.25, 1], gap="medium")
    with left:
        if (found := searching.outcome(job)) is None:
            if is_awaited(job):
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
            searching.metric_picker(desk)
            controls.whole_number(desk, "folds")
    with right:
        if found:
            alt = "The difference between RBF and linear on each fold, and its interval"
            chart(difference_chart(found), "difference", alt, height=90)


@live
def page(desk: Desk) -> None:
    top, problems = st.container(), st.container(key="problems")
    experiment = comparison.with_kernels(desk.experiment)
    kernels = comparison.kernels_shown(desk.settings, desk.task == "regression")
    jobs, pictures = {}, {}
    with problems:
        for kernel in kernels:
            jobs[kernel] = fitting(desk, experiment, kernel)
            if picture := searching.latest(desk, f"compare-{kernel}", jobs[kernel]):
                pictures[kernel] = picture
            if jobs[kernel].error:  # the data is at fault, which needs saying only once
                break
    first = max(pictures.values(), key=lambda each: each.result is not None, default=None)
    with top:
        model_controls(desk, kernels, first)
    if first is None:
        return

    across = 3 if len(kernels) in (3, 5) else 2
    for start in range(0, len(kernels), across):
        for column, kernel in zip(st.columns(across), kernels[start:], strict=False):
            with column:
                if kernel in pictures:
                    model(desk, kernel, pictures[kernel], is_awaited(jobs[kernel]))
    searching.shared_legend(plot(first, Overlay(desk.settings.pair)), "compare-legend")
    if isinstance(first.problem, NeedsPoints):
        st.info("There is nothing to fit yet. Add points on the Playground.")
        return
    with st.container():
        searching.caption(first, desk.settings.pair, agreement=False)
    verdict(desk, experiment)
    if first.plane.is_slice or desk.settings.only:
        slice_controls(desk, first)


desk = sidebar()
html.heading("Compare", "The same rows, the same axes, different kernels.")
page(desk)

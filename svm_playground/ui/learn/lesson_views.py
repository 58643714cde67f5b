"""A lesson's main plot, by the name that its file gives as `view`."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import streamlit as st

from svm_playground.experiment import Experiment
from svm_playground.experiment.teaching import studies
from svm_playground.experiment.teaching.street import Street, handles_of, shaken
from svm_playground.figures import boundary, small_plots, tune_maps
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.street import street_plot
from svm_playground.figures.studies import RIVAL_COLOURS, peak_marks
from svm_playground.figures.style import HIGHLIGHT, MUTED, line
from svm_playground.settings.fields import Point
from svm_playground.ui.learn import lift, stepper, straighten
from svm_playground.ui.learn.lesson_context import LessonContext
from svm_playground.ui.model import main_plot, plot_tools
from svm_playground.ui.widgets import component, controls
from svm_playground.ui.widgets.chart import Tool, chart
from svm_playground.ui.widgets.results import result_of


@dataclass(frozen=True)
class LessonView:
    draw: Callable[[LessonContext], None]
    width: float = 1.75  # as a multiple of what stands beside it
    square: bool = True  # or else as wide as the Playground's


def fixed(context: LessonContext) -> None:
    main_plot.main_plot(
        context.workspace, context.picture, height=context.height(), with_tools=False
    )


def editable(context: LessonContext) -> None:
    workspace, edits = context.workspace, context.start.values("edit")

    def receive(event: component.Event) -> None:
        if event["kind"] != "reset":
            plot_tools.handle(workspace, event)
        elif (restored := replace(workspace.settings, **edits)) != workspace.settings:
            workspace.checkpoint()  # the lesson's own edits are what it is about, so they stay
            workspace.adopt(restored)

    main_plot.main_plot(workspace, context.picture, height=context.height(4), on_event=receive)


def street(context: LessonContext) -> None:
    workspace, picture, page = context.workspace, context.picture, context.workspace.page

    def receive(event: component.Event) -> None:
        if event["kind"] == "move":
            moved = Point(int(event["id"]), round(event["x"], 3), round(event["y"], 3), 0)
            others = (each for each in workspace.page.line if each.id != moved.id)
            workspace.change(line=(*others, moved))

    handles = handles_of(picture, page.line)
    best = Street.widest(picture) if page.best else None
    copies = shaken(picture.xy, page.jitter) if page.jitter else None
    chart(
        street_plot(picture, Street.through(handles, picture), handles, best, copies),
        context.key("plot"),
        "Two classes, and your line with a handle at each end",
        height=context.height(),
        on_event=receive,
        tools=[Tool("hold", drags=True, zooms=True)],
    )


def smo(context: LessonContext) -> None:
    if steps := stepper.recorded(context.workspace):
        moment = steps.at(context.workspace.page.step)
        stepper.step_controls(context.workspace, steps, moment, height=context.height(7))


def lifted(context: LessonContext) -> None:
    if animations := lift.animations(context.workspace, context.workspace.experiment):
        lift.show(context.workspace, animations[0], height=context.height(3.5))


def trick(context: LessonContext) -> None:
    """The lift or the straightening, as the student chooses."""
    workspace, titles = context.workspace, controls.options_of("trick")
    shown = "straight" if workspace.page.trick == "straight" else "lift"
    with st.container(key="trick-switch", horizontal=True):
        controls.segments(workspace, "trick", {k: titles[k] for k in ("lift", "straight")}, shown)
        if shown == "lift":
            controls.segments(workspace, "lift_by")
    lower = replace(context, reserved=context.reserved + 3)
    if shown == "lift":
        lifted(lower)
    elif found := straighten.latest(workspace):
        straighten.show(workspace, found, height=lower.height(3.5))


def fold(context: LessonContext) -> None:
    """One fold's model, with the box that its scaler has learned and the one that would leak."""
    experiment, which = context.experiment("search"), context.workspace.page.fold - 1
    view = result_of(
        context.workspace, "fold", studies.fold_view, experiment, which, small=True
    ).latest
    if view is None:
        return
    drawn = plot(view.picture, Overlay(scale=0.85, rings=False))
    for box, name, colour, dash in (
        (view.leaky_box, "±1 by all rows", MUTED, {"dash": "dot"}),
        (view.own_box, "±1 by this fold's scaler", HIGHLIGHT, {}),
    ):
        if len(box):
            drawn["data"].append(line(box[:, 0], box[:, 1], colour, name, **dash))
    chart(
        drawn, context.key("plot"), "One fold's model and held-out rows", height=context.height(1.3)
    )


def plateau(context: LessonContext) -> None:
    workspace, settings = context.workspace, context.result.settings
    experiment = context.experiment("C", "gamma", "view")
    tuning = result_of(workspace, "plateau", studies.plateau, experiment).latest
    if tuning is None:
        return
    grid = tuning.coarse.grids[0]

    def receive(event: component.Event) -> None:
        if cell := tune_maps.cell_at(grid, 0, event["x"], event["y"]):
            workspace.change(**cell.values)

    chosen = next((c for c in tuning.coarse.cells() if c.applied(settings) == settings), None)
    figure, alt = tune_maps.score_map(tuning, selected=chosen), "Cross-validated score by C and γ"
    if workspace.page.peaks:
        peaks = result_of(workspace, "peaks", studies.other_peaks, experiment).value
        if peaks is not None:
            figure["data"].insert(1, peak_marks(peaks))  # on the cells, under this sample's marks
    chart(figure, context.key("map"), alt, height=context.height(3), on_event=receive)
    st.caption(f"Cross-validated {tuning.coarse.validation.metric.title}. Click a cell to fit it.")


def against_logistic(context: LessonContext) -> None:
    experiment = context.experiment("search").changed(model="logistic")
    rival = result_of(
        context.workspace, "logistic", Experiment.picture, experiment, small=True
    ).latest
    drawn = small_plots.without_legend(plot(context.picture, Overlay(scale=0.7)))
    if rival and (path := boundary.boundary(rival)):
        drawn["data"].append(line(*path, RIVAL_COLOURS["logistic"], width=3))
    alt = "The SVM's boundary, and logistic regression's straight one"
    chart(drawn, context.key("plot"), alt, height=context.height())


VIEWS = {
    "plot": LessonView(fixed),
    "editable": LessonView(editable),
    "street": LessonView(street, 2),
    "smo": LessonView(smo, 1),
    "lift": LessonView(lifted, 1.15),
    "trick": LessonView(trick, 1.3),
    "fold": LessonView(fold),
    "plateau": LessonView(plateau, 1.05),
    "logistic": LessonView(against_logistic, 1, square=False),
}

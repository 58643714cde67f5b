"""A lesson's main plot, by the name that its file gives as `view`."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import streamlit as st

from svm_playground.experiment import models
from svm_playground.experiment.picture import picture_of
from svm_playground.experiment.plane import plane_of
from svm_playground.experiment.result import fit
from svm_playground.experiment.teaching import studies
from svm_playground.experiment.teaching.street import Street, handles_of, shaken
from svm_playground.figures import boundary, small_plots, tune_maps
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.street import street_plot
from svm_playground.figures.studies import RIVAL_COLOURS
from svm_playground.figures.style import HIGHLIGHT, MUTED, line
from svm_playground.settings.fields import Point
from svm_playground.ui.learn import lift, stepper
from svm_playground.ui.learn.lesson_context import Scene
from svm_playground.ui.model import main_plot
from svm_playground.ui.widgets import component
from svm_playground.ui.widgets.chart import Tool, chart
from svm_playground.ui.widgets.fragment import follow


@dataclass(frozen=True)
class View:
    draw: Callable[[Scene], None]
    width: float = 1.75  # as a multiple of what stands beside it
    square: bool = True  # or else as wide as the Playground's


def fixed(scene: Scene) -> None:
    main_plot.main_plot(scene.workspace, scene.picture, reserved=scene.reserved, with_tools=False)


def editable(scene: Scene) -> None:
    main_plot.main_plot(scene.workspace, scene.picture, reserved=scene.reserved + 50)


def street(scene: Scene) -> None:
    workspace, picture, settings = scene.workspace, scene.picture, scene.workspace.settings

    def receive(event: component.Event) -> None:
        if event["kind"] == "move":
            moved = Point(int(event["id"]), round(event["x"], 3), round(event["y"], 3), 0)
            others = (each for each in workspace.settings.line if each.id != moved.id)
            workspace.change(line=(*others, moved))

    handles = handles_of(picture, settings.line)
    best = Street.widest(picture) if settings.best else None
    copies = shaken(picture.xy, settings.jitter) if settings.jitter else None
    chart(
        street_plot(picture, Street.through(handles, picture), handles, best, copies),
        scene.key("plot"),
        "Two classes, and your line with a handle at each end",
        height=scene.height(),
        on_event=receive,
        tools=[Tool("hold", drags=True, zooms=True)],
    )


def smo(scene: Scene) -> None:
    if steps := stepper.recorded(scene.workspace):
        moment = steps.at(scene.workspace.settings.step)
        stepper.transport(scene.workspace, steps, moment, height=scene.height(125))


def lifted(scene: Scene) -> None:
    if films := follow(lift.films(scene.workspace, scene.workspace.experiment)):
        lift.show(scene.workspace, films[0], height=scene.height(70))


def fold(scene: Scene) -> None:
    """One fold's model, with the box that its scaler has learned and the one that would leak."""
    settings, whole = scene.result.settings, scene.picture
    parts = list(studies.folds(whole.split, settings))
    part = parts[(scene.workspace.settings.fold - 1) % len(parts)]
    result, plane = fit(part, settings, time_limit=studies.TIME_LIMIT), plane_of(part, settings)
    drawn = plot(picture_of(result, plane), Overlay(scale=0.85))
    drawn["data"] = [each for each in drawn["data"] if "support vector" not in each["name"]]
    for where, name, colour, dash in (
        (whole.plane, "±1 by all rows", MUTED, {"dash": "dot"}),
        (plane, "±1 by this fold's scaler", HIGHLIGHT, {}),
    ):
        x, y = studies.unit_box(result, where.origin, where.axes).T
        drawn["data"] += [line(x, y, colour, name, **dash)] * bool(len(x))
    chart(drawn, scene.key("plot"), "One fold's model and held-out rows", height=scene.height(20))


def plateau(scene: Scene) -> None:
    workspace, split, settings = scene.workspace, scene.picture.split, scene.result.settings
    key = replace(settings, C=1.0, gamma=1.0).key("data", "split", "edit", "model")
    tuning = scene.study("plateau", key, lambda report: studies.plateau(split, settings, report))
    if tuning is None:
        return
    sheet = tuning.coarse.sheets[0]

    def receive(event: component.Event) -> None:
        if cell := tune_maps.cell_at(sheet, 0, event["x"], event["y"]):
            workspace.change(**cell.values)

    chosen = next((c for c in tuning.coarse.cells() if c.applied(settings) == settings), None)
    figure, alt = tune_maps.score_map(tuning, selected=chosen), "Cross-validated score by C and γ"
    chart(figure, scene.key("map"), alt, height=scene.height(30), on_event=receive)
    st.caption(f"Cross-validated {tuning.coarse.validation.metric.title}. Click a cell to fit it.")


def against_logistic(scene: Scene) -> None:
    picture = scene.picture
    rival = fit(picture.split, replace(scene.result.settings, kernel=models.LOGISTIC))
    drawn = small_plots.without_legend(plot(picture, Overlay(scale=0.7)))
    if path := boundary.boundary(picture_of(rival, picture.plane)):
        drawn["data"].append(line(*path, RIVAL_COLOURS[models.LOGISTIC], width=3))
    alt = "The SVM's boundary, and logistic regression's straight one"
    chart(drawn, scene.key("plot"), alt, height=scene.height())


VIEWS = {
    "plot": View(fixed),
    "editable": View(editable),
    "street": View(street, 2),
    "smo": View(smo, 1),
    "lift": View(lifted, 1.15),
    "fold": View(fold),
    "plateau": View(plateau, 1.05),
    "logistic": View(against_logistic, 1, square=False),
}

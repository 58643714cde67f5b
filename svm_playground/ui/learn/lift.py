"""The lift, as /kernels and its lesson show it."""

from collections.abc import Callable

from svm_playground.experiment import Experiment
from svm_playground.experiment.teaching.lifting import HEIGHTS, Lifted, rise
from svm_playground.figures.frames import animated, reporting
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.style import Figure
from svm_playground.figures.three_d import lift_plot
from svm_playground.jobs import Report
from svm_playground.text import score
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import component, controls
from svm_playground.ui.widgets.chart import chart
from svm_playground.ui.widgets.problems import show_problem
from svm_playground.ui.widgets.results import result_of

Animations = tuple[Figure, Figure]  # in three dimensions, and from above
EXPLANATION = (
    "Press play to raise the points by a third feature; drag to look around. The linear SVM is "
    "refitted at each height. Its plane is flat, but the sheet is curved, so from above the cut "
    "is a curve."
)


def animations(
    workspace: Workspace,
    experiment: Experiment,
    explain: Callable[[ValueError], object] = show_problem,
) -> Animations | None:
    """`experiment`'s points, lifted by the workspace's third feature."""
    points, page = experiment.without("model", "search"), workspace.page
    arguments = points, page.lift_by, page.pair, f"{workspace.name}-lift"
    return result_of(
        workspace, "lift", animations_of, *arguments, small=points.is_small, explain=explain
    ).value


def animations_of(
    experiment: Experiment, by: str, pair: int, group: str, report: Report
) -> Animations:
    stages, title = rise(experiment, by, pair, report), controls.options_of("lift_by")[by]
    names = [f"{stage.height:.0%}" for stage in stages]
    space = [lift_plot(stage, title) for stage in stages]
    flat = [plot(stage.picture, Overlay(scale=0.8)) for stage in stages]
    notes = [_note(stage) for stage in stages]
    return (
        animated(space, names, label="Lift", seconds=3, notes=notes, group=group),
        animated(flat, names, group=group, leads=False),
    )


def show(workspace: Workspace, animation: Figure, *, height: str) -> None:
    """Either of the `animations`, at the workspace's height of lift."""
    leads = animation["layout"]["meta"]["leads"]

    def receive(event: component.Event) -> None:
        if event["kind"] == "frame":
            workspace.change(lift=round(float(HEIGHTS[int(event["index"]) % len(HEIGHTS)]), 2))

    start = round(workspace.page.lift * (len(HEIGHTS) - 1))
    chart(
        reporting(animation, start),
        f"{workspace.name}-{'lift' if leads else 'shadow'}",
        "The lifted points and the plane between them" if leads else "The same plane, from above",
        height=height,
        on_event=receive,
    )


def _note(stage: Lifted) -> str:
    where = "plane" if stage.height else "line on the flat"
    return f"The linear SVM's {where}: training accuracy {score(stage.result.train.score)}"

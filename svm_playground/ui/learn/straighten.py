"""From the plane to the margin view, as /kernels and its lesson show it."""

from collections.abc import Callable
from typing import NamedTuple

from svm_playground.experiment import Experiment, Picture
from svm_playground.experiment.picture import picture_of
from svm_playground.experiment.result import NeedsPoints
from svm_playground.figures.frames import reporting
from svm_playground.figures.straightening import STEPS, can_straighten, straightening
from svm_playground.figures.style import Figure
from svm_playground.jobs import Report
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import component
from svm_playground.ui.widgets.chart import chart
from svm_playground.ui.widgets.problems import show_problem
from svm_playground.ui.widgets.results import result_of

ALT = "The points and the boundary, on their way from the plane to the margin view"
EXPLANATION = (
    "The SVM draws a straight boundary in the kernel's feature space, and it only "
    "looks curved on the plane. Each point ends at its f(x) across, and at the main remaining "
    "direction of that space up."
)


class Straightened(NamedTuple):
    picture: Picture
    animation: Figure


def straightened(experiment: Experiment, pair: int, report: Report) -> Straightened:
    """Raises ValueError if the model has no boundary on a plane."""
    if experiment.task == "regression":
        raise NeedsPoints("This target is a number, so there is no boundary to straighten.")
    if (plane := experiment.plane()).is_slice:
        raise NeedsPoints(
            "The animation starts from a plane, and this data has more than two features. "
            "The Playground shows where it ends: the margin view."
        )
    picture = picture_of(experiment.result(report), plane)
    if not can_straighten(picture):
        raise NeedsPoints("This model has no kernel, and its boundary is straight already.")
    return Straightened(picture, straightening(picture, pair))


def latest(
    workspace: Workspace, explain: Callable[[ValueError], object] = show_problem
) -> Straightened | None:
    experiment, pair = workspace.experiment.without("view", "search"), workspace.page.pair
    small = experiment.is_small
    return result_of(
        workspace, "straighten", straightened, experiment, pair, small=small, explain=explain
    ).latest


def show(workspace: Workspace, found: Straightened, *, height: str) -> None:
    def receive(event: component.Event) -> None:
        if event["kind"] == "frame":
            workspace.change(straight=int(event["index"]) % (STEPS + 1) / STEPS)

    animation = reporting(found.animation, round(workspace.page.straight * STEPS))
    chart(animation, f"{workspace.name}-straight", ALT, height=height, on_event=receive)

"""The lift, as /kernels and its lesson show it."""

from svm_playground.experiment import Experiment
from svm_playground.experiment.teaching.lifting import HEIGHTS, Lifted, rise
from svm_playground.figures.frames import animated
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.style import Figure
from svm_playground.figures.three_d import lift_plot
from svm_playground.jobs import Job
from svm_playground.text import score
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import component, controls
from svm_playground.ui.widgets.chart import chart

Films = tuple[Figure, Figure]  # in three dimensions, and from above


def films(workspace: Workspace, experiment: Experiment) -> Job[Films]:
    """The job that lifts `experiment`'s points by the workspace's third feature."""
    by = workspace.settings.lift_by

    def work(job: Job[Films]) -> Films:
        stages, title = rise(experiment, by, job.report), controls.options_of("lift_by")[by]
        names = [f"{stage.height:.0%}" for stage in stages]
        group = f"{workspace.name}-lift"
        space = [lift_plot(stage, title) for stage in stages]
        flat = [plot(stage.picture, Overlay(scale=0.8)) for stage in stages]
        notes = [_note(stage) for stage in stages]
        return (
            animated(space, names, label="Lift", seconds=3, notes=notes, group=group),
            animated(flat, names, group=group, leads=False),
        )

    key = experiment.key("view"), experiment.settings.pair, by
    return workspace.jobs.run("lift", key, work, small=experiment.is_small)


def show(workspace: Workspace, film: Figure, *, height: str) -> None:
    """Either of the `films`, at the workspace's height of lift."""
    leads = film["film"]["leads"]

    def receive(event: component.Event) -> None:
        if event["kind"] == "frame":
            workspace.change(lift=round(float(HEIGHTS[int(event["index"]) % len(HEIGHTS)]), 2))

    start = round(workspace.settings.lift * (len(HEIGHTS) - 1))
    chart(
        film | {"film": film["film"] | {"start": start, "reports": True}},
        f"{workspace.name}-{'lift' if leads else 'shadow'}",
        "The lifted points and the plane between them" if leads else "The same plane, from above",
        height=height,
        on_event=receive,
    )


def _note(stage: Lifted) -> str:
    where = "plane" if stage.height else "line on the flat"
    return f"The linear SVM's {where}: training accuracy {score(stage.result.train.score)}"

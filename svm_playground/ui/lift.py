"""The lift, as /kernels and its lesson show it."""

from svm_playground.experiment import Experiment
from svm_playground.experiment.teaching.lifting import HEIGHTS, Lifted, rise
from svm_playground.figures.frames import animated
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.space import lift_plot
from svm_playground.figures.style import Figure
from svm_playground.jobs import Job
from svm_playground.text import score
from svm_playground.ui import controls, widget
from svm_playground.ui.chart import chart
from svm_playground.ui.desk import Desk

Films = tuple[Figure, Figure]  # in three dimensions, and from above


def films(desk: Desk, experiment: Experiment) -> Job[Films]:
    """The job that lifts `experiment`'s points by the desk's third feature."""
    by = desk.settings.lift_by

    def work(job: Job[Films]) -> Films:
        stages, title = rise(experiment, by, job.report), controls.options_of("lift_by")[by]
        names = [f"{stage.height:.0%}" for stage in stages]
        group = f"{desk.name}-lift"
        space = [lift_plot(stage, title) for stage in stages]
        flat = [plot(stage.picture, Overlay(scale=0.8)) for stage in stages]
        notes = [_note(stage) for stage in stages]
        return (
            animated(space, names, label="Lift", seconds=3, notes=notes, group=group),
            animated(flat, names, group=group, leads=False),
        )

    key = experiment.key("view"), experiment.settings.pair, by
    return desk.jobs.run("lift", key, work, small=experiment.is_small)


def show(desk: Desk, film: Figure, *, height: str) -> None:
    """Either of the `films`, at the desk's height of lift."""
    leads = film["film"]["leads"]

    def receive(event: widget.Event) -> None:
        if event["kind"] == "frame":
            desk.change(lift=round(float(HEIGHTS[int(event["index"]) % len(HEIGHTS)]), 2))

    start = round(desk.settings.lift * (len(HEIGHTS) - 1))
    chart(
        film | {"film": film["film"] | {"start": start, "reports": True}},
        f"{desk.name}-{'lift' if leads else 'shadow'}",
        "The lifted points and the plane between them" if leads else "The same plane, from above",
        height=height,
        on_event=receive,
    )


def _note(stage: Lifted) -> str:
    where = "plane" if stage.height else "line on the flat"
    return f"The linear SVM's {where}: training accuracy {score(stage.result.train.score)}"

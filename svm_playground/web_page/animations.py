"""Sweeps, Solver and Kernels, with their animations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svm_playground.experiment import Experiment
from svm_playground.experiment.teaching.lifting import CLASSICS
from svm_playground.experiment.teaching.replay import replay
from svm_playground.figures import smo
from svm_playground.figures.captions import view_notes
from svm_playground.figures.frames import animated
from svm_playground.figures.style import Figure, marks
from svm_playground.figures.sweeps import swept_figures
from svm_playground.jobs import Report
from svm_playground.settings import DATA_TITLES, UPLOAD, PageState
from svm_playground.settings.table import DECISION, GRID
from svm_playground.text import number
from svm_playground.ui.learn import lift, stepper, straighten
from svm_playground.web_page.document import chart, columns, document, paragraph, room

TALL, HALF = "max(280px, 100vh - 12.5rem)", "max(170px, 50vh - 6rem)"
FIRST_STEPS, LATER_STEPS = 40, 60  # of SMO: each of the first, and then ever fewer


class Shown(NamedTuple):
    animation: Figure
    alt: str


def sweep_page(experiment: Experiment, page: PageState, report: Report) -> bytes:
    found = swept_figures(experiment.without(*GRID, *DECISION), page.pair, report)
    sweep = found.sweep
    beside = [Shown(found.counts, "Support vectors over the sweep")] if found.counts else []
    beside.append(Shown(found.scores, "The score over the sweep"))
    notes = [*view_notes(sweep.points[0].picture, page.pair, agreement=False), *sweep.notes]
    title = f"{_name(experiment)}: {sweep.points[0].result.title}, as {sweep.symbol} grows"
    return _page(title, Shown(found.animation, "The model at the swept value"), beside, notes)


def solver_page(experiment: Experiment, page: PageState, report: Report) -> bytes:
    steps = replay(experiment.without("search"), page.pair, report)
    last = len(steps.moves)
    later = np.geomspace(min(FIRST_STEPS, last), last, LATER_STEPS).round()
    counts = np.union1d(np.arange(min(FIRST_STEPS, last)), later).astype(int).tolist()
    charts: list[list[Figure]] = [[], [], []]
    notes = []
    for k, count in enumerate(counts):
        report(k / len(counts), "Drawing the steps")
        moment = steps.at(count)
        drawn = smo.pair_plot(moment), smo.box_chart(moment), smo.objective_chart(steps, moment)
        for frames, figure in zip(charts, drawn, strict=True):
            frames.append(figure)
        notes.append(f"{stepper.move_of(moment)} The dual is {number(moment.machine.dual)}.")
    names = [f"step {count:,}" for count in counts]
    seconds = min(0.7 * len(counts), 25.0)
    plane, box, closing = (
        animated(
            _padded(frames),
            names,
            label="Step",
            seconds=seconds,
            notes=notes,
            group="smo",
            leads=not k,
        )
        for k, frames in enumerate(charts)
    )
    beside = [Shown(box, "The pair's two α in their box"), Shown(closing, "The two objectives")]
    end = "" if steps.finished else "The recording stops before the optimum."
    remarks = [stepper.stand_in(steps), *steps.result.split.notes, end]
    main = Shown(plane, "The boundary so far, and the chosen pair")
    return _page("Inside SMO: two α at a time", main, beside, remarks)


def lift_page(experiment: Experiment, page: PageState, report: Report) -> bytes:
    classic = CLASSICS.get(page.lifted)
    points = Experiment(classic.settings) if classic else experiment.without("model", "search")
    space, flat = lift.animations_of(points, page.lift_by, page.pair, "lift", report)
    main = Shown(space, "The lifted points and the plane between them")
    beside = [Shown(flat, "The same plane, from above")]
    return _page(f"{_name(points)}, lifted", main, beside, [lift.EXPLANATION])


def straightening_page(experiment: Experiment, page: PageState, report: Report) -> bytes:
    found = straighten.straightened(experiment.without("view", "search"), page.pair, report)
    title = f"{_name(experiment)}: from the plane to the margin view"
    return _page(title, Shown(found.animation, straighten.ALT), [], [straighten.EXPLANATION])


def _page(title: str, main: Shown, beside: Sequence[Shown], notes: Sequence[str]) -> bytes:
    """Frames are left out, evenly, if they would not all fit."""
    count = len(main.animation["frames"])
    while True:
        first, *others = (
            chart(_thinned(each.animation, count), each.alt, HALF if k else TALL)
            for k, each in enumerate([main, *beside])
        )
        size = len(first) + sum(map(len, others))
        if size <= room() or count <= 2:
            break
        count = max(2, int(0.95 * count * room() / size))
    side = "".join(others) + paragraph(" ".join(filter(None, notes)), "note")
    return document(
        title, "Press play, or drag the slider.", [columns(first, side, wide_first=True)]
    )


def _thinned(animation: Figure, count: int) -> Figure:
    frames, player = animation["frames"], animation["layout"]["meta"]
    kept = np.linspace(0, len(frames) - 1, count).round().astype(int)
    player = player | {
        "notes": [player["notes"][k] for k in kept] if player["notes"] else [],
        "start": int(np.abs(kept - player["start"]).argmin()),
    }
    layout = animation["layout"] | {"meta": player}
    return animation | {"frames": [frames[k] for k in kept], "layout": layout}


def _padded(figures: list[Figure]) -> list[Figure]:
    """With empty traces added, so that all have the same number."""
    most = max(len(each["data"]) for each in figures)
    return [
        each | {"data": [*each["data"], *[marks([], [], {})] * (most - len(each["data"]))]}
        for each in figures
    ]


def _name(experiment: Experiment) -> str:
    data = experiment.settings.data
    return experiment.table().name if data == UPLOAD else DATA_TITLES[data]

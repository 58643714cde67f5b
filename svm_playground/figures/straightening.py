"""An animation that carries every point, and the boundary, from the plane to the margin view."""

from dataclasses import replace
from typing import Any

import numpy as np

from svm_playground.experiment import Picture
from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.straightening import Straightening
from svm_playground.figures import margin_view
from svm_playground.figures.contours import Contours
from svm_playground.figures.frames import animated
from svm_playground.figures.points import training_points
from svm_playground.figures.style import (
    FRAME,
    INK,
    MARGIN_LINE,
    MUTED,
    Figure,
    Trace,
    axis,
    figure,
    line,
    tint,
)

STEPS = 40
GRID_LINES, GRID_PIECES = 9, 40
NOTES = (
    "On the plane, the boundary bends around the points.",
    "The plane is folding into the kernel's feature space.",
    "As the SVM sees them, the boundary and both margins are straight.",
)


def can_straighten(picture: Picture) -> bool:
    """It needs an SVM of classes or odd rows, on a plane that is its whole space."""
    has_machine = picture.result and picture.result.machines and not picture.split.is_regression
    return bool(has_machine and picture.mesh and not picture.plane.is_slice)


def straightening(picture: Picture, pair: int = 0, start: int = 0) -> Figure:
    """For a picture that `can_straighten`. The frames run from 0 to `STEPS`."""
    result, mesh = picture.result, picture.mesh
    view = replace(picture, view="margin").margin_view(pair)
    assert result and mesh and view
    way, machine = Straightening(picture, view, pair), result.machines[result.machine_index(pair)]
    f = Contours(mesh.xs, mesh.ys, mesh.f[..., result.machine_index(pair)])
    is_drawn = not machine.is_flat
    lines: list[tuple[Floats, Trace]] = [
        (_grid(picture), line([], [], tint("#8c8c8c", 0.3), "the plane's grid", width=1)),
        (
            np.column_stack(f.at(*(-1, 1) if is_drawn and machine.margin else ())),
            line([], [], MUTED, "margins, f = ±1" if machine.margin else "", **MARGIN_LINE),
        ),
        (
            np.column_stack(f.at(*(0,) if is_drawn else ())),
            line([], [], INK, "boundary", width=2.2),
        ),
    ]
    paths = [(way.start_of(xy), way.end_of(xy), trace) for xy, trace in lines]
    rows = view.train.rows
    points = way.start_of(picture.xy[rows]), way.framed(view.train.xy)

    def frame(step: int) -> Figure:
        share = (1 - np.cos(np.pi * step / STEPS)) / 2  # slow at both ends
        traces = [
            trace | dict(zip("xy", way.between(first, last, share).T, strict=True))
            for first, last, trace in paths
        ]
        for trace in training_points(result.split, machine, way.between(*points, share), rows):
            hover = ("customdata", "hovertemplate", "meta")
            traces.append(
                {k: v for k, v in trace.items() if k not in hover} | {"hoverinfo": "skip"}
            )
        return figure(traces, **_axes(way, step))

    steps = range(STEPS + 1)
    names = ["plane", *(f"{step / STEPS:.0%}" for step in steps[1:-1]), "margin view"]
    notes = [NOTES[0], *[NOTES[1]] * (STEPS - 1), NOTES[2]]
    frames = [frame(step) for step in steps]
    return animated(frames, names, label="Straighten", start=start, seconds=4.0, notes=notes)


def _axes(way: Straightening, step: int) -> dict[str, Any]:
    """Only the two ends have axes that mean something."""
    across, up = (axis(" ", range=(-1.0, 1.0), tickvals=[], **FRAME) for _ in "xy")
    if step == 0:
        for each, title in zip((across, up), way.picture.plane.titles, strict=False):
            each["title"] = axis(title)["title"]
    elif step == STEPS and way.picture.result:
        layout = margin_view.layout(way.picture.result, way.view)
        across["title"], up["title"] = layout["xaxis"]["title"], layout["yaxis"]["title"]
        places = way.framed(np.array([(-1.0, 0), (0, 0), (1, 0)]))[:, 0]
        across |= {"tickvals": places.tolist(), "ticktext": ["−1", "0", "1"]}
    return {"xaxis": across, "yaxis": up, "margin": {"l": 28, "r": 8, "t": 8, "b": 42}}


def _grid(picture: Picture) -> Floats:
    """Lines over the part of the plane that the points cover, in pieces short enough to bend."""
    along = np.tile(np.append(np.linspace(0, 1, GRID_PIECES + 1), np.nan), GRID_LINES)
    fixed = np.repeat(np.linspace(0, 1, GRID_LINES), GRID_PIECES + 2) + 0 * along
    shares = np.column_stack([np.append(along, fixed), np.append(fixed, along)])
    return np.asarray(picture.xy.min(axis=0) + shares * np.ptp(picture.xy, axis=0))

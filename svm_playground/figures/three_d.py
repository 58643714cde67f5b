"""Classifiers in three dimensions: points lifted by a third feature, and f(x) as a landscape."""

from typing import Any

import numpy as np

from svm_playground.experiment import Picture, Result, Split
from svm_playground.experiment.arrays import Floats, subsample
from svm_playground.experiment.margin_view import MAX_POINTS
from svm_playground.experiment.picture import Mesh
from svm_playground.experiment.teaching.lifting import Lifted
from svm_playground.figures.contours import Contours, Path
from svm_playground.figures.curve import scene
from svm_playground.figures.points import by_class, mark_scale
from svm_playground.figures.style import (
    ACCENT,
    INK,
    Figure,
    Trace,
    figure,
    line,
    marks,
    named,
    style_of,
)

WIRES = 11
WIRE = "#9a9aa4"
NEUTRAL = "#b4b2bc"  # mid-grey, so that lines show on it in either theme


def lift_plot(lifted: Lifted, title: str) -> Figure:
    """The points on their curved sheet, the flat plane that cuts it, and the cut's shadow."""
    picture, box = lifted.picture, lifted.box
    assert picture.mesh
    cut = Contours(picture.mesh.xs, picture.mesh.ys, picture.mesh.f[..., 0]).at(0)
    wires = _wires(box)
    traces = [
        _curve(wires, _inside(lifted.level(*wires), box[2]), WIRE, width=1.5),
        _polygon(lifted.sheet, "separating plane"),
        _curve(cut, _inside(lifted.level(*cut), box[2]), INK, "where it cuts", width=4),
        *_points(picture.split, picture.split.train.Z),
    ]
    return _in_box(traces, (*picture.plane.titles, title), box, eye=(0.95, -1.5, 0.62))


def landscape(picture: Picture, result: Result, mesh: Mesh, pair: int) -> Figure:
    """f(x) over the plot. The boundary is its shoreline, at height 0."""
    machine, column = result.machine(pair), result.machine_index(pair)
    heights = result.train.f[:, column]
    top = 1.1 * max(float(np.abs(heights).max()), 1.0)
    box = np.array([*picture.plane.extent, (-top, top)])
    f, every = mesh.f[..., column], max(1, len(mesh.xs) // 70)
    rows = slice(None, None, every if len(mesh.ys) > 2 else 1)
    sides = (machine.negative, machine.positive) if machine else (None, None)
    low, high = (style_of(result.split, side).colour if side else "#8c8c8c" for side in sides)
    surface = {
        "type": "surface",
        "x": mesh.xs[::every],
        "y": mesh.ys[rows],
        "z": f[rows, ::every],
        "colorscale": [[0, low], [0.5, NEUTRAL], [1, high]],
        "cmin": -0.8 * top,
        "cmax": 0.8 * top,
        "showscale": False,
        "hoverinfo": "skip",
        "lighting": {"ambient": 0.85, "diffuse": 0.3},
        "contours": {k: {"highlight": False} for k in "xyz"},
    }
    contours = Contours(mesh.xs, mesh.ys, f)
    shore, above, below = (contours.at(level) for level in (0, 1, -1))
    (left, right), (near, far) = picture.plane.extent
    sea = np.array([(left, near), (right, near), (right, far), (left, far), (left, near)])
    clear = 0.015 * top  # or the surface would hide half of each line
    traces = [
        surface,
        _curve(Path(*sea.T), np.zeros(len(sea)), ACCENT, "f = 0", width=3),
        _curve(shore, 0 * shore.x + clear, INK, "boundary", width=4),
        _curve(above, 0 * above.x + 1 + clear, "#55555e", "margins, f = ±1", width=2.5),
        _curve(below, 0 * below.x - 1 + clear, "#55555e", width=2.5),
        *_points(result.split, np.column_stack([picture.xy, heights])),
    ]
    across, up = (*picture.plane.titles, "")[:2]
    return _in_box(traces, (across, up, "f(x)"), box, eye=(-1.15, -1.3, 0.95))


def _in_box(
    traces: list[Trace], titles: tuple[str, ...], box: Floats, eye: tuple[float, float, float]
) -> Figure:
    layout = scene((titles[0], titles[1], titles[2]))
    for name, span in zip("xyz", box.tolist(), strict=True):
        ticks = {"nticks": 5, "tickfont": {"size": 11}, "tickangle": 0}
        layout["scene"][f"{name}axis"] |= {"range": span, "showgrid": False, "linecolor": WIRE}
        layout["scene"][f"{name}axis"] |= ticks
    layout["scene"]["camera"]["eye"] = dict(zip("xyz", eye, strict=True))
    return figure(traces, **layout)


def _points(split: Split, places: Floats) -> list[Trace]:
    """Plotly has no triangles in three dimensions, so every class is a ball of its colour."""
    rows = subsample(len(places), MAX_POINTS)
    traces = []
    for style, part in by_class(split, split.train, rows):
        x, y, z = places[rows[part]].T
        marker: dict[str, Any] = {"color": style.colour, "size": 4.5 * mark_scale(len(rows))}
        marker["line"] = {"color": "#ffffff", "width": 0.5}
        traces.append(marks(x, y, marker, type="scatter3d", z=z))
    return traces


def _curve(path: Path, z: Floats, colour: str, name: str = "", **style: Any) -> Trace:
    return line(*path, colour, name, **style) | {"type": "scatter3d", "z": z}


def _polygon(corners: Floats, name: str) -> Trace:
    fan = list(range(1, len(corners) - 1))
    return {
        "type": "mesh3d",
        **dict(zip("xyz", corners.T, strict=True)),
        "i": [0] * len(fan),
        "j": fan,
        "k": [k + 1 for k in fan],
        "color": ACCENT,
        "opacity": 0.35,
        "lighting": {"ambient": 1, "diffuse": 0},
        "hoverinfo": "skip",
        **named(name),
    }


def _wires(box: Floats) -> Path:
    """A grid over the floor, each of its lines in short pieces so that it can bend."""
    along = np.tile(np.append(np.linspace(0, 1, 31), np.nan), WIRES)
    fixed = np.repeat(np.linspace(0, 1, WIRES), 32)
    shares = np.append(along, fixed), np.append(fixed, along)
    return Path(*(low + (high - low) * s for (low, high), s in zip(box, shares, strict=False)))


def _inside(z: Floats, span: Floats) -> Floats:
    return np.where((span[0] <= z) & (z <= span[1]), z, np.nan)

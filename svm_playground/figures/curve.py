"""A regression on its plane: a curve with its ε-tube, or a surface over two features."""

from typing import Any

import numpy as np

from svm_playground.experiment import Picture, Result
from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.picture import Mesh
from svm_playground.figures.style import (
    ACCENT,
    GRID,
    INK,
    MUTED,
    Trace,
    area,
    axis,
    line,
    named,
    tint,
)

SHEET = "#b8b0c8"


def tube(xs: Floats, f: Floats, epsilon: float, name: str = "f(x)") -> list[Trace]:
    x, edges = np.append(xs, xs[::-1]), np.append(f + epsilon, f[::-1] - epsilon)
    outline = {"line": {"color": MUTED, "width": 1.2, "dash": "5px,4px"}}
    return [
        area(x, edges, tint(ACCENT, 0.18), "ε-tube") | outline,
        line(xs, f, INK, name, width=2.2),
    ]


def surface(result: Result, mesh: Mesh) -> list[Trace]:
    """f between two fainter sheets, ε above and below it."""
    f, epsilon = mesh.f[..., 0], result.machines[0].epsilon
    sheet = {"type": "surface", "x": mesh.xs, "y": mesh.ys, "showscale": False, "hoverinfo": "skip"}
    plain = {"colorscale": [[0, SHEET], [1, SHEET]], "opacity": 0.18}
    return [
        sheet
        | {"z": f, "colorscale": [[0, "#ece3fa"], [1, "#5a35a5"]], "opacity": 0.8}
        | named("f(x)"),
        sheet | plain | {"z": f + epsilon} | named("ε-tube"),
        sheet | plain | {"z": f - epsilon} | named(""),
    ]


def raised(trace: Trace, z: Any) -> Trace:
    """A flat trace of markers, in three dimensions."""
    marker = trace["marker"] | {"size": trace["marker"]["size"] * 0.38}
    return trace | {"type": "scatter3d", "z": z, "marker": marker}


def scene(titles: tuple[str, str, str]) -> dict[str, Any]:
    """The layout of a three-dimensional plot."""
    plain = {"showbackground": False, "showspikes": False, "zerolinecolor": GRID}
    axes = {f"{k}axis": axis(title, **plain) for k, title in zip("xyz", titles, strict=True)}
    for each in axes.values():
        del each["title"]["standoff"]  # which only a flat axis has
    camera = {"eye": {"x": 1.1, "y": -1.3, "z": 0.55}, "center": {"z": -0.15}}
    return {
        "scene": axes | {"camera": camera, "aspectratio": {"x": 1, "y": 1, "z": 0.75}},
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
    }


def titles_of(picture: Picture) -> tuple[str, str, str]:
    across, up = picture.plane.titles
    return across, up, picture.split.train.data.target

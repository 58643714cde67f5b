"""A kernel's values: among the points, from one point to everywhere, and term by term."""

from typing import Any

import numpy as np

from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.teaching.similarity import Similarity
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.points import MAX_NAMED_CLASSES, by_class
from svm_playground.figures.style import (
    ACCENT,
    HIGHLIGHT,
    SELECTED_MARK,
    Figure,
    Trace,
    axis,
    figure,
    lettered,
    line,
    marks,
    rule,
    tint,
)
from svm_playground.text import markup

OPPOSED = "#1a9e8f"  # a negative kernel value


def matrix_chart(similarity: Similarity) -> Figure:
    """The kernel matrix, with a strip of each class's colour along two of its edges."""
    split, rows, n = similarity.picture.split, similarity.rows, len(similarity.rows)
    cells = _heat(similarity, similarity.matrix) | {
        "hovertemplate": "K = %{z:.3~g}<extra></extra>",
        "showscale": True,
        "colorbar": {"thickness": 10, "outlinewidth": 0, "xpad": 4, "exponentformat": "power"},
    }
    edge, blocks = (
        -0.5 - 0.02 * n,
        [each for each in by_class(split, split.train, rows) if len(each[1])],
    )
    traces, rules = [cells], []
    for style, part in blocks if split.classes else []:
        ends = [part[0] - 0.5, part[-1] + 0.5]
        traces += [
            line(x, y, style.colour, width=6) for x, y in ((ends, [edge] * 2), ([edge] * 2, ends))
        ]
        rules += [rule(**{k: ends[0]}, width=0.7, dash="solid") for k in "xy" if part[0]]
    place = int(np.flatnonzero(rows == similarity.anchor)[0])
    outline = {"type": "rect", "x0": -0.5, "x1": n - 0.5, "y0": place - 0.7, "y1": place + 0.7}
    named = blocks if 0 < len(split.classes) <= MAX_NAMED_CLASSES else []
    frame: dict[str, Any] = {
        "tickvals": [float(part.mean()) for _, part in named],
        "ticktext": [markup(style.name[:14]) for style, _ in named],
        "showgrid": False,
        "showline": False,
        "constrain": "domain",
    }
    order = f"sorted by {similarity.picture.plane.titles[0]}" if split.is_regression else ""
    span = -0.5 - 0.04 * n, n - 0.5
    return figure(
        traces,
        xaxis=axis(order, range=span, side="top", **frame),
        yaxis=axis(range=span[::-1], scaleanchor="x", tickangle=-90, **frame),
        shapes=[*rules, outline | {"line": {"color": HIGHLIGHT, "width": 1.2}}],
        margin={"l": 24, "r": 8, "t": 26, "b": 8},
    )


def field_plot(similarity: Similarity) -> Figure:
    """How alike the chosen point is to every place on the plot."""
    drawn, field = _chosen(similarity, {"x": similarity.anchor}), similarity.field
    heat = {"x": field.xs, "y": field.ys, "zsmooth": "best", "opacity": 0.7, "hoverinfo": "skip"}
    drawn["data"].insert(0, _heat(similarity, field.f[..., 0]) | heat)
    return drawn


def two_points_plot(similarity: Similarity) -> Figure:
    return _chosen(similarity, {"x": similarity.anchor, "z": similarity.partner})


def _chosen(similarity: Similarity, rows: dict[str, int]) -> Figure:
    drawn = plot(similarity.picture, Overlay(scale=0.85))
    x, y = similarity.picture.xy[list(rows.values())].T
    drawn["data"].append(marks(x, y, SELECTED_MARK) | lettered(rows))
    return drawn


def _heat(similarity: Similarity, values: Floats) -> Trace:
    """One scale for both charts. A few huge values do not wash out the rest."""
    matrix = similarity.matrix
    top = 1.0 if similarity.kernel == "rbf" else float(np.quantile(np.abs(matrix), 0.97)) or 1.0
    signed = similarity.kernel != "rbf"
    scale = [[0.5 * signed, tint(ACCENT, 0)], [1, tint(ACCENT, 0.95)]]
    if signed:
        scale = [[0, tint(OPPOSED, 0.8)], [0.5, tint(OPPOSED, 0)], *scale]
    limits = {"zmin": -top * signed, "zmax": top}
    return {"type": "heatmap", "z": values, "colorscale": scale, "showscale": False, **limits}

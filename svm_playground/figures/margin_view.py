"""The model in the margin view, where the boundary, the margins and the ε-tube are straight."""

from typing import Any

import numpy as np

from svm_playground.experiment import MachineFacts, Result
from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.margin_view import MarginView
from svm_playground.experiment.regression_view import TimeView
from svm_playground.figures import boundary, curve, over_time
from svm_playground.figures.contours import Path, segments
from svm_playground.figures.style import (
    FRAME,
    REGION_OPACITY,
    SPREAD_OUT,
    ClassStyle,
    Trace,
    area,
    axis,
    style_of,
    tint,
)
from svm_playground.text import markup

THE_REST = ClassStyle("the rest", "#8c8c8c", "circle")
MAX_LABEL = 24


def model_traces(result: Result, view: MarginView) -> list[Trace]:
    if isinstance(view, TimeView):
        return over_time.model_traces(view, result.machines[0].epsilon)
    (left, right), (low, high) = _painted(view)
    if result.split.is_regression:
        ends = np.array([left, right])
        return curve.tube(ends, ends, result.machines[0].epsilon, "predicted = actual")

    def band(start: float, end: float) -> Path:
        return Path(np.array([start, end, end, start]), np.array([low, low, high, high]))

    def upright(*places: float) -> Path:
        return segments(*(np.array([(x, y) for x in places]) for y in (low, high)))

    cut = result.threshold
    negative, positive = (tint(side.colour, REGION_OPACITY) for side in _sides(result, view))
    traces = [area(*band(left, cut), negative), area(*band(cut, right), positive)]
    if result.machines and result.machines[0].margin:
        traces += boundary.margins(band(-1, 1), upright(-1, 1))
    return traces + boundary.borders(upright(0), upright(cut) if cut else None)


def layout(result: Result, view: MarginView) -> dict[str, Any]:
    across = axis(view.titles[0], range=view.extent[0], **FRAME)
    up = axis(view.titles[1] or SPREAD_OUT, range=view.extent[1], **FRAME)
    if result.split.is_regression:
        return {"xaxis": across, "yaxis": up}
    negative, positive = (_short(side.name) for side in _sides(result, view))
    gap = "\u2003"
    across["title"]["text"] = f"← {negative}{gap}<b>f(x)</b>{gap}{positive} →"
    margin = {"l": 28, "r": 8, "t": 8, "b": 42}
    return {"xaxis": across, "yaxis": up | {"showticklabels": False}, "margin": margin}


def slack(result: Result, machine: MachineFacts, view: MarginView) -> tuple[Floats, Floats]:
    """From each point with slack to its own margin, or to the tube's edge."""
    way = np.zeros((len(result.train.y), 2))
    if result.split.task == "outliers":
        way[:, 0] = np.maximum(-result.train.f[:, 0], 0) * (machine.slack > 0)
    elif result.split.is_regression:
        way[machine.rows, 1] = -np.sign(machine.y - machine.f) * machine.slack
    else:
        way[machine.rows, 0] = machine.y * machine.slack
    way = way[view.train.rows]
    paying = way.any(axis=1)
    return view.train.xy[paying], (view.train.xy + way)[paying]


def _sides(result: Result, view: MarginView) -> list[ClassStyle]:
    return [THE_REST if side is None else style_of(result.split, side) for side in view.sides]


def _painted(view: MarginView) -> Floats:
    """Well past every point, so that zooming out shows no end to a region or a line."""
    xy = np.vstack([view.train.xy, view.test.xy, np.transpose(view.extent)])
    reach = 3 * np.ptp(view.extent, axis=1)
    return np.column_stack([xy.min(axis=0) - reach, xy.max(axis=0) + reach])


def _short(name: str) -> str:
    return markup(name if len(name) <= MAX_LABEL else name[: MAX_LABEL - 1] + "…")

"""A regression over time: the line of its predictions through the actual values."""

from typing import Any

import numpy as np

from svm_playground.experiment.regression_view import TimeView
from svm_playground.figures import curve
from svm_playground.figures.style import COLOURS, MUTED, Figure, Trace, line, rule


def model_traces(view: TimeView, epsilon: float) -> list[Trace]:
    times, actual, predicted = view.trend.T
    if not view.is_averaged:
        return curve.tube(times, predicted, epsilon, "predicted")
    means = line(times, actual, COLOURS[1], "actual, mean by period", width=2.2)
    band, middle = curve.tube(times, predicted, epsilon, "predicted, mean by period")
    return [band | {"name": "± ε", "line": {"width": 0}}, means, middle]


def finished(drawn: Figure, view: TimeView) -> Figure:
    """With the start of the held-out rows marked, the lines in front, and dates as dates."""
    layout: dict[str, Any] = dict(drawn["layout"])
    traces = sorted(drawn["data"], key=lambda trace: view.is_averaged and trace["mode"] == "lines")
    start: Any = view.held_out_from
    if view.is_dated:
        traces = [trace | {"x": _dates(trace["x"])} for trace in traces]
        layout["xaxis"] = layout["xaxis"] | {"type": "date", "range": _dates(view.extent[0])}
        start = None if start is None else _dates(start)
    if start is not None:
        place = {"x": start, "y": 1, "yref": "paper", "xanchor": "left", "yanchor": "top"}
        label = {"text": "held out →", "showarrow": False, "font": {"color": MUTED}}
        layout |= {"shapes": [rule(x=start)], "annotations": [place | label]}
    return {"data": traces, "layout": layout}


def _dates(milliseconds: Any) -> Any:
    """As text, because plotly would shift numbers into the browser's time zone."""
    return np.datetime_as_string(np.round(milliseconds).astype("datetime64[ms]")).tolist()

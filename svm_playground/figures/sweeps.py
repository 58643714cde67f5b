"""A sweep: the model as a film, with its counts and scores along the swept value."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_playground.experiment.search.sweeps import Stop, Sweep
from svm_playground.figures import small_plots
from svm_playground.figures.frames import animated
from svm_playground.figures.style import (
    ACCENT,
    COLOURS,
    HIGHLIGHT,
    MUTED,
    Figure,
    Trace,
    area,
    axis,
    figure,
    line,
    tint,
)
from svm_playground.text import markup, number


@dataclass(frozen=True, eq=False)
class SweepFigures:
    sweep: Sweep
    film: Figure
    counts: Figure | None  # a linear model of scikit-learn's has no support vectors
    scores: Figure
    stills: dict[Stop, Figure]


def figures_of(sweep: Sweep, pair: int = 0) -> SweepFigures:
    stops = sweep.stops
    film = _film(
        sweep,
        [small_plots.frame(stop.picture, pair) for stop in stops],
        notes=[_summary(sweep, stop) for stop in stops],
    )
    stills = {
        stop: small_plots.thumbnail(stop.picture, sweep.title(stop), pair)
        for stop in stops
        if stop.value in sweep.stills
    }
    counts = _counts(sweep) if stops[0].result.machines else None
    return SweepFigures(sweep, film, counts, _scores(sweep), stills)


def _film(sweep: Sweep, figures: list[Figure], **options: Any) -> Figure:
    names = [sweep.title(stop) for stop in sweep.stops]
    start = sweep.nearest(sweep.current)
    return animated(figures, names, label="Swept value", start=start, group="sweep", **options)


def _summary(sweep: Sweep, stop: Stop) -> str:
    metric, parts = sweep.metric, []
    if stop.result.machines:
        parts.append(f"{stop.free:,} free, {stop.bound:,} bound")
    parts.append(f"training {metric.text(stop.trained)}")
    if math.isfinite(stop.validated):
        parts.append(f"cross-validated {metric.text(stop.validated)}")
    return " · ".join(parts)


def _counts(sweep: Sweep) -> Figure:
    x = np.array([stop.value for stop in sweep.stops])
    free, bound = np.array([(stop.free, stop.bound) for stop in sweep.stops]).T
    traces = []
    for name, base, own, colour in (
        ("free", 0 * free, free, tint(ACCENT, 0.9)),
        ("bound", free, bound, tint(COLOURS[-1], 0.4)),
    ):
        band = area(np.append(x, x[::-1]), np.append(base + own, base[::-1]), colour, name)
        traces += [band, _hovered(line(x, base + own, colour, width=1), own, name, ",")]
    rows = len(sweep.stops[0].result.split.train)
    return _along(sweep, traces, "support vectors", 0, 1.03 * rows)


def _scores(sweep: Sweep) -> Figure:
    columns = [(stop.value, stop.trained, stop.validated, stop.error) for stop in sweep.stops]
    x, trained, validated, error = np.array(columns).T
    trained, validated = sweep.metric.shown(trained), sweep.metric.shown(validated)
    traces = [_hovered(line(x, trained, MUTED, "training", dash="5px,3px"), trained, "training")]
    known = np.isfinite(validated)
    low, high = (validated - error)[known], (validated + error)[known]
    if known.any():
        curve = line(x, validated, COLOURS[2], "cross-validated ± standard error", width=2.5)
        traces += [
            area(
                np.append(x[known], x[known][::-1]),
                np.append(low, high[::-1]),
                tint(COLOURS[2], 0.2),
            ),
            _hovered(curve, validated, "cross-validated"),
        ]
    heights = np.concatenate([trained[np.isfinite(trained)], low, high, [0.0] * (not known.any())])
    bottom, top = float(heights.min()), float(heights.max())
    # R² has no floor, and one disaster would hide the rest.
    if sweep.metric.key == "r2" and top > 0:
        bottom = max(bottom, -1.0)
    pad = 0.06 * (top - bottom) or 0.05
    return _along(sweep, traces, sweep.metric.title.split(" of ")[0], bottom - pad, top + pad)


def _hovered(trace: Trace, values: Any, name: str, style: str = ".4~g") -> Trace:
    text = f"{markup(name)}: %{{customdata:{style}}}<extra></extra>"
    return trace | {"customdata": values, "hovertemplate": text, "hoverinfo": "all"}


def _along(sweep: Sweep, traces: list[Trace], title: str, low: float, high: float) -> Figure:
    """A chart over the swept value, with a cursor that follows the film."""
    first, last = sweep.stops[0].value, sweep.stops[-1].value
    across: dict[str, Any] = {"range": (first, last if last > first else first + 1)}
    if sweep.is_logarithmic:
        start, end = math.log10(first), math.log10(last)
        powers = range(math.ceil(start), math.floor(end) + 1, 1 + int(end - start) // 8)
        ticks = [10.0**power for power in powers]
        across = {"type": "log", "range": (start, end if end > start else start + 1)}
        across |= {"tickvals": ticks, "ticktext": [number(tick) for tick in ticks]}
    up = axis(title, range=(low, high), fixedrange=True, nticks=5)
    up["title"]["text"] = up["title"]["text"].replace(" ", "<br>")  # these charts are low
    layout = {
        "xaxis": axis(sweep.symbol, fixedrange=True, showgrid=False, **across),
        "yaxis": up,
        "margin": {"l": 72, "r": 16, "t": 4, "b": 38},
        "hovermode": "x unified",
    }
    cursors = [line([stop.value] * 2, [low, high], HIGHLIGHT, width=1.5) for stop in sweep.stops]
    return _film(sweep, [figure([*traces, cursor], **layout) for cursor in cursors], leads=False)

"""A sweep: the model as an animation, with its counts and scores along the swept value."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_playground.experiment import Experiment
from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.search.sweeps import Sweep, SweepPoint
from svm_playground.experiment.search.sweeps import sweep as run_sweep
from svm_playground.experiment.search.validation import Metric
from svm_playground.figures import small_plots
from svm_playground.figures.frames import animated
from svm_playground.figures.style import (
    ACCENT,
    COLOURS,
    HIGHLIGHT,
    INK,
    MUTED,
    Figure,
    Trace,
    area,
    axis,
    figure,
    line,
    tint,
)
from svm_playground.jobs import Report
from svm_playground.text import markup, number


@dataclass(frozen=True, eq=False)
class SweepFigures:
    sweep: Sweep
    animation: Figure
    counts: Figure | None  # logistic regression has no support vectors
    scores: Figure  # or, with no target, the share of rows flagged
    stills: dict[SweepPoint, Figure]


def figures_of(sweep: Sweep, pair: int = 0) -> SweepFigures:
    points = sweep.points
    animation = _animation(
        sweep,
        [small_plots.tight(small_plots.frame(p.picture, pair, 1.0), p.picture) for p in points],
        notes=[_summary(sweep, point, pair) for point in points],
    )
    stills = {
        point: small_plots.thumbnail(point.picture, sweep.title(point), pair)
        for point in points
        if point.value in sweep.stills
    }
    counts = None
    if points[0].result.kind.has_kernel:
        counts = _shares(sweep, pair) if sweep.name == "nu" else _counts(sweep)
    scores = _scores(sweep, sweep.metric) if sweep.metric else _flagged(sweep)
    return SweepFigures(sweep, animation, counts, scores, stills)


def _animation(sweep: Sweep, figures: list[Figure], **options: Any) -> Figure:
    names = [sweep.title(point) for point in sweep.points]
    start = sweep.nearest(sweep.current)
    return animated(figures, names, label="Swept value", start=start, group="sweep", **options)


def _summary(sweep: Sweep, point: SweepPoint, pair: int) -> str:
    metric, parts = sweep.metric, []
    if sweep.name == "nu":
        bound, support = point.shares(pair)
        parts.append(f"{bound:.1%} bound ≤ ν ≤ {support:.1%} support")
    elif point.result.kind.has_kernel:
        parts.append(f"{point.free:,} free, {point.bound:,} bound")
    if metric is None:
        return " · ".join([*parts, f"{point.odd:.1%} odd"])
    parts.append(f"training {metric.text(point.trained)}")
    if math.isfinite(point.validated):
        parts.append(f"cross-validated {metric.text(point.validated)}")
    return " · ".join(parts)


def _counts(sweep: Sweep) -> Figure:
    free, bound = np.array([(point.free, point.bound) for point in sweep.points]).T
    rows = len(sweep.points[0].result.split.train)
    return _along(sweep, _bands(sweep, bound, free, ","), "support vectors", 0, 1.03 * rows)


def _shares(sweep: Sweep, pair: int) -> Figure:
    """ν is a line that runs inside the band of the free support vectors."""
    bound, support = np.array([point.shares(pair) for point in sweep.points]).T
    traces = [*_bands(sweep, bound, support - bound, ".1%"), line(_x(sweep), _x(sweep), INK, "ν")]
    return _along(sweep, traces, "share of rows", 0, 1.03 * support.max(), ".0%")


def _bands(sweep: Sweep, bound: Floats, free: Floats, style: str) -> list[Trace]:
    """The free support vectors, stacked on the bound ones."""
    x, traces = _x(sweep), []
    for name, base, own, colour in (
        ("free", bound, free, tint(ACCENT, 0.7)),
        ("bound", 0 * bound, bound, tint(COLOURS[-1], 0.4)),
    ):
        band = area(np.append(x, x[::-1]), np.append(base + own, base[::-1]), colour, name)
        traces += [band, _hovered(line(x, base + own, colour, width=1), own, name, style)]
    return traces


def _flagged(sweep: Sweep) -> Figure:
    odd = np.array([point.odd for point in sweep.points])
    curve = _hovered(
        line(_x(sweep), odd, COLOURS[2], "flagged as odd", width=2.5), odd, "odd", ".1%"
    )
    return _along(sweep, [curve], "share of rows", 0, 1.06 * odd.max() or 0.05, ".0%")


def _x(sweep: Sweep) -> Floats:
    return np.array([point.value for point in sweep.points])


def _scores(sweep: Sweep, metric: Metric) -> Figure:
    columns = [(point.value, point.trained, point.validated, point.error) for point in sweep.points]
    x, trained, validated, error = np.array(columns).T
    trained, validated = metric.shown(trained), metric.shown(validated)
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
    heights = np.concatenate(
        [trained[np.isfinite(trained)], low, high, [] if known.any() else [0.0]]
    )
    bottom, top = float(heights.min()), float(heights.max())
    # R² has no floor, and one disaster would hide the rest. The best value always shows.
    if metric.key == "r2" and top > 0:
        bottom = max(bottom, min(-1.0, 2 * validated[known].max() if known.any() else 0))
    pad = 0.06 * (top - bottom) or 0.05
    return _along(sweep, traces, metric.title.split(" of ")[0], bottom - pad, top + pad)


def _hovered(trace: Trace, values: Any, name: str, style: str = ".4~g") -> Trace:
    text = f"{markup(name)}: %{{customdata:{style}}}<extra></extra>"
    return trace | {"customdata": values, "hovertemplate": text, "hoverinfo": "all"}


def _along(
    sweep: Sweep, traces: list[Trace], title: str, low: float, high: float, ticks_as: str = ""
) -> Figure:
    """A chart over the swept value, with a cursor that follows the animation."""
    first, last = sweep.points[0].value, sweep.points[-1].value
    across: dict[str, Any] = {"range": (first, last if last > first else first + 1)}
    if sweep.is_logarithmic:
        start, end = math.log10(first), math.log10(last)
        powers = range(math.ceil(start), math.floor(end) + 1, 1 + int(end - start) // 8)
        ticks = [10.0**power for power in powers]
        across = {"type": "log", "range": (start, end if end > start else start + 1)}
        across |= {"tickvals": ticks, "ticktext": [number(tick) for tick in ticks]}
    up = axis(title, range=(low, high), fixedrange=True, nticks=5, tickformat=ticks_as)
    layout = {
        "xaxis": axis(sweep.symbol, fixedrange=True, showgrid=False, **across),
        "yaxis": up,
        "margin": {"l": 56, "r": 16, "t": 4, "b": 38},
        "hovermode": "x unified",
    }
    cursors = [line([point.value] * 2, [low, high], HIGHLIGHT, width=1.5) for point in sweep.points]
    return _animation(
        sweep, [figure([*traces, cursor], **layout) for cursor in cursors], leads=False
    )


def swept_figures(experiment: Experiment, pair: int, report: Report) -> SweepFigures:
    return figures_of(run_sweep(experiment, report), pair)

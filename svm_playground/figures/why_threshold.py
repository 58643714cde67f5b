"""Precision, recall, the share flagged and the cost, against the threshold."""

from collections.abc import Callable, Sequence

import numpy as np

from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.threshold import Ranking, Tally
from svm_playground.figures.style import (
    ACCENT,
    COLOURS,
    INK,
    MUTED,
    Figure,
    Trace,
    axis,
    figure,
    line,
    rule,
)

POINTS = 300


def rates_chart(ranking: Ranking, threshold: float) -> Figure:
    cuts = _cuts(ranking, threshold)
    tallies = [ranking.tally(cut) for cut in cuts]

    def rate(name: str, of: Callable[[Tally], float], colour: str, **style: str) -> Trace:
        return _curve(cuts, [of(tally) for tally in tallies], name, colour, ".0%", **style)

    traces = [
        rate("precision", lambda tally: tally.precision, INK),
        rate("recall", lambda tally: tally.recall, COLOURS[2], dash="dash"),
        rate("share flagged", lambda tally: tally.share_flagged, MUTED, dash="dot"),
    ]
    up = axis("on the folds", range=(-0.02, 1.02), tickformat=".0%", fixedrange=True)
    return _against_threshold(traces, up, cuts, threshold)


def cost_chart(ranking: Ranking, threshold: float, costs: Sequence[float]) -> Figure:
    cuts = _cuts(ranking, threshold)
    totals = [ranking.tally(cut).cost(costs) for cut in cuts]
    curve = _curve(cuts, totals, "cost of the mistakes on the folds", INK, ".3~g")
    up = axis("cost per row", rangemode="tozero", fixedrange=True)
    return _against_threshold([curve], up, cuts, threshold)


def _cuts(ranking: Ranking, threshold: float) -> Floats:
    """Evenly spaced, and closer where the rows are dense."""
    cuts = ranking.cuts
    even = np.linspace(cuts[0], cuts[-1], POINTS // 2)
    return np.unique([*even, *cuts[:: 1 + 2 * len(cuts) // POINTS], threshold])


def _curve(cuts: Floats, y: list[float], name: str, colour: str, form: str, **style: str) -> Trace:
    hover = {"hoverinfo": "all", "hovertemplate": f"{name} %{{y:{form}}}<extra></extra>"}
    return line(cuts, np.array(y), colour, name, **style) | hover


def _against_threshold(
    traces: list[Trace], up: dict[str, object], cuts: Floats, threshold: float
) -> Figure:
    across = axis("threshold on f(x)", range=(cuts[0], cuts[-1]), hoverformat=".3~g")
    mark = rule(x=threshold, color=ACCENT, dash="solid", width=2)
    return figure(traces, xaxis=across, yaxis=up, shapes=[mark], hovermode="x unified")

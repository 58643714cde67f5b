"""The lessons' smaller charts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from svm_playground.experiment import AlphaGroup, MachineFacts, Result, Split
from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.teaching.studies import GAMMAS, RIVALS, SIZES, Cost
from svm_playground.figures.explain import loss_chart
from svm_playground.figures.points import by_class
from svm_playground.figures.style import (
    ACCENT,
    COLOURS,
    HIGHLIGHT,
    INK,
    MUTED,
    Figure,
    Trace,
    axis,
    figure,
    line,
    marks,
    named,
    rule,
    style_of,
    tint,
)
from svm_playground.text import score

RIVAL_COLOURS = dict(zip(RIVALS, (COLOURS[2], COLOURS[6], ACCENT), strict=True))
TICKS = [lead * 10.0**power for power in range(-3, 5) for lead in (1, 3)]
LOG: dict[str, Any] = {"type": "log", "dtick": 1, "fixedrange": True, "tickformat": ",~r"}


def three_losses(split: Split, machine: MachineFacts, selected: int | None) -> Figure:
    """The points on the hinge, with the logistic loss (in bits) and the 0–1 loss beside it."""
    if machine.is_regression:
        raise ValueError("The hinge, logistic and 0–1 losses are for classes.")
    drawn, fit = loss_chart(split, machine, selected), machine.y * machine.f
    low, high = min(float(fit.min()), -1.5) - 0.3, 3.0
    x = np.linspace(low, high, 80)
    _, *points = drawn["data"]
    traces = [
        line([low, 0, 0, high], [1, 1, 0, 0], MUTED, "0–1", dash="dot"),
        line(x, np.logaddexp2(0, -x / np.log(2)), RIVAL_COLOURS["logistic"], "logistic"),
        line([low, 1, high], [1 - low, 0, 0], INK, "hinge"),
        *(trace | {"showlegend": False} for trace in points),
    ]
    return figure(traces, xaxis=axis("y·f(x)", range=(low, high)), yaxis=axis("loss"))


def gamma_chart(results: Sequence[Result], gamma: float) -> Figure:
    traces = [line(GAMMAS, [each.train.score for each in results], MUTED, "training", dash="dot")]
    if held_out := [each.test.score for each in results if each.test]:
        traces.append(line(GAMMAS, held_out, ACCENT, "held-out", width=3))
    return figure(
        traces,
        xaxis=axis("γ", **LOG, range=np.log10([0.8 * GAMMAS[0], 1.25 * GAMMAS[-1]])),
        yaxis=axis(results[0].metric, fixedrange=True),
        shapes=[rule(x=gamma, color=HIGHLIGHT, dash="solid")],
    )


def shares_chart(results: Mapping[float, Result], nu: float, pair: int) -> Figure:
    """ν between the shares of one machine's rows that are bound and that are support vectors."""
    groups = [each.machines[each.machine_index(pair)].group for each in results.values()]
    bound = [np.mean(group == AlphaGroup.BOUND) for group in groups]
    support = [np.mean(group != AlphaGroup.ZERO) for group in groups]
    return figure(
        [
            line(list(results), np.array(support), ACCENT, "support vectors", width=3),
            line([0, 1], [0, 1], MUTED, "ν", dash="dot"),
            line(list(results), np.array(bound), COLOURS[2], "bound", width=3),
        ],
        xaxis=axis("ν", range=(0, 1), fixedrange=True),
        yaxis=axis("share of the points", range=(0, 1), fixedrange=True),
        shapes=[rule(x=nu, color=HIGHLIGHT, dash="solid")],
    )


def peak_marks(peaks: Floats) -> Trace:
    """For a map of C and γ. Peaks in one cell stand side by side."""
    turn = 2 * np.pi * np.arange(len(peaks)) * 0.382
    x, y = (peaks + 0.42 * np.column_stack([np.cos(turn), np.sin(turn)])).T
    ring = {"color": "#000", "width": 1.2}
    mark = {"symbol": "triangle-up", "size": 14, "color": COLOURS[6], "line": ring}
    return marks(x, y, mark, "peaks of other samples")


def fold_chart(scores: Mapping[str, Floats], fold: int | None = None) -> Figure:
    """A bar for each way's mean and a dot for each of its folds, with any `fold` picked out."""
    places, means = -np.arange(len(scores)), [float(each.mean()) for each in scores.values()]
    bars = {"type": "bar", "orientation": "h", "x": means, "y": places, "width": 0.4, **named("")}
    folds = list(scores.values())
    note = {"x": 0, "xanchor": "left", "yanchor": "bottom", "showarrow": False}
    dot = {"color": MUTED}
    picked = [] if fold is None else [np.array([each[fold % len(each)] for each in folds])]
    return figure(
        [
            bars | {"marker": {"color": tint(ACCENT, 0.35)}, "hoverinfo": "skip"},
            marks(np.hstack(folds), places.repeat(list(map(len, folds))), dot, "one fold"),
            *(marks(x, places, {"color": HIGHLIGHT, "size": 10}, "this fold") for x in picked),
        ],
        xaxis=axis("cross-validated accuracy", range=(0, 1.04), fixedrange=True, showgrid=False),
        yaxis=axis(visible=False, range=(places[-1] - 0.35, 0.65), fixedrange=True),
        annotations=[
            note | {"y": int(y) + 0.2, "text": f"{name}: <b>{score(mean)}</b>"}
            for y, name, mean in zip(places, scores, means, strict=True)
        ],
        margin={"l": 8, "r": 8, "t": 4, "b": 42},
    )


def probability_chart(result: Result, curve: Floats) -> Figure:
    """Platt's curve, over the training rows at 0 or 1 by their true class."""
    split, f = result.split, result.train.f[:, 0]
    traces = [line(curve[0], curve[1], ACCENT, "Platt's curve", width=3)]
    for level, (style, part) in enumerate(by_class(split, split.train, np.arange(len(f)))):
        tick = {"symbol": "line-ns-open", "color": style.colour, "size": 10, "opacity": 0.6}
        traces.append(marks(f[part], np.full(len(part), level), tick))
    name = style_of(split, split.classes[1]).name
    return figure(
        traces,
        xaxis=axis("f(x), with the boundary at 0", fixedrange=True, showgrid=False),
        yaxis=axis(f"P({name})", range=(-0.07, 1.07), dtick=0.5, fixedrange=True),
        shapes=[rule(x=0, color=INK, dash="solid")],
    )


def cost_chart(costs: Sequence[Cost], part: str, title: str) -> Figure:
    """One field of `Cost` against the number of rows. Times are shown in milliseconds."""
    traces, unit = [], 1 if part == "support" else 1000
    for kernel, name in RIVALS.items():
        values = [unit * getattr(cost, part) for cost in costs if cost.kernel == kernel]
        if any(values):
            hover = {"mode": "lines+markers", "hoverinfo": "all"}
            hover["hovertemplate"] = f"{name}: %{{y:,.3~r}} at %{{x:,}} rows<extra></extra>"
            traces.append(line(SIZES, values, RIVAL_COLOURS[kernel]) | hover)
    return figure(
        traces,
        xaxis=axis("training rows", **LOG, tickvals=SIZES[1::2], showgrid=False),
        yaxis=axis(title, **LOG | {"tickvals": TICKS}),
        margin={"l": 52, "r": 14, "t": 4, "b": 40},
    )

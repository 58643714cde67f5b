"""Charts that say why: the loss each point pays, the pulls at a probe, and f(x) by class."""

import numpy as np

from svm_playground.experiment import MachineFacts, Result, Split
from svm_playground.experiment.explain import Probe
from svm_playground.figures.points import by_class, held_out_points, training_points
from svm_playground.figures.style import (
    ACCENT,
    GRID,
    INK,
    MUTED,
    Figure,
    area,
    axis,
    figure,
    line,
    named,
    rule,
    tint,
)

MAX_BARS = 20


def loss_chart(split: Split, machine: MachineFacts, selected: int | None = None) -> Figure:
    """Each point on the hinge loss, or on the ε-insensitive loss."""
    if machine.is_regression:
        x, title, name = machine.y - machine.f, "y − f(x)", "ε-insensitive loss"
        epsilon = machine.epsilon
        reach = 1.1 * max(float(np.abs(x).max()), epsilon)
        corners = np.array([-reach, -epsilon, epsilon, reach])
        loss = np.maximum(np.abs(corners) - epsilon, 0)
    else:
        x, title, name = machine.y * machine.f, "y·f(x)" if machine.margin else "f(x)", "hinge loss"
        corners = np.array([min(x.min(), 0) - 0.3, machine.margin, max(x.max(), 1) + 0.3])
        loss = np.maximum(machine.margin - corners, 0)
    xy = np.column_stack([x, np.maximum(machine.excess, 0)])
    points = training_points(split, machine, xy, machine.rows, selected=selected, scale=0.85)
    traces = [line(corners, loss, INK, name, width=1.5), *points]
    return figure(traces, xaxis=axis(title), yaxis=axis("slack ξ"))


def pull_chart(split: Split, probe: Probe) -> Figure:
    """The terms of f at the probe: the strongest pulls, the rest together, and b."""
    rows, pulls = probe.rows[:MAX_BARS], probe.pulls[:MAX_BARS]
    bar = {"type": "bar", "hovertemplate": "%{y:.4~g}<extra></extra>", **named("")}
    traces = [
        bar | {"x": part, "y": pulls[part], "marker": {"color": style.colour}}
        for style, part in by_class(split, split.train, rows)
    ]
    others = {"rest": probe.pulls[MAX_BARS:].sum()} if len(probe.rows) > MAX_BARS else {}
    others["b"] = probe.intercept
    places = len(rows) + 1 + 2 * np.arange(len(others))
    traces.append(bar | {"x": places, "y": list(others.values()), "marker": {"color": MUTED}})
    ticks = {"tickvals": [len(rows) / 2 - 0.5, *places], "ticktext": ["strongest pulls", *others]}
    return figure(
        traces,
        xaxis=axis("", **ticks, showgrid=False, fixedrange=True, tickangle=0),
        yaxis=axis("pull", fixedrange=True),
        barmode="overlay",
        margin={"l": 54, "r": 8, "t": 4, "b": 26},
    )


def value_histogram(result: Result, pair: int) -> Figure:
    """f(x) of the training rows by class. No slice is involved, so it is exact in any dimension."""
    split, machine = result.split, result.machine(pair)
    rows = machine.rows if machine else np.arange(len(split.train))
    f = result.train.f[rows, result.machine_index(pair)]
    margin = machine.margin if machine else 0.0
    edges = np.histogram_bin_edges(np.append(f, [-1.2 * margin, 1.2 * margin]), 50)
    traces = [
        {
            "type": "bar",
            "x": (edges[1:] + edges[:-1]) / 2,
            "y": np.histogram(f[part], edges)[0],
            "marker": {"color": style.colour, "opacity": 0.65},
            "hovertemplate": "%{y} rows near f = %{x:.3~g}<extra></extra>",
            **named(style.name),
        }
        for style, part in by_class(split, split.train, rows, machine)
        if len(part)
    ]
    band = rule(x=-1, width=0) | {"type": "rect", "x1": 1, "fillcolor": GRID, "layer": "below"}
    margins = [band, rule(x=-1), rule(x=1)] if margin else []
    return figure(
        traces,
        xaxis=axis("f(x), with the margins at ±1" if margin else "f(x)"),
        yaxis=axis("training rows"),
        shapes=[*margins, rule(x=result.threshold, color=INK, dash="solid")],
        barmode="overlay",
        bargap=0.05,
    )


def residual_chart(result: Result, selected: int | None = None) -> Figure:
    """Each row's error against its prediction, with the tube. Exact in any dimension."""
    split, epsilon = result.split, result.machines[0].epsilon
    train, test = (
        np.column_stack([part.predicted, part.y - part.predicted]) if part else np.empty((0, 2))
        for part in (result.train, result.test)
    )
    x = np.append(train[:, 0], test[:, 0])
    low, high = x.min() - (pad := 0.03 * np.ptp(x) or 1.0), x.max() + pad
    tube = [low, high, high, low], [-epsilon, -epsilon, epsilon, epsilon]
    rows = np.arange(len(train))
    traces = [
        area(*tube, tint(ACCENT, 0.18), "ε-tube"),
        *training_points(split, result.machine(0), train, rows, selected=selected, scale=0.8),
        *held_out_points(split, test),
    ]
    return figure(
        traces,
        xaxis=axis(f"predicted {split.train.data.target}", range=(low, high)),
        yaxis=axis("residual, y − f(x)"),
        shapes=[rule(y=0, color=INK, dash="solid")],
    )

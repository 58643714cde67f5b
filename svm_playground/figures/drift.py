"""New rows beside old ones: their features, their decision values and the support vectors."""

import numpy as np

from svm_playground.experiment.arrays import Floats, Ints
from svm_playground.experiment.predict.drift import Drift
from svm_playground.experiment.predict.refit import Refit
from svm_playground.figures.style import (
    ACCENT,
    HIGHLIGHT,
    INK,
    MUTED,
    Figure,
    Trace,
    axis,
    figure,
    marks,
    named,
    rule,
    tint,
)
from svm_playground.text import markup, number

MAX_FEATURES = 12
LONGEST_TITLE = 26
OLD = "#8c8c8c"


def feature_chart(drift: Drift) -> Figure:
    """Mean and spread of the most suspect features, in units of training's standard deviation."""
    changes = drift.changes[:MAX_FEATURES]
    means, spreads = np.array([(change.means, change.spreads) for change in changes]).swapaxes(0, 1)
    shifts = means - means[:, :1]
    # A feature that was constant has no spread to measure by, so its own change stands in.
    stand_ins = np.column_stack([spreads, np.abs(shifts[:, 1]), np.ones(len(changes))])
    units = np.array([row[row > 0][0] for row in stand_ins])
    places, has_drifted = np.arange(len(changes)), np.arange(len(changes)) < len(drift.drifted)

    def bars(side: int, rows: Ints, colour: str, symbol: str, name: str) -> Trace:
        pairs = zip(means[rows, side], spreads[rows, side], strict=True)
        reach = spreads[rows, side] / units[rows]
        return marks(
            shifts[rows, side] / units[rows],
            places[rows] + (0.3 * side - 0.15),
            {"color": colour, "symbol": symbol, "size": 9},
            name,
            error_x={"array": reach, "color": colour, "thickness": 2, "width": 0},
            text=[f"{name}: {number(mean)} ± {number(spread)}" for mean, spread in pairs],
            hovertemplate="%{text}<extra></extra>",
        )

    groups = [
        (0, places, OLD, "circle", "training"),
        (1, places[~has_drifted], ACCENT, "circle", "new"),
        (1, places[has_drifted], HIGHLIGHT, "diamond", "new, drifted"),
    ]
    names = [markup(_short(change.title)) for change in changes]
    ticks = {"tickvals": places, "ticktext": names, "automargin": True, "showgrid": False}
    return figure(
        [bars(*group) for group in groups if len(group[1])],
        xaxis=axis("mean ± SD, standardised"),
        yaxis=axis("", range=(len(changes) - 0.4, -0.6), **ticks),
        shapes=[rule(x=0, width=1, dash="dot")],
    )


def value_chart(old: Floats, new: Floats, old_name: str, title: str, *, zero: bool) -> Figure:
    """The two distributions of f(x), each as shares of its own rows. `zero` marks the boundary."""
    edges = _edges(
        np.concatenate([old, new]), np.clip(1.5 * np.sqrt(min(len(old), len(new))), 8, 40)
    )
    traces = [
        {
            "type": "bar",
            "x": edges[:-1],
            "y": np.histogram(values, edges)[0] / len(values),
            "offset": 0,
            "width": edges[1] - edges[0],
            "marker": {"color": tint(colour, 0.45), "line": {"color": colour, "width": outline}},
            "hovertemplate": f"%{{y:.0%}} of {name} rows, from %{{x:.4~g}}<extra></extra>",
            **named(name),
        }
        for values, colour, outline, name in ((old, OLD, 0, old_name), (new, ACCENT, 1.5, "new"))
    ]
    return figure(
        traces,
        xaxis=axis(title),
        yaxis=axis("share of rows", tickformat=".0%"),
        shapes=[rule(x=0, color=INK, dash="solid")] if zero else [],
        barmode="overlay",
    )


def _edges(values: Floats, bins: float) -> Floats:
    """Multiples of a round step, so that no bar straddles the boundary at 0."""
    low, high = float(values.min()), float(values.max())
    size = max(abs(low), abs(high))
    rough = (high - low if high - low > 1e-9 * size else size or 1) / bins
    power = 10 ** np.floor(np.log10(rough))
    step = power * min((1, 2, 2.5, 5, 10), key=lambda factor: abs(np.log(factor * power / rough)))
    edges: Floats = step * np.arange(np.floor(low / step - 1e-6), np.floor(high / step + 1e-6) + 2)
    return edges


def overlap_chart(refit: Refit) -> Figure:
    """The old rows that are support vectors before the refit, after it, or both times."""
    parts = (
        (refit.lost, tint(OLD, 0.5), "before only"),
        (refit.kept, tint(ACCENT, 0.6), "both times"),
        (refit.gained, tint(ACCENT, 0.25), "after only"),
    )
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "x": [n],
            "y": [0],
            "marker": {"color": colour, "line": {"color": MUTED, "width": 0.5}},
            "texttemplate": "%{x:,}" if n else "",
            "insidetextanchor": "middle",
            "textangle": 0,
            "textfont": {"color": INK},
            "hovertemplate": f"%{{x:,}} {name}<extra></extra>",
            **named(name),
        }
        for n, colour, name in parts
    ]
    hidden = axis(visible=False, fixedrange=True)
    margin = {"l": 0, "r": 0, "t": 4, "b": 4}
    return figure(traces, xaxis=hidden, yaxis=hidden, barmode="stack", margin=margin)


def _short(title: str) -> str:
    return title if len(title) <= LONGEST_TITLE else f"{title[:12]}…{title[13 - LONGEST_TITLE :]}"

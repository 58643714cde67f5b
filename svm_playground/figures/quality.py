"""Charts of how good a model is, and of what it leans on."""

import numpy as np
import pandas as pd

from svm_playground.experiment import Split
from svm_playground.experiment.arrays import subsample
from svm_playground.experiment.quality import Confusion, Roc
from svm_playground.figures.style import (
    ACCENT,
    INK,
    MUTED,
    Figure,
    axis,
    figure,
    line,
    named,
    style_of,
    tint,
)
from svm_playground.text import markup

MAX_WEIGHTS = 20
MAX_LABELLED_CELLS = 12 * 12


def confusion_chart(confusion: Confusion) -> Figure:
    counts, names = confusion.counts, [markup(name) for name in confusion.classes]
    ticks = {"tickvals": np.arange(len(names)), "ticktext": names, "automargin": True}
    frame = {**ticks, "showgrid": False, "showline": False, "fixedrange": True}
    cells = {
        "type": "heatmap",
        "z": counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        "text": counts.tolist(),
        "texttemplate": "%{text:,}" if counts.size <= MAX_LABELLED_CELLS else "",
        "textfont": {"color": INK},
        "hovertemplate": "%{text:,} rows, %{z:.0%} of their class<extra></extra>",
        "colorscale": [[0, tint(ACCENT, 0.04)], [1, tint(ACCENT, 0.6)]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    true = axis("true", **frame, autorange="reversed")
    return figure([cells], xaxis=axis("predicted", **frame), yaxis=true)


def roc_chart(split: Split, curves: list[Roc]) -> Figure:
    traces = [line([0, 1], [0, 1], MUTED, "chance", width=1, dash="dot")]
    for curve in curves:
        style, n = style_of(split, curve.label), len(curve.true_rate)
        some = np.union1d(subsample(n, 1_000), [0, n - 1])
        name = f"{style.name}: AUC {curve.auc:.3f}"
        traces.append(line(curve.false_rate[some], curve.true_rate[some], style.colour, name))
    unit = {"range": (-0.02, 1.02), "fixedrange": True}
    return figure(
        traces, xaxis=axis("false positive rate", **unit), yaxis=axis("true positive rate", **unit)
    )


def weight_chart(weights: "pd.Series[float]", colours: tuple[str, str]) -> Figure:
    """The largest weights. `colours` are for negative and positive ones."""
    largest = weights.iloc[np.argsort(np.abs(weights.to_numpy()))[-MAX_WEIGHTS:]]
    places = np.arange(len(largest))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": largest.to_numpy(),
        "y": places,
        "marker": {"color": [colours[int(w > 0)] for w in largest]},
        "hovertemplate": "w = %{x:.4~g}<extra></extra>",
        **named(""),
    }
    names = [markup(name) for name in largest.index]
    features = axis(tickvals=places, ticktext=names, automargin=True, showgrid=False)
    return figure(
        [bars], xaxis=axis("weight w", zeroline=True, zerolinecolor=MUTED), yaxis=features
    )

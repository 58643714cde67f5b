"""The paired difference between two kernels, fold by fold and as an interval."""

import numpy as np

from svm_playground.experiment.search.comparison import CONFIDENCE, Verdict
from svm_playground.figures.style import ACCENT, MUTED, Figure, axis, figure, line, marks, rule


def difference_chart(verdict: Verdict) -> Figure:
    shown = verdict.metric.shown
    differences, ends = shown(verdict.differences), shown(np.array(verdict.interval))
    reach = 1.12 * float(np.abs([*differences, *ends]).max()) or 0.01
    hover = "one fold: %{x:.3~g}<extra></extra>"
    heights = np.linspace(0.5, 0.9, len(differences))
    traces = [
        marks(differences, heights, {"color": MUTED, "size": 6}, "one fold", hovertemplate=hover),
        line(ends, [0.22, 0.22], ACCENT, f"{CONFIDENCE:.0%} interval", width=5),
        marks(
            [differences.mean()], [0.22], {"color": ACCENT, "size": 13, "symbol": "diamond"}, "mean"
        ),
    ]
    title = f"RBF − linear, cross-validated {verdict.metric.title}"
    return figure(
        traces,
        xaxis=axis(title, range=(-reach, reach), fixedrange=True, showgrid=False),
        yaxis={"visible": False, "range": (0, 1), "fixedrange": True},
        shapes=[rule(x=0)],
        margin={"l": 8, "r": 8, "t": 2, "b": 40},
    )

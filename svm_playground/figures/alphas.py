"""The distribution of α: every point in rank order, in its three groups, under the line at C."""

import numpy as np

import svm
from svm_playground.experiment import AlphaGroup, MachineFacts, Split
from svm_playground.experiment.arrays import subsample
from svm_playground.figures.points import training_points
from svm_playground.figures.style import GRID, MUTED, Figure, axis, figure, rule, style_of
from svm_playground.text import number

MAX_IN_GROUP = 200  # a third of this small chart has no room for more


def alpha_chart(split: Split, machine: MachineFacts, selected: int | None = None) -> Figure:
    alpha, x = machine.alpha, np.empty(len(machine.rows))
    drawn = [np.flatnonzero(split.train.data.rows[machine.rows] == selected)]
    for group in AlphaGroup:  # each gets a third of the width, however many points it has
        members = np.flatnonzero(machine.group == group)
        ranked = members[np.lexsort((machine.y[members], alpha[members]))]
        x[ranked] = group + np.linspace(0.04, 0.96, len(ranked) + 2)[1:-1]
        drawn.append(ranked[subsample(len(ranked), MAX_IN_GROUP)])
    some = np.unique(np.concatenate(drawn))
    xy, rows = np.column_stack([x, alpha])[some], machine.rows[some]
    traces = training_points(split, machine, xy, rows, selected=selected, scale=0.8, outlined=False)

    limits = _limits(split, machine)
    top = max([float(np.abs(alpha).max()), *(level for level, _, _ in limits)]) or 1.0
    is_many = len(alpha) >= 1000  # the counts then need a line of their own
    labels = [f"{g.caption}{'<br>' if is_many else ': '}{machine.count(g):,}" for g in AlphaGroup]
    title, bottom = ("α − α*", -1.25) if machine.is_regression else ("α", -0.07)
    note = {"xref": "paper", "x": 0.01, "xanchor": "left", "yanchor": "bottom", "showarrow": False}
    return figure(
        [trace | {"showlegend": False} for trace in traces],
        xaxis=axis(
            range=(0, 3),
            tickvals=(0.5, 1.5, 2.5),
            ticktext=labels,
            tickangle=0,
            showgrid=False,
            fixedrange=True,
        ),
        yaxis=axis(title, range=(bottom * top, 1.25 * top), showgrid=False, fixedrange=True),
        shapes=[
            *(rule(x=edge, color=GRID, dash="solid") for edge in (1, 2)),
            *(rule(y=level, color=colour) for level, _, colour in limits),
        ],
        annotations=[
            note | {"y": level, "text": text, "x": 0.01 + 0.34 * k * (not machine.is_regression)}
            for k, (level, text, _) in enumerate(limits)
        ],
        margin={"l": 54, "r": 8, "t": 4, "b": 40 if is_many else 26},
    )


def _limits(split: Split, machine: MachineFacts) -> list[tuple[float, str, str]]:
    """The height, label and colour of each line that α cannot pass."""
    C = float(machine.bound.max())
    if np.isinf(C):
        return []
    if machine.is_regression:
        return [(C, f"C = {number(C)}", MUTED), (-C, "−C", MUTED)]
    if not machine.margin:
        return [(C, "α ≤ 1", MUTED)]
    if isinstance(machine.estimator, svm.NuSVC):
        return [(C, f"as at C = {number(C)}", MUTED)]
    if machine.bound.min() == C:
        return [(C, f"C = {number(C)}", MUTED)]
    limits = []
    for side, label in ((-1, machine.negative), (1, machine.positive)):
        C = float(machine.bound[machine.y == side][0])
        style = None if label is None else style_of(split, label)
        text = f"{style.glyph if style else 'rest:'} C = {number(C, 3)}"
        limits.append((C, text, style.colour if style else MUTED))
    return limits

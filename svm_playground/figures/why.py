"""Contributions three ways: which columns matter, how one pushes f(x), and why one row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from svm_playground.experiment.arrays import Floats, Ints
from svm_playground.experiment.margin_view import sides_of
from svm_playground.experiment.why.cells import role_of, values_of
from svm_playground.experiment.why.columns import Influence
from svm_playground.experiment.why.explainer import Explainer
from svm_playground.experiment.why.row import Reasons
from svm_playground.figures.points import by_class
from svm_playground.figures.style import (
    ACCENT,
    INK,
    MUTED,
    SELECTED_MARK,
    Figure,
    Trace,
    axis,
    figure,
    line,
    marks,
    named,
    rule,
    style_of,
)
from svm_playground.text import markup, number

MAX_BARS = 12
MAX_LABEL = 30  # characters
TREND_POINTS = 12


@dataclass(frozen=True)
class Direction:
    """What a push down or up is towards."""

    name: str
    colour: str


def directions(explainer: Explainer, machine: int) -> tuple[Direction, Direction]:
    split = explainer.result.split
    if split.is_regression:
        target = split.train.data.target
        return Direction(f"a lower {target}", MUTED), Direction(f"a higher {target}", ACCENT)
    styles = (side and style_of(split, side) for side in sides_of(explainer.result, machine))
    down, up = (Direction(s.name, s.colour) if s else Direction("the rest", MUTED) for s in styles)
    return down, up


def importance_chart(influence: Influence) -> Figure:
    """Of columns or, where the only column is a text, of its words."""
    sizes = (influence.word_importance if influence.is_one_text else influence.importance)[
        :MAX_BARS
    ]
    bars = _bars(sizes.to_numpy(), list(sizes.index), ACCENT)
    title = f"mean size of its push on {_outcome(influence.explainer)}"
    return figure([bars], xaxis=axis(title, fixedrange=True), yaxis=_names(list(sizes.index)))


def push_chart(influence: Influence, column: str, machine: int, selected: int | None) -> Figure:
    """One column's contribution against its value, row by row."""
    role = role_of(influence.data, column)
    if role == "text":
        return _word_chart(influence, column, machine)
    some, pushes = influence.pushes(column, machine)
    values = values_of(influence.data, column).iloc[some].reset_index(drop=True)
    push_axis = axis(_push_title(influence.explainer, machine))
    if role != "category":
        known = values.notna().to_numpy()
        some, pushes, values = some[known], pushes[known], values[known]
        x = _plotted(values)
        traces = [*_rows(influence, some, x, pushes, selected), _trend(values, pushes)]
        size = {"exponentformat": "B"} if role == "number" else {}
        return figure(traces, xaxis=axis(column, **size), yaxis=push_axis, shapes=[rule(y=0)])
    common = values.value_counts().index[:MAX_BARS]
    means = pd.Series(pushes).groupby(values).mean()[common].sort_values(ascending=False)
    places = means.index.get_indexer(pd.Index(values))
    shown = places >= 0
    y = places + np.random.default_rng(0).uniform(-0.25, 0.25, len(places))
    tick = {"symbol": "line-ns-open", "size": 22, "color": INK, "line": {"width": 2.5}}
    hover = "mean push %{x:.3~g}<extra></extra>"
    traces = [
        *_rows(influence, some[shown], pushes[shown], y[shown], selected),
        marks(means.to_numpy(), np.arange(len(means)), tick, hovertemplate=hover),
    ]
    return figure(traces, xaxis=push_axis, yaxis=_names(list(means.index)), shapes=[rule(x=0)])


def reasons_chart(reasons: Reasons, machine: int, threshold: float = 0.0) -> Figure:
    """Each push starts where the one before ended: from the background's mean f to the row's."""
    explainer, steps = reasons.explainer, reasons.steps(machine)
    pushes, labels = np.array([step.push for step in steps]), [step.label for step in steps]
    ends = reasons.shares.base[0, machine] + np.cumsum([0, *pushes])
    traces = []
    for direction, part in zip(
        directions(explainer, machine), (pushes < 0, pushes >= 0), strict=True
    ):
        (at,) = np.nonzero(part)
        bars = _bars(pushes[at], [labels[k] for k in at], direction.colour, signed=True)
        name = named(f"towards {direction.name}" if len(at) else "")
        traces.append(bars | {"y": at + 1, "base": ends[at]} | name)
    places = np.arange(len(ends))
    joins = np.column_stack([ends, ends, np.full(len(ends), np.nan)]).ravel()
    traces.insert(0, line(joins, (places[:, None] + [0, 1, 1]).ravel(), MUTED, width=1))
    totals = ends[[0, -1]]
    texts = [f" <b>{number(total, 3)}</b>" for total in totals]
    written = {"mode": "markers+text", "textposition": "middle right", "text": texts}
    traces.append(marks(totals, [0, len(ends)], {"color": INK, "size": 9}) | written)
    shapes, reach = [], ends
    if not explainer.result.split.is_regression:
        shapes, reach = [rule(x=threshold, color=INK) | {"layer": "below"}], [*ends, threshold]
    pad = 0.25 * (np.ptp(reach) or 1.0)
    across = axis(_outcome(explainer), range=(min(reach) - pad, max(reach) + pad), fixedrange=True)
    up = _names(["average row", *labels, "this row"])
    return figure(traces, xaxis=across, yaxis=up, shapes=shapes, barmode="overlay")


def _word_chart(influence: Influence, column: str, machine: int) -> Figure:
    """The words that push hardest each way, when they are there."""
    means, half = influence.word_pushes(column, machine), MAX_BARS // 2
    means = pd.concat([means[means > 0][::-1][:half], means[means < 0][:half][::-1]])
    down, up = directions(influence.explainer, machine)
    colours = [up.colour if push > 0 else down.colour for push in means]
    words = [word or "(no words)" for word in means.index]
    title = _push_title(influence.explainer, machine)
    return figure(
        [_bars(means.to_numpy(), words, colours)],
        xaxis=axis(title, fixedrange=True),
        yaxis=_names(words),
        shapes=[rule(x=0)],
    )


def _rows(influence: Influence, some: Ints, x: Any, y: Any, selected: int | None) -> list[Trace]:
    """A mark for each row, which a click selects."""
    split, numbers = influence.explainer.result.split, influence.data.rows[some]
    traces = []
    for style, part in by_class(split, split.train, influence.rows[some]):
        if len(part):
            marker = {"symbol": style.shape, "color": style.colour, "size": 6, "opacity": 0.65}
            name = style.name if split.task == "classification" else ""
            hover = "row %{customdata[1]:,}<extra></extra>"
            ids = np.column_stack([numbers[part], numbers[part] + 1])
            trace = marks(x[part], y[part], marker, name, hovertemplate=hover)
            traces.append(trace | {"customdata": ids, "meta": "points"})
    return [*traces, marks(x[numbers == selected], y[numbers == selected], SELECTED_MARK)]


def _trend(values: "pd.Series[Any]", pushes: Floats) -> Trace:
    """The mean push at each value or, where there are many, in bins of equally many rows."""
    is_few = values.nunique() <= 2 * TREND_POINTS
    bins = values if is_few else np.ceil(values.rank(pct=True) * TREND_POINTS)
    means = pd.DataFrame({"x": values, "y": pushes}).groupby(bins).mean()
    return line(_plotted(means["x"]), means["y"].to_numpy(), INK, "mean")


def _plotted(values: "pd.Series[Any]") -> Any:
    return values.astype(str).to_numpy(object) if values.dtype.kind == "M" else values.to_numpy()


def _bars(sizes: Floats, labels: Sequence[str], colour: Any, *, signed: bool = False) -> Trace:
    texts = [
        ("+" if signed and size > 0 else "") + number(size, 2 + (abs(size) >= 0.1))
        for size in sizes
    ]
    return {
        "type": "bar",
        "orientation": "h",
        "x": sizes,
        "y": np.arange(len(sizes)),
        "width": 0.7,
        "marker": {"color": colour},
        "hovertext": [
            f"{markup(name)}<br>{text}" for name, text in zip(labels, texts, strict=True)
        ],
        "hoverinfo": "text",
        "text": texts if signed else None,
        "textposition": "outside",
        "textfont": {"size": 11},
        "constraintext": "none",
        "cliponaxis": False,
        **named(""),
    }


def _names(labels: Sequence[str]) -> dict[str, Any]:
    """An axis of names, the first on top."""
    ticks = {
        "tickvals": np.arange(len(labels)),
        "ticktext": [markup(_short(text)) for text in labels],
    }
    frame = {"automargin": True, "showgrid": False, "fixedrange": True, "ticklabelstandoff": 4}
    return axis(range=(len(labels) - 0.4, -0.6)) | ticks | frame


def _short(label: str) -> str:
    """The middle goes, because long names often differ only at the end."""
    half = MAX_LABEL // 2
    return label if len(label) <= MAX_LABEL else f"{label[: half - 1]}…{label[-half:]}"


def _outcome(explainer: Explainer) -> str:
    split = explainer.result.split
    return f"predicted {_short(split.train.data.target)}" if split.is_regression else "f(x)"


def _push_title(explainer: Explainer, machine: int) -> str:
    if explainer.result.split.is_regression:
        return f"push on {_outcome(explainer)}"
    return f"push towards {_short(directions(explainer, machine)[1].name)}"

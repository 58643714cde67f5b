"""Data points on any chart: class by colour and shape, α's group by a ring or a box.

A trace with `meta="points"` can be clicked; the first column of its `customdata` is the row number.
"""

from collections.abc import Iterator

import numpy as np

from svm_playground.experiment import AlphaGroup, MachineFacts, Split
from svm_playground.experiment.arrays import Floats, Ints, subsample
from svm_playground.experiment.split import Rows
from svm_playground.figures.style import (
    BOUND_MARK,
    FREE_MARK,
    SELECTED_MARK,
    ClassStyle,
    Trace,
    marks,
    style_of,
)
from svm_playground.text import markup

MAX_POINTS = 2_000
MAX_NAMED_CLASSES = 12
MANY_POINTS = 300  # marks shrink beyond this many


def mark_scale(n: int) -> float:
    return float(np.clip(np.sqrt(MANY_POINTS / max(n, 1)), 0.5, 1.0))


def by_class(split: Split, rows: Rows, among: Ints) -> Iterator[tuple[ClassStyle, Ints]]:
    """Each class's style, with the positions in `among` that hold its rows."""
    if split.is_regression:
        yield style_of(split, None), np.arange(len(among))
    labels = rows.data.y[among]
    for label in split.classes:
        yield style_of(split, label), np.flatnonzero(labels == label)


def training_points(
    split: Split,
    machine: MachineFacts | None,
    xy: Floats,
    rows: Ints,
    *,
    selected: int | None = None,
    scale: float = 1.0,
    outlined: bool = True,
) -> list[Trace]:
    """The training `rows`, at `xy`. Those that `machine` did not see are faint."""
    some = subsample(len(rows), MAX_POINTS)
    xy, rows = xy[some], rows[some]
    ids, scale = split.train.data.rows[rows], scale * mark_scale(len(rows))
    facts = np.full((len(split.train), 4), np.nan)
    if machine:
        fit = machine.y - machine.f if machine.is_regression else machine.y * machine.f
        facts[machine.rows] = np.column_stack([machine.alpha, fit, machine.slack, machine.group])
    facts, group = np.column_stack([ids, facts[rows, :3]]), facts[rows, 3]

    traces = []
    for style, part in by_class(split, split.train, rows):
        seen = not np.isnan(group[part]).all()
        marker = {
            "symbol": style.shape,
            "color": style.colour,
            "size": scale * {"circle": 8, "diamond": 8}.get(style.shape, 10),
            "opacity": 0.9 if seen or not machine else 0.35,
        }
        hover = _hover(style, split, seen)
        name = style.name if len(split.classes) <= MAX_NAMED_CLASSES else ""
        clickable = {"customdata": facts[part], "hovertemplate": hover, "meta": "points"}
        traces.append(marks(xy[part, 0], xy[part, 1], marker, name, **clickable))
    if machine and outlined:
        for kind, mark in ((AlphaGroup.FREE, FREE_MARK), (AlphaGroup.BOUND, BOUND_MARK)):
            sized = mark | {"size": scale * mark["size"], "line": {"width": 1.4 * scale}}
            sized["opacity"] = 0.55 if np.sum(group > AlphaGroup.ZERO) > MANY_POINTS / 3 else 1
            traces.append(
                marks(
                    xy[group == kind, 0],
                    xy[group == kind, 1],
                    sized,
                    f"{kind.caption} support vector",
                )
            )
    return [*traces, marks(xy[ids == selected, 0], xy[ids == selected, 1], SELECTED_MARK)]


def held_out_points(split: Split, xy: Floats, scale: float = 1.0) -> list[Trace]:
    """Held-out rows: the class's shape, hollow. `xy` has a row for each of them."""
    if not split.test:
        return []
    rows = subsample(len(xy), MAX_POINTS // 4)
    scale *= mark_scale(min(len(split.train), MAX_POINTS))
    traces: list[Trace] = []
    for style, part in by_class(split, split.test, rows):
        if len(part):
            marker = {"symbol": f"{style.shape}-open", "color": style.colour, "size": 9 * scale}
            hover = f"{markup(style.name)}, held out" if split.classes else "held out"
            trace = marks(
                xy[rows[part], 0],
                xy[rows[part], 1],
                marker | {"line": {"width": 1.5 * scale}},
                "" if traces else "held out (hollow)",
                hovertemplate=hover + "<extra></extra>",
            )
            if split.source.test is None:  # a test file numbers its rows by itself
                trace |= {"customdata": split.test.data.rows[rows[part], None], "meta": "points"}
            traces.append(trace)
    return traces


def _hover(style: ClassStyle, split: Split, seen: bool) -> str:
    lines = [f"<b>{markup(style.name)}</b>"] if split.classes else []
    if seen:
        alpha, fit = ("α − α*", "y − f(x)") if split.is_regression else ("α", "y·f(x)")
        names = enumerate((alpha, fit, "slack"), 1)
        lines += [f"{name} = %{{customdata[{k}]:.4~g}}" for k, name in names]
    return "<br>".join(lines) + "<extra></extra>"

"""Data points on any chart: class by colour and shape, α's group by a ring or a box.

A trace with `meta="points"` can be clicked; the first column of its `customdata` is the row number.
"""

from collections.abc import Iterator

import numpy as np

from svm_playground.experiment import AlphaGroup, MachineFacts, Split
from svm_playground.experiment.arrays import Floats, Ints, subsample
from svm_playground.experiment.margin_view import MAX_HELD_OUT, MAX_POINTS
from svm_playground.experiment.row_text import hover_texts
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
from svm_playground.tables import ODD, USUAL
from svm_playground.text import markup

MAX_NAMED_CLASSES = 12
MANY_POINTS = 300  # marks shrink and pale beyond this many
FEW_OUTLINES = 80  # this many rings or boxes hide nothing, however many points there are


def mark_scale(n: int) -> float:
    return float(np.clip(np.sqrt(MANY_POINTS / max(n, 1)), 0.55, 1.0))


def by_class(
    split: Split, rows: Rows, among: Ints, machine: MachineFacts | None = None
) -> Iterator[tuple[ClassStyle, Ints]]:
    """Each class's style, with the positions in `among` that hold its rows.

    Rows without a target have the class that a one-class `machine` gives them.
    """
    if split.is_regression:
        yield style_of(split, None), np.arange(len(among))
    labels = rows.data.y[among]
    if machine and split.task == "outliers":
        labels = np.where(machine.estimator.training_scores_[among] < 0, ODD, USUAL)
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
    cells: bool = False,
) -> list[Trace]:
    """The training `rows`, at `xy`. Those that `machine` did not see are faint.

    With `cells`, the hover quotes each row's own cells.
    """
    chosen = xy[split.train.data.rows[rows] == selected]
    some = subsample(len(rows), MAX_POINTS)
    xy, rows = xy[some], rows[some]
    lightness = mark_scale(len(rows))
    scale *= lightness
    facts = np.full((len(split.train), 4), np.nan)
    if machine:
        fit = machine.y - machine.f if machine.is_regression else machine.y * machine.f
        facts[machine.rows] = np.column_stack([machine.alpha, fit, machine.slack, machine.group])
    facts, group = np.column_stack([split.train.data.rows[rows], facts[rows, :3]]), facts[rows, 3]

    traces = []
    classes = list(by_class(split, split.train, rows, machine))
    if lightness < 1:  # the rarer classes go on top
        classes.sort(key=lambda each: -len(each[1]))
    is_named = sum(len(part) > 0 for _, part in classes) <= MAX_NAMED_CLASSES
    pointed = 10 if lightness == 1 else 12  # a small triangle has little ink
    for style, part in classes:
        seen = not np.isnan(group[part]).all()
        marker = {
            "symbol": style.shape,
            "color": style.colour,
            "size": scale * {"circle": 8, "diamond": 8}.get(style.shape, pointed),
            "opacity": 0.2 + 0.7 * lightness if seen or not machine else 0.35,
        }
        lines = [f"<b>{markup(style.name)}</b>"] if split.classes else []
        hover = _hover(
            [*lines, *_alpha_lines(split, facts[part])], split, split.train, rows[part], cells
        )
        trace = marks(xy[part, 0], xy[part, 1], marker, style.name if is_named else "", **hover)
        trace["showlegend"] &= bool(len(part)) or len(rows) == len(split.train)
        traces.append(trace | {"customdata": facts[part], "meta": "points"})
    if machine and outlined:
        traces += _outlines(xy, group, scale)
    return [*traces, marks(chosen[:, 0], chosen[:, 1], SELECTED_MARK)]


def held_out_points(
    split: Split, xy: Floats, scale: float = 1.0, rows: Ints | None = None, *, cells: bool = False
) -> list[Trace]:
    """The held-out `rows`, by default all of them, at `xy`: the class's shape, hollow."""
    if not split.test:
        return []
    some = subsample(len(xy), MAX_HELD_OUT)
    xy, rows = xy[some], some if rows is None else rows[some]
    lightness = mark_scale(min(len(split.train), 4 * len(rows)))
    traces: list[Trace] = []
    for style, part in by_class(split, split.test, rows):
        if len(part):
            marker = {
                "symbol": f"{style.shape}-open",
                "color": style.colour,
                "size": 9 * scale * lightness,
                "line": {"width": 1.5 * scale * lightness},
            }
            title = f"<b>{markup(style.name)}</b>, held out" if split.classes else "held out"
            hover = _hover([title], split, split.test, rows[part], cells)
            name = "" if traces else "held out (hollow)"
            trace = marks(xy[part, 0], xy[part, 1], marker, name, **hover)
            if split.source.test is None:  # a test file numbers its rows by itself
                trace |= {"customdata": split.test.data.rows[rows[part], None], "meta": "points"}
            traces.append(trace)
    return traces


def unmarked_groups(machine: MachineFacts, rows: Ints) -> list[AlphaGroup]:
    """The support vectors that are too many, among these rows, to get a ring or a box."""
    rows = rows[subsample(len(rows), MAX_POINTS)]
    seen = machine.group[np.isin(machine.rows, rows)]
    groups = np.pad(seen, (0, len(rows) - len(seen)))
    return [kind for kind in (AlphaGroup.FREE, AlphaGroup.BOUND) if _is_crowded(groups, kind)]


def _is_crowded(groups: Floats | Ints, kind: AlphaGroup) -> bool:
    return bool(np.sum(groups == kind) > max(FEW_OUTLINES, MANY_POINTS**2 / max(len(groups), 1)))


def _outlines(xy: Floats, group: Floats, scale: float) -> list[Trace]:
    traces = []
    for kind, mark in ((AlphaGroup.FREE, FREE_MARK), (AlphaGroup.BOUND, BOUND_MARK)):
        x, y = xy[group == kind].T
        sized = mark | {"size": scale * mark["size"], "line": {"width": 1.4 * scale}}
        sized["opacity"] = 0.55 if np.sum(group > AlphaGroup.ZERO) > MANY_POINTS / 3 else 1
        if _is_crowded(group, kind):
            traces.append(marks(x[:0], y[:0], sized))
        else:
            traces.append(marks(x, y, sized, f"{kind.caption} support vector"))
    return traces


def _alpha_lines(split: Split, facts: Floats) -> list[str]:
    names = {
        "classification": ("α", "y·f(x)", "slack"),
        "regression": ("α − α*", "y − f(x)", "slack"),
        "outliers": ("α", "f(x) with its own term", "slack"),
    }[split.task]
    known = [(k, name) for k, name in enumerate(names, 1) if not np.isnan(facts[:, k]).all()]
    return [f"{name} = %{{customdata[{k}]:.4~g}}" for k, name in known]


def _hover(lines: list[str], split: Split, part: Rows, rows: Ints, cells: bool) -> Trace:
    if not cells:
        return {"hovertemplate": "<br>".join(lines) + "<extra></extra>"}
    template = "<br>".join([*lines, "%{hovertext}"]) + "<extra></extra>"
    return {"hovertemplate": template, "hovertext": hover_texts(part.data, rows, split.rule.column)}

"""One moment of SMO: its pair on the plot, the pair's box, every α, and the two objectives."""

from typing import Any

import numpy as np

from svm_playground.experiment import AlphaGroup
from svm_playground.experiment.teaching.replay import Moment, Replay
from svm_playground.figures.plot import plot
from svm_playground.figures.points import by_class
from svm_playground.figures.style import (
    ACCENT,
    COLOURS,
    HIGHLIGHT,
    INK,
    MUTED,
    SELECTED_MARK,
    Figure,
    Trace,
    area,
    axis,
    figure,
    lettered,
    line,
    marks,
    named,
    rule,
    tint,
)
from svm_playground.text import number

FAR_WALL = 12  # a box this many times larger than the step's α is cut off, to keep the step in view
MAX_DRAWN_STEPS = 300
SMALL_MARGIN = {"l": 46, "r": 8, "t": 6, "b": 38}


def pair_plot(moment: Moment) -> Figure:
    drawn, ends = plot(moment.picture), moment.picture.xy[list(moment.move.pair)]
    middle = np.mean(moment.picture.plane.extent[1])
    inwards = {"textposition": [f"{'bottom' if y > middle else 'top'} center" for y in ends[:, 1]]}
    letters = _pair_marks(*ends.T) | inwards
    drawn["data"] += [_joining(ends, HIGHLIGHT, width=1.2, dash="dot"), letters]
    drawn["data"] = [trace for trace in drawn["data"] if len(trace["x"])]
    return drawn


def box_chart(moment: Moment) -> Figure:
    """The square that the pair's α must stay in, the line that keeps Σαy at 0, and the step."""
    move = moment.move
    start, end, wanted = (moment.alphas(t) for t in (0.0, move.clipped, move.unclipped))
    walls = moment.machine.bound[list(move.pair)]
    used = float(np.max([start, end]))
    is_cut = bool(walls.max() > FAR_WALL * used)
    size = 1.5 * used if is_cut else float(walls.max())
    right, top = np.minimum(walls, 3 * size)
    both_ways = np.array([moment.alphas(t) for t in (-3 * size, 3 * size)])
    wanted = moment.alphas(min(move.unclipped, 3 * size)) if move.is_clipped else wanted
    reach = np.clip(np.append(wanted, [0, size]), -0.6 * size, 1.6 * size)
    span = reach.min() - 0.12 * size, reach.max() + 0.12 * size

    box = area([0, right, right, 0, 0], [0, 0, top, top, 0], tint(ACCENT, 0.12))
    traces = [
        box | {"line": {"color": ACCENT, "width": 1.5}},
        _joining(both_ways, MUTED, name="Σαy = 0", width=1.2, dash="dash"),
        marks(start[:1], start[1:], {"color": INK, "size": 7}, "before"),
    ]
    if moment.count:
        traces += [
            _joining([start, end], HIGHLIGHT, width=3.5),
            marks(end[:1], end[1:], {"color": HIGHLIGHT, "size": 10}, "after"),
        ]
    if moment.count and move.is_clipped:
        ring = {"symbol": "circle-open", "color": HIGHLIGHT, "size": 11, "line": {"width": 2}}
        traces += [
            _joining([end, wanted], HIGHLIGHT, width=2, dash="dot"),
            marks(wanted[:1], wanted[1:], ring, "unclipped"),
        ]
    frame = {"range": span, "showgrid": False, "showline": False, "fixedrange": True, "nticks": 4}
    walled: list[dict[str, Any]] = [
        {} if is_cut else {"tickvals": [0, wall], "ticktext": ["0", "C"]} for wall in walls
    ]
    note = {"xref": "paper", "yref": "paper", "x": 1, "y": 1, "showarrow": False}
    return figure(
        traces,
        xaxis=axis("α of i", **frame, **walled[0]),
        yaxis=axis("α of j", **frame, **walled[1]),
        annotations=[note | {"text": f"open up to C = {number(walls.max())}"}] if is_cut else [],
        margin=SMALL_MARGIN,
    )


def alpha_bars(moment: Moment) -> Figure:
    """Every α, class by class, so that each point keeps its place from step to step."""
    split, machine = moment.picture.split, moment.machine
    places = np.argsort(np.argsort(machine.y, kind="stable"))
    traces = [
        {"type": "bar", "x": places[part], "y": machine.alpha[part], "width": 0.9, **named("")}
        | {"marker": {"color": style.colour, "line": {"width": 0}}, "hoverinfo": "y"}
        for style, part in by_class(split, split.train, machine.rows)
    ]
    pair, top = list(moment.move.pair), float(machine.alpha.max())
    walls = [wall for wall in np.unique(machine.bound) if wall < FAR_WALL * top]
    top = max([top, *walls]) or 1.0
    ticks = {"tickvals": [0, *walls], "ticktext": ["0", *"C" * len(walls)]} if walls else {}
    return figure(
        [*traces, _pair_marks(places[pair], machine.alpha[pair], 10)],
        xaxis=axis(showticklabels=False, showgrid=False, fixedrange=True)
        | {"range": (-0.5 - len(places) / 40, len(places) * 1.025 - 0.5)},
        yaxis=axis("every α", range=(-0.1 * top, 1.4 * top), fixedrange=True, nticks=3, **ticks),
        barmode="overlay",
        margin=SMALL_MARGIN | {"b": 4},
    )


def objective_chart(replay: Replay, moment: Moment) -> Figure:
    """The primal from above and the dual from below, closing on `SVC`'s optimum."""
    last, best = len(replay.moves), replay.result.machines[0].dual
    some = np.append(np.geomspace(1, last, MAX_DRAWN_STEPS).round(), max(moment.count, 1))
    steps = np.unique(some).astype(int)
    done = steps <= moment.count
    traces: list[Trace] = []
    for name, colour in (("primal", COLOURS[6]), ("dual", COLOURS[2])):
        values = np.array([getattr(replay.moves[k - 1], name) for k in steps])
        values = np.where(np.isfinite(values) & (values > 0), values, np.nan)
        if name == "dual" or moment.machine.is_inner_product:
            traces += [
                line(steps, values, tint(colour, 0.25), width=1.5),  # what is still to come
                line(steps[done], values[done], colour, name),
                marks(steps[done][-1:], values[done][-1:], {"color": colour, "size": 8}),
            ]
    seen = [replay.moves[0].dual, best, *(move.primal for move in replay.moves[:200])]
    levels = np.log10([value for value in seen if 0 < value < np.inf] or [1.0])
    pad = 0.08 * float(np.ptp(levels)) + 0.05
    log = {"type": "log", "fixedrange": True, "showgrid": False}
    decades = {"dtick": 1} if np.ptp(levels) > 1 else {}
    across = log | {"range": (-0.05, np.log10(last) + 0.1), "dtick": 1}
    if last < 30:
        across = {"range": (0.5, last + 0.5), "showgrid": False, "dtick": 1 + last // 6}
    return figure(
        traces,
        xaxis=axis("step", **across),
        yaxis=axis("objective", range=(levels.min() - pad, levels.max() + pad), **log, **decades),
        shapes=[rule(y=best, width=1)],
        margin=SMALL_MARGIN,
    )


def gradient_chart(moment: Moment) -> Figure:
    """Each point's gradient, in a row for each way that its yα can still move."""
    split, machine, gradient = moment.picture.split, moment.machine, moment.gradient
    grows, shrinks = machine.group != AlphaGroup.BOUND, machine.group != AlphaGroup.ZERO
    rises, falls = np.where(machine.y > 0, (grows, shrinks), (shrinks, grows))
    spread = 0.6 * (machine.rows * 0.618034 % 1) - 0.3
    traces = []
    for style, part in by_class(split, split.train, machine.rows):
        up, down = part[rises[part]], part[falls[part]]
        marker = {"symbol": style.shape, "color": style.colour, "size": 7, "opacity": 0.8}
        x, y = np.append(gradient[up], gradient[down]), np.append(1 + spread[up], spread[down])
        traces.append(marks(x, y, marker))
    top, bottom = float(gradient[rises].max()), float(gradient[falls].min())
    band = {"type": "rect", "x1": max(top, bottom), "fillcolor": tint(HIGHLIGHT, 0.13)}
    rows = {"tickvals": (0, 1), "ticktext": ("can fall", "can rise"), "range": (-0.5, 1.5)}
    return figure(
        traces,
        xaxis=axis("gradient g", showgrid=False),
        yaxis=axis("", **rows, showgrid=False, fixedrange=True),
        shapes=[rule(x=min(top, bottom), width=0) | band, rule(x=top, color=HIGHLIGHT)],
        margin=SMALL_MARGIN | {"l": 64},
    )


def _joining(places: Any, colour: str, **style: Any) -> Trace:
    x, y = np.transpose(places)
    return line(x, y, colour, **style)


def _pair_marks(x: Any, y: Any, size: int = 25) -> Trace:
    ring = SELECTED_MARK | {"size": size, "line": {"width": 1 + size / 12}}
    return marks(x, y, ring) | lettered("ij", 12 + size // 4)

"""The main plot: a model, its points, and whatever the user has asked to see on top."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_playground.experiment import MachineFacts, Picture, Result
from svm_playground.experiment.arrays import Floats, Ints, subsample
from svm_playground.experiment.explain import Probe
from svm_playground.experiment.margin_view import MAX_POINTS, MarginView
from svm_playground.experiment.regression_view import TimeView
from svm_playground.figures import boundary, curve, margin_view, over_time
from svm_playground.figures.contours import segments
from svm_playground.figures.points import held_out_points, mark_scale, training_points
from svm_playground.figures.style import (
    ACCENT,
    FRAME,
    HIGHLIGHT,
    SELECTED_MARK,
    SPREAD_OUT,
    Figure,
    Trace,
    axis,
    figure,
    line,
    marks,
    tint,
)

MAX_PULLS = 12


@dataclass(frozen=True, eq=False)
class Overlay:
    pair: int = 0
    selected: int | None = None
    before_edit: Picture | None = None
    probe: Probe | None = None
    slack: bool = False
    rings: bool = True  # around the support vectors
    scale: float = 1.0  # of the marks; small plots need small ones
    cells: bool = False  # whether the hover quotes each row's identifier and cells
    marked: Ints | None = None  # training rows to point out, by position
    marked_name: str = ""


def plot(picture: Picture, overlay: Overlay | None = None) -> Figure:
    overlay = overlay or Overlay()
    if picture.result and (view := picture.margin_view(overlay.pair)):
        return _in_margin_view(picture.result, view, overlay)
    machine = picture.result.machine(overlay.pair) if picture.result else None
    traces = model_traces(picture, overlay.pair)
    if picture.is_surface:
        return figure(
            traces + _in_space(picture, machine, overlay.cells),
            **curve.scene(curve.titles_of(picture)),
        )
    if overlay.before_edit:
        traces[-1:-1] = _earlier_boundary(overlay.before_edit)
    if overlay.slack and machine and not picture.plane.is_slice:
        traces.append(_slack_lines(*_slack(picture, machine, overlay.pair)))
    if overlay.probe:
        traces += _pulls(picture, overlay.probe)
    traces += _points(picture, machine, picture.xy, _held_out_xy(picture), overlay)
    if overlay.marked is not None:
        some = overlay.marked[np.isin(overlay.marked, subsample(len(picture.xy), MAX_POINTS))]
        traces.append(_marked(picture.xy[some], len(picture.xy), overlay))
    return figure(traces, **axes_of(picture))


def model_traces(picture: Picture, pair: int = 0) -> list[Trace]:
    result, mesh = picture.result, picture.mesh
    if result is None or mesh is None:
        return []
    if picture.is_curve:
        return curve.tube(mesh.xs, mesh.f[0, :, 0], result.machines[0].epsilon)
    if picture.is_surface:
        return curve.surface(result, mesh)
    return boundary.regions(result, mesh, result.machine_index(pair))


def axes_of(picture: Picture) -> dict[str, dict[str, object]]:
    plane = picture.plane
    across = axis(plane.titles[0], range=plane.extent[0], **FRAME)
    second = picture.split.train.data.target if picture.is_curve else "".join(plane.titles[1:])
    up = axis(second or SPREAD_OUT, range=plane.extent[1], **FRAME)
    up["showticklabels"] = bool(second)
    return {"xaxis": across, "yaxis": up | ({"scaleanchor": "x"} if plane.equal_scale else {})}


def _in_margin_view(result: Result, view: MarginView, overlay: Overlay) -> Figure:
    split, machine, (rows, xy) = result.split, result.machine(overlay.pair), view.train
    traces = margin_view.model_traces(result, view)
    if overlay.slack and machine:
        traces.append(_slack_lines(*margin_view.slack(result, machine, view)))
    looks: dict[str, Any] = {"scale": overlay.scale, "cells": overlay.cells}
    *points, _ = training_points(split, machine, xy, rows, outlined=overlay.rings, **looks)
    traces += points + held_out_points(split, view.test.xy, rows=view.test.rows, **looks)
    x, y = view.place_of(result, overlay.selected).T
    traces.append(marks(x, y, SELECTED_MARK))
    if overlay.marked is not None:
        traces.append(_marked(xy[np.isin(rows, overlay.marked)], len(rows), overlay))
    drawn = figure(traces, **margin_view.layout(result, view))
    return over_time.finished(drawn, view) if isinstance(view, TimeView) else drawn


def _marked(xy: Floats, among: int, overlay: Overlay) -> Trace:
    scale = overlay.scale * mark_scale(among)
    ring = SELECTED_MARK | {"size": 21 * scale, "line": {"width": 2 * scale}}
    return marks(xy[:, 0], xy[:, 1], ring, overlay.marked_name)


def _slack_lines(start: Floats, end: Floats) -> Trace:
    return line(*segments(start, end), HIGHLIGHT, "slack", width=1.5 * mark_scale(3 * len(start)))


def _held_out_xy(picture: Picture) -> Floats:
    return picture.plane.place(picture.split.test) if picture.split.test else np.empty((0, 2))


def _points(
    picture: Picture, machine: MachineFacts | None, xy: Floats, held_out: Floats, overlay: Overlay
) -> list[Trace]:
    split, rows = picture.split, np.arange(len(xy))
    return [
        *training_points(
            split,
            machine,
            xy,
            rows,
            selected=overlay.selected,
            scale=overlay.scale,
            outlined=overlay.rings,
            cells=overlay.cells,
        ),
        *held_out_points(split, held_out, overlay.scale, cells=overlay.cells),
    ]


def _in_space(picture: Picture, machine: MachineFacts | None, cells: bool) -> list[Trace]:
    """The same marks as on the flat, at the height of their targets."""
    split, held_out = picture.split, _held_out_xy(picture)
    flat = _points(picture, machine, picture.xy, held_out, Overlay(cells=cells))
    targets = [rows.data.y if rows else np.empty(0) for rows in (split.train, split.test)]
    train, test = (np.column_stack([y, y]) for y in targets)
    heights = _points(picture, machine, train, test, Overlay())
    return [curve.raised(trace, height["y"]) for trace, height in zip(flat, heights, strict=True)]


def _earlier_boundary(before: Picture) -> list[Trace]:
    if before.is_curve:
        path = before.mesh and (before.mesh.xs, before.mesh.f[0, :, 0])
    else:
        path = boundary.boundary(before)
    return [line(*path, tint(ACCENT, 0.45), "before the edit", width=6)] if path else []


def _slack(picture: Picture, machine: MachineFacts, pair: int) -> tuple[Floats, Floats]:
    """From each point with slack to the tube's edge, or to the nearest place on its own margin."""
    paying = machine.slack > 0
    start = picture.xy[machine.rows[paying]]
    end = start.copy()
    if machine.is_regression:
        end[:, 1] -= (np.sign(machine.y - machine.f) * machine.slack)[paying]
    elif picture.result and picture.mesh:
        column = picture.result.machine_index(pair)
        for side in (-1, 1):
            own = machine.y[paying] == side
            end[own] = boundary.nearest(picture.mesh, column, side * machine.margin, start[own])
    return start, end


def _pulls(picture: Picture, probe: Probe) -> list[Trace]:
    """A thread to each of the strongest support vectors, as thick as its pull."""
    x, y = probe.x, probe.f if picture.is_curve else probe.y
    strengths = np.abs(probe.pulls[:MAX_PULLS])
    threads = [
        line([x, end[0]], [y, end[1]], tint(ACCENT, 0.7), width=0.5 + 5 * pull / strengths[0])
        for end, pull in zip(picture.xy[probe.rows], strengths, strict=False)
        if pull > 0
    ]
    return [*threads, marks([x], [y], {"symbol": "x", "size": 13, "color": HIGHLIGHT}, "probe")]

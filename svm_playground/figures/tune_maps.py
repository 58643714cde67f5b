"""Maps of a grid search over C and γ. A place on them is (log₂ C, log₂ γ).

Where ν stands in for C, its values fall from left to right, two units apart.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from svm_playground.experiment import estimators
from svm_playground.experiment.arrays import Floats
from svm_playground.experiment.search.axes import Axes, Cell
from svm_playground.experiment.search.cells import Flags, KernelGrid, SearchPass
from svm_playground.experiment.search.tuning import Tuning
from svm_playground.figures.contours import Path, segments
from svm_playground.figures.small_plots import without_legend
from svm_playground.figures.style import (
    HIGHLIGHT,
    MUTED,
    PAPER,
    SELECTED_MARK,
    Figure,
    Trace,
    axis,
    figure,
    line,
    marks,
    rule,
)
from svm_playground.settings import KINDS
from svm_playground.text import markup, number

OUTLINE = {"line": {"color": "#000", "width": 1.2}}
RECOMMENDED_MARK = {"symbol": "star", "size": 17, "color": HIGHLIGHT, **OUTLINE}
PEAK_MARK = {"symbol": "triangle-up", "size": 11, "color": "#56b4e9", **OUTLINE}
FAILED_MARK = {"symbol": "x", "size": 8, "color": "#8c8c8c"}
SAMPLED_MARK = {"size": 4.5, "color": "#777", "line": {"color": "#fff", "width": 0.8}}
COLOUR_BAR = {"thickness": 9, "outlinewidth": 0, "xpad": 4, "ypad": 0, "x": 1}
WARM = [[0, "#fbf3e4"], [0.5, "#e9a85a"], [1, "#8a3b08"]]


def describe(cell: Cell) -> str:
    """A cell's numbers, as they go into the settings."""
    values = cell.values
    names = [name for name in ("C", "nu", "gamma", "epsilon") if name in values]
    return ", ".join(f"{KINDS[name].label} = {number(values[name])}" for name in names)


def score_map(
    tuning: Tuning,
    shown: SearchPass | None = None,
    grid: KernelGrid | None = None,
    layer: int | None = None,
    selected: Cell | None = None,
) -> Figure:
    """The cross-validated score. By default: the coarse pass, at the recommended kernel and ε."""
    shown = shown or tuning.coarse
    grid = grid or grid_of(shown, tuning.recommended)
    layer = layer_of(grid, tuning.recommended) if layer is None else layer
    metric = shown.validation.metric
    known = grid.score[grid.usable]
    colours: dict[str, Any] = {"colorscale": "Viridis", "reversescale": metric.key == "mse"}
    if known.size:
        # A few hopeless cells must not use up the colours that tell the good ones apart.
        low, high = np.quantile(known, 0.15), known.max()
        ends = sorted(metric.shown(np.array([min(low, high - 1e-3 * abs(high) - 1e-12), high])))
        colours |= {"zmin": ends[0], "zmax": ends[1]}
    values = metric.shown(grid.score[:, layer])
    return _map(tuning, shown, grid, layer, selected, values, colours)


def support_map(
    tuning: Tuning, shown: SearchPass, grid: KernelGrid, layer: int, selected: Cell | None = None
) -> Figure:
    """The share of a fold's training rows that are support vectors, which a sample also shows."""
    rows = np.where(grid.sampled, shown.sample_rows, shown.validation.training_rows)
    values = np.where(np.isfinite(grid.score), np.minimum(grid.support / rows, 1), np.nan)[:, layer]
    colours = {"colorscale": WARM, "colorbar": COLOUR_BAR | {"tickformat": ".0%"}}
    return without_legend(_map(tuning, shown, grid, layer, selected, values, colours))


def grid_of(shown: SearchPass, cell: Cell | None) -> KernelGrid:
    own = [grid for grid in shown.grids if cell and grid.axes.kernel == cell.kernel]
    return (own or shown.grids)[0]


def layer_of(grid: KernelGrid, cell: Cell | None) -> int:
    layers, own = grid.axes.layers, cell.axes.layers if cell else ()
    return layers.index(own[0]) if own and own[0] in layers else 0


def cell_at(grid: KernelGrid, layer: int, x: float, y: float) -> Cell | None:
    """The finished cell under a place on the map."""
    c, g = (
        int(np.abs(ticks - at).argmin())
        for ticks, at in zip(_ticks(grid.axes), (x, y), strict=True)
    )
    return grid.cell(c, layer, g) if grid.done[c, layer, g] else None


def _map(
    tuning: Tuning,
    shown: SearchPass,
    grid: KernelGrid,
    layer: int,
    selected: Cell | None,
    values: Floats,
    colours: Mapping[str, Any],
) -> Figure:
    xs, ys = _ticks(grid.axes)
    step = 2 if shown is tuning.coarse else 1
    across, up = (np.append(ticks - step / 2, ticks[-1] + step / 2) for ticks in (xs, ys))
    heat = {
        "type": "heatmap",
        "x": across,
        "y": up,
        "z": values.T,
        "text": [
            [_hover(shown, grid, c, layer, g) for c in range(len(xs))] for g in range(len(ys))
        ],
        "hoverinfo": "text",
        "showscale": bool(np.isfinite(values).any()),
        "colorbar": COLOUR_BAR,
        **colours,
    }
    border = _border(shown.plateau(grid)[:, layer], across, up)
    traces = [heat, line(*border, "#fff", width=4), line(*border, HIGHLIGHT, "plateau")]
    if len(failed := np.argwhere((grid.done & ~grid.usable)[:, layer])):
        traces.append(marks(xs[failed[:, 0]], ys[failed[:, 1]], FAILED_MARK, "did not converge"))
    if len(sampled := np.argwhere((grid.usable & grid.sampled)[:, layer])):
        name = f"on a sample of {shown.sample_rows:,} rows"
        traces.append(marks(xs[sampled[:, 0]], ys[sampled[:, 1]], SAMPLED_MARK, name))
    here = grid.axes.kernel, grid.axes.layers[layer : layer + 1]
    for cell, mark, name in (
        (tuning.recommended, RECOMMENDED_MARK, "recommended"),
        (None if shown.sample_rows else tuning.peak, PEAK_MARK, "peak"),
        (selected, SELECTED_MARK, ""),
    ):
        if cell and (cell.kernel, cell.axes.layers) == here:
            x = cell.log_C if grid.axes.C else xs[grid.axes.nu.index(cell.axes.nu[0])]
            traces.append(marks([x], [cell.log_gamma or 0], mark, name))
    gamma_axis = _axis("γ", ys, up) if grid.axes.gamma else _axis("", ys[:0], up)
    return figure(
        traces,
        xaxis=_axis("C", xs, across) if grid.axes.C else _axis("ν", xs, across, grid.axes.nu),
        yaxis=gamma_axis,
        margin={"l": 50, "r": 48, "t": 4, "b": 40},
        **(_gamma_rules(shown, up) if grid.axes.gamma else {}),
    )


def _ticks(axes: Axes) -> tuple[Floats, Floats]:
    across = axes.C or range(0, 2 * len(axes.nu), 2)
    return np.array(across, float), np.array(axes.gamma or [0], float)


def _axis(title: str, ticks: Floats, edges: Floats, values: Sequence[float] = ()) -> dict[str, Any]:
    """The ticks are exponents of two, unless they stand for `values`."""
    texts = [*map(number, values)] or [f"2<sup>{number(tick)}</sup>" for tick in ticks]
    every = -(-len(ticks) // 6) or 1
    labels = {"tickvals": ticks[::every], "ticktext": texts[::every]}
    fixed = {"range": (edges[0], edges[-1]), "fixedrange": True, "showgrid": False, "mirror": True}
    return axis(title, tickangle=0, **labels, **fixed)


def _hover(shown: SearchPass, grid: KernelGrid, c: int, layer: int, g: int) -> str:
    cell, metric = grid.cell(c, layer, g), shown.validation.metric
    lines = [f"<b>{describe(cell)}</b>"]
    if math.isfinite(cell.score):
        title = markup(metric.title)
        lines.append(
            f"cross-validated {title}: {metric.text(cell.score)} ± {number(cell.error, 2)}"
        )
        if shown.validation.kind.has_kernel:
            lines.append(f"support vectors: {cell.support:,.0f}")
    if cell.sampled:
        lines.append(f"from samples of {shown.sample_rows:,} rows")
    if not cell.converged:
        lines.append("did not converge" if grid.done[c, layer, g] else "not searched yet")
    return "<br>".join(lines)


def _border(inside: Flags, across: Floats, up: Floats) -> Path:
    """The sides that a cell of `inside` shares with one that is not."""
    padded = np.pad(inside, 1)
    c, g = np.nonzero(np.diff(padded[:, 1:-1], axis=0))
    d, h = np.nonzero(np.diff(padded[1:-1], axis=1))
    start = np.column_stack([across[np.append(c, d)], up[np.append(g, h)]])
    end = np.column_stack([across[np.append(c, d + 1)], up[np.append(g + 1, h)]])
    return segments(start, end)


def _gamma_rules(shown: SearchPass, up: Floats) -> dict[str, list[Trace]]:
    """Lines at the γ that “scale” and “auto” stand for. With standard scaling they are one."""
    split, settings = shown.validation.split, shown.validation.settings
    scale, auto = (
        math.log2(estimators.gamma_of(replace(settings, gamma=word), split))
        for word in ("scale", "auto")
    )
    levels = {"scale, auto": scale} if abs(scale - auto) < 0.05 else {"scale": scale, "auto": auto}
    levels = {word: level for word, level in levels.items() if up[0] < level < up[-1]}
    label = {"xref": "paper", "showarrow": False, "bgcolor": PAPER, "opacity": 0.85}
    sides = {"x": 0, "xanchor": "left"}, {"x": 1, "xanchor": "right"}
    return {
        "shapes": [rule(y=level, color=MUTED, width=1, dash="dot") for level in levels.values()],
        "annotations": [
            label | side | {"y": level, "text": word, "font": {"size": 11}}
            for side, (word, level) in zip(sides, levels.items(), strict=False)
        ],
    }

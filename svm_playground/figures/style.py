"""The colours, shapes and layout that every figure shares."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from svm_playground.experiment import Split
from svm_playground.text import class_name, markup

Figure: TypeAlias = dict[str, Any]
Trace: TypeAlias = dict[str, Any]

# For a white page. In the app, theme.js swaps exactly these values for the theme's own.
INK, MUTED, GRID, PAPER = "#31333e", "#797a81", "#e0e0e1", "#fffffe"
FADE = "rgba(255,255,254,0.62)"  # the page's colour, half transparent: it pales the margin band

# After Okabe and Ito's colour-blind-safe set, adjusted to show on both white and near-black.
COLOURS = (
    *("#2583d0", "#e08214", "#009e73", "#cc79a7", "#56b4e9", "#b5a300", "#d55e00", "#6b9e1f"),
    *("#c2334d", "#17a8b0", "#9c6b3c", "#8c8c8c"),  # so that no pair of ten digits shares one
)
SHAPES = {
    "circle": "●",
    "triangle-up": "▲",
    "diamond": "◆",
    "cross": "✚",
    "star": "★",
    "triangle-down": "▼",
    "x": "✖",
}
ACCENT = "#9467d8"  # for what belongs to no class
HIGHLIGHT = "#e6399b"  # the selected point

REGION_OPACITY = 0.24
MARGIN_LINE: dict[str, Any] = {"width": 1.3, "dash": "5px,4px"}
FRAME: dict[str, Any] = {"showgrid": False, "mirror": True, "constrain": "domain"}  # of an axis
SPREAD_OUT = "(spread out to be seen)"

FREE_MARK: Trace = {"symbol": "circle-open", "size": 17, "color": INK, "line": {"width": 1.6}}
BOUND_MARK: Trace = {"symbol": "square-open", "size": 14, "color": MUTED, "line": {"width": 1.2}}
SELECTED_MARK = {"symbol": "circle-open", "size": 25, "color": HIGHLIGHT, "line": {"width": 3}}


@dataclass(frozen=True)
class ClassStyle:
    """How one class is drawn, in points and regions alike."""

    name: str
    colour: str
    shape: str

    @property
    def glyph(self) -> str:
        return SHAPES[self.shape]


def nth_style(k: int, name: str) -> ClassStyle:
    return ClassStyle(name, COLOURS[k % len(COLOURS)], list(SHAPES)[k % len(SHAPES)])


def style_of(split: Split, label: str | None) -> ClassStyle:
    """The look of a class; None is the single look of regression points."""
    if label is None:
        return nth_style(0, "training")
    return nth_style(split.classes.index(label), class_name(label))


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    """An axis. `title` may be the user's text."""
    size = max(map(abs, options.get("range", [0])))
    return {
        "title": {"text": markup(title), "standoff": 6, "font": {"size": 13}},
        "gridcolor": GRID,
        "linecolor": GRID,
        "zeroline": False,
        "showline": True,
        "exponentformat": "B" if 1e3 < size < 1e12 else "power",  # a salary is 50k, not 0.5×10⁵
        **options,
    }


def figure(traces: list[Trace], **layout: Any) -> Figure:
    """Traces with `showlegend` set get an entry in the legend, which sits above the plot."""
    defaults = {
        "font": {"color": INK, "size": 13},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 54, "r": 8, "t": 8, "b": 42},
        "hovermode": "closest",
        "hoverlabel": {
            "bgcolor": PAPER,
            "bordercolor": MUTED,
            "font": {"color": INK},
            "align": "left",
        },
    }
    return {"data": traces, "layout": defaults | layout}


def line(x: Any, y: Any, colour: str = INK, name: str = "", **style: Any) -> Trace:
    """A line that takes no part in hovering. With a `name` it appears in the legend."""
    return {
        "x": x,
        "y": y,
        "mode": "lines",
        "line": {"color": colour, "width": 2} | style,
        "hoverinfo": "skip",
        **named(name),
    }


def area(x: Any, y: Any, colour: str, name: str = "") -> Trace:
    return line(x, y, colour, name, width=0) | {"fill": "toself", "fillcolor": colour}


def lettered(names: Iterable[str], size: int = 18) -> Trace:
    """Added to `marks`, this writes a name above each."""
    return {
        "mode": "markers+text",
        "text": [f"<b>{name}</b>" for name in names],
        "textposition": "top center",
        "textfont": {"color": HIGHLIGHT, "size": size},
        "cliponaxis": False,
    }


def marks(x: Any, y: Any, marker: dict[str, Any], name: str = "", **more: Any) -> Trace:
    """Markers. They are hovered only if given a `hovertemplate`."""
    quiet = {} if "hovertemplate" in more else {"hoverinfo": "skip"}
    return {"x": x, "y": y, "mode": "markers", "marker": marker, **named(name), **quiet, **more}


def named(name: str) -> Trace:
    return {"name": markup(name), "showlegend": bool(name)}


def rule(*, x: float | None = None, y: float | None = None, **style: Any) -> dict[str, Any]:
    """A layout shape: a line across the whole plot, at one x or one y."""
    ends = {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
    if y is not None:
        ends = {"y0": y, "y1": y, "x0": 0, "x1": 1, "xref": "paper"}
    return {"type": "line", "line": {"color": MUTED, "width": 1.5, "dash": "dash"} | style, **ends}

"""Lighter versions of the main plot, for pages that show many."""

from svm_playground.experiment import Picture
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.style import PAPER, Figure

HOVER = ("customdata", "hovertemplate", "hovertext", "meta")


def frame(picture: Picture, pair: int = 0, scale: float = 0.8) -> Figure:
    """Without hover texts, the points are the same in every frame and travel only once."""
    drawn = plot(picture, Overlay(pair, scale=scale))
    traces = [{k: v for k, v in trace.items() if k not in HOVER} for trace in drawn["data"]]
    return drawn | {"data": [trace | {"hoverinfo": "skip"} for trace in traces]}


def tight(drawn: Figure, picture: Picture) -> Figure:
    """With narrow margins. The titles of a toy's axes say nothing, so they go."""
    if picture.is_surface:
        return drawn
    layout = drawn["layout"] | {"margin": drawn["layout"]["margin"] | {"r": 2, "t": 2}}
    if _has_fixed_shape(picture):
        layout |= {name: layout[name] | {"title": {"text": ""}} for name in ("xaxis", "yaxis")}
        layout["margin"] |= {"l": 32, "b": 24}
    return drawn | {"layout": layout}


def height(picture: Picture, reserved: int) -> str:
    """As CSS: the window's height less `reserved` pixels, but never much higher than wide."""
    tallest = "69cqw + 6px" if _has_fixed_shape(picture) else "85cqw"
    return f"min(max(260px, 100vh - {reserved}px), {tallest})"


def _has_fixed_shape(picture: Picture) -> bool:
    return picture.plane.equal_scale and picture.view == "plane"


def thumbnail(picture: Picture, title: str, pair: int = 0) -> Figure:
    drawn = without_legend(frame(picture, pair, scale=0.42))
    bare = {"title": {"text": ""}, "showticklabels": False, "fixedrange": True}
    axes = {name: drawn["layout"][name] | bare for name in ("xaxis", "yaxis")}
    axes["xaxis"]["title"] = {"text": title, "standoff": 2, "font": {"size": 13}}
    return drawn | {
        "layout": drawn["layout"] | axes | {"margin": {"l": 1, "r": 1, "t": 1, "b": 24}}
    }


def without_legend(drawn: Figure) -> Figure:
    return drawn | {"data": [trace | {"showlegend": False} for trace in drawn["data"]]}


def legend_only(drawn: Figure) -> Figure:
    """The legend that several plots share."""
    looks = ("name", "showlegend", "mode", "line", "marker", "fillcolor")
    named = [t for t in drawn["data"] if t.get("showlegend") and t.get("type") != "surface"]
    traces = [{key: trace[key] for key in looks if key in trace} for trace in named]
    return {"data": traces, "layout": {"font": {}, "paper_bgcolor": PAPER}}

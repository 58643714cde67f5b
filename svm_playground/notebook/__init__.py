"""The app's picture of a model that was fitted elsewhere."""

from textwrap import wrap
from typing import Any, Literal

import plotly.graph_objects as go

from svm_playground.experiment import Result
from svm_playground.figures import plot as figures
from svm_playground.figures.captions import omissions
from svm_playground.figures.style import MUTED
from svm_playground.notebook.picture import picture_from
from svm_playground.tables.labels import label_text
from svm_playground.tables.limits import listed
from svm_playground.text import markup

NOTE_CHARACTERS = 100


def plot(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    view: Literal["auto", "margin"] = "auto",
    pair: Any = None,
) -> go.Figure:
    """A fitted SVM with its boundary, margins and support vectors, and the rows of `X`.

    `model` is one of `svm`'s estimators or of `sklearn.svm`'s: bare, at the end of a pipeline, in a
    finished search, or one-vs-rest. `X` is whatever it predicts from; a one-class SVM needs no `y`.

    One or two numeric features are drawn on their own axes. Anything else, or `view="margin"`, gets
    the margin view, or predicted against actual. With several classes, `pair` names the two whose
    margins are shown, or the one class of a one-vs-rest model.
    """
    if view not in ("auto", "margin"):
        raise ValueError(f"view must be 'auto' or 'margin', not {view!r}.")
    picture = picture_from(model, X, y, on_plane=view == "auto")
    assert picture.result
    index = _machine_of(picture.result, pair)
    if not len((machine := picture.result.machines[index]).rows):
        raise ValueError(
            f"No row is of class {machine.negative} or {machine.positive}. Name a pair."
        )
    has_rings = bool(len(picture.result.support))
    drawn = figures.plot(picture, figures.Overlay(index, rings=has_rings, cells=True))

    legend = {"orientation": "h", "y": 1.01, "yanchor": "bottom", "x": 0.5, "xanchor": "center"}
    legend["itemsizing"] = "constant"
    figure = go.Figure(drawn).update_layout(
        template="none", paper_bgcolor="white", height=560, legend=legend, margin={"t": 40}
    )
    notes = omissions(picture, index)
    if len(picture.result.machines) > 1:
        notes.insert(0, f"The margins are those of {machine.title}; pair= picks another.")
    if lines := wrap(" ".join(notes), NOTE_CHARACTERS):
        place = {"x": 0, "y": 0, "xref": "paper", "yref": "paper", "yanchor": "top", "yshift": -44}
        looks = {"showarrow": False, "align": "left", "font": {"color": MUTED, "size": 12}}
        figure.add_annotation(text="<br>".join(map(markup, lines)), **place, **looks)
        figure.update_layout(margin={"b": 50 + 18 * len(lines)})
    return figure


def _machine_of(result: Result, pair: Any) -> int:
    if pair is None:
        return 0
    wanted = {label_text(each) for each in (pair if isinstance(pair, tuple | list) else [pair])}
    sides = [{c for c in (m.negative, m.positive) if c is not None} for m in result.machines]
    if wanted not in sides:
        what = "two classes" if len(sides[0]) == 2 else "one class"
        choice = (
            f"{what} of {listed(result.split.classes)}" if sides[0] else "nothing: leave it out"
        )
        raise ValueError(f"For this model, pair must name {choice}. It is {pair!r}.")
    return sides.index(wanted)

"""Controls for data with more features than a plot has axes."""

from functools import partial
from typing import Literal, cast

import numpy as np
import pandas as pd
import streamlit as st

from svm_playground.experiment import Picture
from svm_playground.experiment.picture import can_show_time
from svm_playground.experiment.plane import FARTHEST
from svm_playground.settings import Settings
from svm_playground.settings.fields import Number
from svm_playground.text import markdown
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls
from svm_playground.ui.widgets.sliders import Slider, round_step, sliders

MAX_HELD = 12
MAX_LEVELS = 50


def view_switch(workspace: Workspace, picture: Picture) -> None:
    """The exact views and the plane, one click apart."""
    plane, split = picture.plane, picture.split
    titles = {"auto": "Over time"} if can_show_time(split) else {}
    titles["margin"] = "Predicted and actual" if split.is_regression else "Margin view"
    if not plane.is_slice:
        titles = {
            "features": "Curve" if len(plane.titles) < 2 and split.is_regression else "Plane"
        } | titles
    elif plane.features:
        titles |= {"features": "Slice", "components": "Components"}
    else:
        titles |= {"components": "Slice"}
    on_plane = "components" if plane.is_components and plane.is_slice else "features"
    shown = {"plane": on_plane, "margin": "margin", "time": "auto"}[picture.view]

    def change(view: str) -> None:
        workspace.change(**Settings().values("view") if view == "auto" else {"view": view})

    with st.container(key="view-switch", width="content"):
        controls.segments(workspace, "view", titles, shown, change)


def slice_controls(workspace: Workspace, picture: Picture) -> None:
    """The view and, for a slice, its axes."""
    plane, names = picture.plane, _axis_names(workspace, picture)
    width: Literal["stretch", "content"] = "stretch" if picture.view == "plane" else "content"
    with st.container(
        horizontal=True, vertical_alignment="center", key="view-controls", width=width
    ):
        view_switch(workspace, picture)
        if picture.view != "plane" or not (plane.is_slice or workspace.settings.only):
            return
        if not plane.is_components:
            for k, title in enumerate(plane.titles):
                options = {name: name for name in dict.fromkeys([*names, title])}
                controls.select(
                    workspace, "xy"[k], options, title, partial(_pick, workspace, plane.titles, k)
                )
        if plane.is_components and not picture.split.is_regression:
            return
        with st.popover("More", key=f"{workspace.name}-slice", on_change="rerun") as more:
            if more.open:
                _more(workspace, picture)


def _more(workspace: Workspace, picture: Picture) -> None:
    plane = picture.plane
    if picture.split.is_regression:
        controls.toggle(workspace, "curve")
    if plane.is_components:
        return

    def fit_only(on: bool) -> None:
        x, y = (*plane.titles, "")[:2]
        workspace.change(only=plane.titles if on else (), x=x, y=y, view="features", held=())

    controls.switch(
        "Fit on the plotted features only",
        f"{workspace.name}-only",
        bool(workspace.settings.only),
        fit_only,
        help="A different, smaller model, which the plot then shows whole.",
    )
    if plane.is_slice:
        _held_values(workspace, picture)


def _axis_names(workspace: Workspace, picture: Picture) -> tuple[str, ...]:
    data = picture.split.train.data
    if not (workspace.settings.only and data.plan and data.table):
        return picture.plane.features
    if data.table.is_sparse:
        return data.numeric
    columns = data.plan.columns
    return tuple(c.name for c in columns if c.kind == "number" and c.role != "target")


def _pick(workspace: Workspace, titles: tuple[str, ...], k: int, name: str) -> None:
    """Choosing the other axis's feature swaps the two."""
    chosen = [titles[k] if title == name else title for title in titles]
    chosen[k] = name
    only = tuple(chosen) if workspace.settings.only else ()
    workspace.change(view="features", only=only, **dict(zip("xy", chosen, strict=False)))


def _held_values(workspace: Workspace, picture: Picture) -> None:
    data, plane = picture.split.reference.data, picture.plane
    typical, held = plane.held or {}, dict(workspace.settings.held)

    def hold(name: str, value: float | str) -> None:
        workspace.change(held=tuple((dict(workspace.settings.held) | {name: str(value)}).items()))

    st.caption("The slice holds the other features at:")
    row = []
    for name in [name for name in plane.features if name not in plane.titles][:MAX_HELD]:
        column = data.column(name)
        low, high = (
            float(np.nanmin(column, initial=np.inf)),
            float(np.nanmax(column, initial=-np.inf)),
        )
        if low < high:
            help = "Move the slice along this feature."
            kind = Number(
                name,
                help,
                low=-FARTHEST,
                high=FARTHEST,
                span=(low, high),
                step=round_step(high - low),
            )
            row.append(Slider(name, kind, float(f"{float(held.get(name, typical[name])):.10g}")))
    sliders(workspace, "held", row, lambda **moved: hold(*moved.popitem()))
    categories = [c.name for c in data.plan.used if c.role == "category"] if data.plan else []
    for name in categories[:MAX_HELD]:
        value = held.get(name, str(typical[name]))
        levels = sorted(
            {value, *cast(pd.DataFrame, data.X)[name].value_counts().index[:MAX_LEVELS]}
        )
        titles = {level: level for level in levels}
        controls.dropdown(markdown(name), f"held-{name}", titles, value, partial(hold, name))
    if held:
        st.button("Back to typical values", on_click=lambda: workspace.change(held=()))

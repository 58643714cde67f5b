"""Controls for data with more features than a plot has axes."""

import numpy as np
import streamlit as st

from svm_playground.experiment import Picture
from svm_playground.experiment.plane import FARTHEST
from svm_playground.fields import Number
from svm_playground.text import markdown
from svm_playground.ui import controls
from svm_playground.ui.desk import Desk
from svm_playground.ui.sliders import Slider, round_step, sliders

MOST_HELD = 12


def slice_controls(desk: Desk, picture: Picture) -> None:
    plane, settings = picture.plane, desk.settings
    names = _axis_names(desk, picture)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if names and not settings.only:
            view = "components" if plane.is_components else "features"
            controls.select(
                desk,
                "view",
                {k: t for k, t in controls.options_of("view").items() if k != "auto"},
                view,
            )
        if not plane.is_components:
            for k, title in enumerate(plane.titles):
                options = {name: name for name in dict.fromkeys([*names, title])}
                pick = lambda name, k=k: _pick(desk, plane.titles, k, name)  # noqa: E731
                controls.select(desk, "xy"[k], options, title, pick)
        if plane.is_components and not picture.split.is_regression:
            return
        with st.popover("More", key=f"{desk.name}-slice", on_change="rerun") as more:
            if more.open:
                _more(desk, picture)


def _more(desk: Desk, picture: Picture) -> None:
    plane = picture.plane
    if picture.split.is_regression:
        controls.toggle(desk, "curve")
    if plane.is_components:
        return

    def fit_only(on: bool) -> None:
        x, y = (*plane.titles, "")[:2]
        desk.change(only=plane.titles if on else (), x=x, y=y, view="features", held=())

    st.toggle(
        "Fit on the plotted features only",
        help="A different, smaller model, which the plot then shows whole.",
        **controls.bound(f"{desk.name}-only", bool(desk.settings.only), fit_only),
    )
    if plane.is_slice:
        _held_values(desk, picture)


def _axis_names(desk: Desk, picture: Picture) -> tuple[str, ...]:
    data = picture.split.train.data
    if not (desk.settings.only and data.plan and data.table):
        return picture.plane.features
    if data.table.is_sparse:
        return data.numeric
    columns = data.plan.columns
    return tuple(c.name for c in columns if c.kind == "number" and c.role != "target")


def _pick(desk: Desk, titles: tuple[str, ...], k: int, name: str) -> None:
    """Choosing the other axis's feature swaps the two."""
    chosen = [titles[k] if title == name else title for title in titles]
    chosen[k] = name
    only = tuple(chosen) if desk.settings.only else ()
    desk.change(view="features", only=only, **dict(zip("xy", chosen, strict=False)))


def _held_values(desk: Desk, picture: Picture) -> None:
    data, plane = picture.split.reference.data, picture.plane
    typical, held = plane.held or {}, dict(desk.settings.held)

    def hold(**values: float | str) -> None:
        desk.change(held=tuple((held | {name: str(v) for name, v in values.items()}).items()))

    st.caption("The slice holds the other features at:")
    row = []
    for name in [name for name in plane.features if name not in plane.titles][:MOST_HELD]:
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
    sliders(desk, "held", row, hold)
    categories = [c.name for c in data.plan.used if c.role == "category"] if data.plan else []
    for name in categories[:MOST_HELD]:
        value = held.get(name, typical[name])
        levels = list(dict.fromkeys([value, *data.X[name].value_counts().index[:50]]))
        binding = controls.bound(
            f"{desk.name}-held-{name}", value, lambda v, n=name: hold(**{n: v})
        )
        st.selectbox(markdown(name), sorted(levels), **binding)
    if held:
        st.button("Back to typical values", on_click=lambda: desk.change(held=()))

"""A kernel between points: as a similarity, and as a dot product of explicit features."""

from dataclasses import replace

import streamlit as st

from svm import KERNELS
from svm_playground.experiment import Experiment
from svm_playground.experiment.teaching.similarity import (
    ExplicitFeatures,
    Similarity,
    Term,
    similarity,
)
from svm_playground.figures.similarity import field_plot, matrix_chart, two_points_plot
from svm_playground.figures.style import Figure
from svm_playground.jobs import Report
from svm_playground.tables import counted
from svm_playground.text import number
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import component, controls, html
from svm_playground.ui.widgets.chart import chart
from svm_playground.ui.widgets.html import Fact
from svm_playground.ui.widgets.results import result_of


def show(workspace: Workspace) -> None:
    top = st.container()
    found = _compared(workspace, workspace.settings.kernel, "matrix", "field")
    with top:
        controls.model_row(
            workspace, found.picture.split if found else None, ["model", "C", "epsilon", "nu"]
        )
    if not found:
        return
    split, height = found.picture.split, "max(240px, var(--room) - 14rem)"
    left, right = st.columns([1.25, 1], gap="medium")
    with left:
        st.markdown(f"**From one point to everywhere:** ${KERNELS[found.kernel].latex}$")
        _choosing(
            workspace, found, field_plot(found), "One point's similarity to every place", height
        )
        held = (
            " Other features are held at that point's values."
            if found.picture.plane.is_slice
            else ""
        )
        st.caption(f"Click a point to make it x. Its row is outlined in the matrix.{held}")
    with right:
        some = f" of {len(split.train):,}" if len(found.rows) < len(split.train) else ""
        st.markdown(f"**The kernel matrix** of {len(found.rows)}{some} points")
        chart(matrix_chart(found), "matrix", "The kernel matrix, sorted by class", height=height)
        means = [
            Fact("Within a class", number(found.mean(same_class=True), 3), "The mean of K."),
            Fact("Between classes", number(found.mean(same_class=False), 3), "The mean of K."),
        ]
        why = "Below 0, no features exist of which this kernel is the dot product."
        lowest = Fact("Lowest eigenvalue", number(found.lowest_eigenvalue, 3), why)
        html.facts([*means, lowest] if split.task == "classification" else [lowest])


def show_features(workspace: Workspace) -> None:
    top = st.container()
    found = _compared(workspace, "poly", "expansion")
    with top:
        split = found.picture.split if found else None
        controls.numbers(workspace, "poly", ["degree", "gamma", "coef0"], split)
    if not found:
        return
    both, width = found.expansion, found.picture.split.train.Z.shape[1]
    left, right = st.columns([1, 1.1], gap="medium")
    with left:
        _choosing(
            workspace,
            found,
            two_points_plot(found),
            "Two chosen points",
            "max(220px, var(--room) - 15rem)",
        )
        x, z = (", ".join(map(number, point)) for point in (both.first, both.second))
        which = f", on two of the {width:,} features" if width > 2 else ""
        st.markdown(f"Click two points. After scaling{which}, x = ({x}) and z = ({z}).")
        st.markdown(
            f"On {counted(width, 'feature')} this kernel stands for "
            f"**{number(float(found.feature_count))}** explicit ones, at the price of one dot "
            "product and one power. The RBF kernel stands for infinitely many."
        )
    with right:
        st.latex(rf"{KERNELS['poly'].latex} = \varphi(x) \cdot \varphi(z)")
        html.facts(
            [
                Fact("By the kernel", number(both.kernel_value, 7), "From the solver's own code."),
                Fact("By the features", number(both.dot_product, 7), "The last column's sum."),
            ]
        )
        _term_table(both)


def _term_table(both: ExplicitFeatures) -> None:
    def name(term: Term) -> str:
        raised = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
        parts = zip(("x₁", "x₂"), term.powers, strict=False)
        powers = "".join(x + str(n).translate(raised) if n > 1 else x for x, n in parts if n)
        return powers if powers and term.factor == 1 else f"{number(term.factor)} {powers}"

    rows = [[name(t), *map(number, (t.first, t.second, t.product))] for t in both.terms]
    html.table(
        ["Feature φ", "φ(x)", "φ(z)", "product"], [*rows, ["Sum", "", "", number(both.dot_product)]]
    )


def _compared(workspace: Workspace, kernel: str, *parts: str) -> Similarity | None:
    """The kernel on the sidebar's data, with these `parts` worked out inside the job."""
    experiment, page = workspace.experiment.without("search"), workspace.page
    arguments = experiment, kernel, page.anchor, page.partner, parts
    outcome = result_of(workspace, "similarity", _worked_out, *arguments, small=experiment.is_small)
    if outcome.failed:
        offer_points(workspace)
    return outcome.value


def _worked_out(
    experiment: Experiment,
    kernel: str,
    anchor: int,
    partner: int,
    parts: tuple[str, ...],
    _: Report,
) -> Similarity:
    found = similarity(experiment, kernel, anchor, partner)
    for part in parts:
        getattr(found, part)
    return found


def _choosing(
    workspace: Workspace, found: Similarity, figure: Figure, alt: str, height: str
) -> None:
    def receive(event: component.Event) -> None:
        ids = found.picture.split.train.data.rows
        if event.get("id") in ids.tolist():
            workspace.change(anchor=int(event["id"]), partner=int(ids[found.anchor]))

    chart(figure, "chosen", alt, height=height, on_event=receive)


def offer_points(workspace: Workspace, *, always: bool = False) -> None:
    """A way out of data that gives no picture; `always` even if other pages can use it."""

    def restore() -> None:
        workspace.checkpoint()
        workspace.adopt(replace(workspace.settings, removed=frozenset(), placed=()))

    if workspace.settings.is_edited:
        st.button("Bring back the generated points", on_click=restore)
    elif (
        (always or not workspace.task)
        and workspace.settings.data != "moons"
        and st.button("Show the two moons")
    ):
        workspace.choose("moons")
        st.rerun()

"""Kernels: the trick, seen four ways."""

from dataclasses import replace

import streamlit as st

from datasets import counted
from svm import KERNELS
from svm_playground.experiment import Experiment
from svm_playground.experiment.teaching.lifting import CLASSICS
from svm_playground.experiment.teaching.similarity import Expansion, Similarity, Term, similarity
from svm_playground.figures.similarity import field_plot, matrix_chart, two_points_plot
from svm_playground.figures.space import landscape
from svm_playground.figures.style import Figure
from svm_playground.jobs import Job
from svm_playground.text import markdown, number
from svm_playground.ui import controls, html, lift, stage, summary, widget
from svm_playground.ui.aside import style
from svm_playground.ui.chart import chart
from svm_playground.ui.html import Fact
from svm_playground.ui.live import follow, live
from svm_playground.ui.pairs import pair_picker
from svm_playground.ui.sidebar import sidebar

desk = sidebar()
style()


@live
def screen() -> None:
    with st.container(key="tabs", horizontal=True, vertical_alignment="center"):
        html.heading("The kernel trick", "")
        controls.segments(desk, "trick")
    VIEWS[desk.settings.trick]()


def the_lift() -> None:
    def pick(name: str) -> None:
        desk.change(lifted=name, lift_by=CLASSICS.get(name, desk.settings).lift_by)

    classic = CLASSICS.get(desk.settings.lifted)
    with st.container(horizontal=True, gap="medium"):
        controls.segments(desk, "lifted", on_change=pick)
        controls.segments(desk, "lift_by")
    job = lift.films(desk, Experiment(classic) if classic else desk.experiment)
    if isinstance(job.error, ValueError):
        st.info(markdown(str(job.error)))
        st.button("Lift XOR instead", on_click=pick, args=("xor",))
    elif films := follow(job):
        left, right = st.columns([1.5, 1], gap="medium")
        with left:
            lift.show(desk, films[0], height="max(300px, 100vh - 290px)")
        with right:
            lift.show(desk, films[1], height="max(240px, 100vh - 420px)")
            st.markdown(
                "Press play to raise the points by a third feature; drag to look around. The "
                "linear SVM is refitted at each height. Its plane is flat, but the sheet is "
                "curved, so from above the cut is a curve."
            )
            if not classic:
                pair_picker(desk)
            if not (classic or desk.settings.is_toy):
                st.caption("This is a model of the two plotted axes alone, on at most 1,000 rows.")


def the_similarity() -> None:
    top = st.container()
    found = compared(desk.settings.kernel, "matrix", "field")
    with top:
        controls.model_row(desk, found.picture.split if found else None, ["C", "epsilon"])
    if not found:
        return
    split, height = found.picture.split, "max(260px, 100vh - 350px)"
    left, right = st.columns([1.25, 1], gap="medium")
    with left:
        st.markdown(f"**From one point to everywhere:** ${KERNELS[found.kernel].latex}$")
        choosing(found, field_plot(found), "One point's similarity to every place", height)
        held = " Other features are held at that point's values." * found.picture.plane.is_slice
        st.caption(f"Click a point to make it x. Its row is outlined in the matrix.{held}")
    with right:
        some = f" of {len(split.train):,}" * (len(found.rows) < len(split.train))
        st.markdown(f"**The kernel matrix** of {len(found.rows)}{some} points")
        chart(matrix_chart(found), "matrix", "The kernel matrix, sorted by class", height=height)
        means = [
            Fact("Within a class", number(found.mean(same_class=True), 3), "The mean of K."),
            Fact("Between classes", number(found.mean(same_class=False), 3), "The mean of K."),
        ]
        why = "Below 0, no features exist of which this kernel is the dot product."
        lowest = Fact("Lowest eigenvalue", number(found.lowest_eigenvalue, 3), why)
        html.facts([*means * (not split.is_regression), lowest])


def the_surface() -> None:
    top = st.container()
    picture = stage.current_picture(desk)
    with top:
        controls.model_row(desk, picture.split if picture else None)
    if picture is None or not len(picture.xy):
        offer_points()
        return
    stage.remarks(desk, picture)
    result, mesh = picture.result, picture.mesh
    if not (result and mesh) or picture.split.is_regression:
        stage.main_plot(desk, picture, reserved=290, with_tools=False)
        if picture.is_curve:
            st.caption("Along one feature, the surface f(x) is a curve.")
    else:
        left, right = st.columns([1.6, 1], gap="medium")
        with left:
            figure = landscape(picture, result, mesh, desk.settings.pair)
            alt = "f(x) as a surface over the plot"
            chart(figure, "landscape", alt, height="max(300px, 100vh - 230px)")
        with right:
            stage.main_plot(desk, picture, reserved=470, with_tools=False)
            st.markdown(
                r"$f(x) = \sum_i \alpha_i y_i K(x_i, x) + b$. Each support vector adds its own "
                "similarity, upwards or downwards. The boundary is where the sum crosses 0."
            )
            html.facts([*summary.scores(result), summary.support_count(result)])
            if len(result.split.classes) > 2 and result.machines:
                stage.pair_picker(desk, result)
    st.caption(stage.captions(picture))


def the_features() -> None:
    top = st.container()
    found = compared("poly", "expansion")
    with top:
        split = found.picture.split if found else None
        controls.numbers(desk, "poly", ["degree", "gamma", "coef0"], split)
    if not found:
        return
    both, width = found.expansion, found.picture.split.train.Z.shape[1]
    left, right = st.columns([1, 1.1], gap="medium")
    with left:
        choosing(found, two_points_plot(found), "Two chosen points", "max(240px, 100vh - 380px)")
        x, z = (", ".join(map(number, point)) for point in (both.first, both.second))
        which = f", on two of the {width:,} features" * (width > 2)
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
        term_table(both)


def term_table(both: Expansion) -> None:
    def name(term: Term) -> str:
        raised = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
        parts = zip(("x₁", "x₂"), term.powers, strict=False)
        powers = "".join(x + str(n).translate(raised) * (n > 1) for x, n in parts if n)
        return powers if powers and term.factor == 1 else f"{number(term.factor)} {powers}"

    rows = [[name(t), *map(number, (t.first, t.second, t.product))] for t in both.terms]
    html.table(
        ["Feature φ", "φ(x)", "φ(z)", "product"], [*rows, ["Sum", "", "", number(both.dot_product)]]
    )


def compared(kernel: str, *parts: str) -> Similarity | None:
    """The kernel on the sidebar's data, with these `parts` worked out inside the job."""
    experiment, settings = desk.experiment, desk.settings

    def work(job: Job[Similarity]) -> Similarity:
        found = similarity(experiment, kernel)
        for part in parts:
            getattr(found, part)
        return found

    key = experiment.key("model", "view"), parts, settings.anchor, settings.partner
    job = desk.jobs.run("similarity", key, work, small=experiment.is_small)
    found = follow(job)
    if job.error:
        offer_points()
    return found


def choosing(found: Similarity, figure: Figure, alt: str, height: str) -> None:
    def receive(event: widget.Event) -> None:
        ids = found.picture.split.train.data.rows
        if event.get("id") in ids.tolist():
            desk.change(anchor=int(event["id"]), partner=int(ids[found.anchor]))

    chart(figure, "chosen", alt, height=height, on_event=receive)


def offer_points() -> None:
    def restore() -> None:
        desk.checkpoint()
        desk.adopt(replace(desk.settings, removed=frozenset(), placed=()))

    if desk.settings.is_edited:
        st.button("Bring back the generated points", on_click=restore)
    elif not desk.task and st.button("Show the two moons"):
        desk.choose("moons")
        st.rerun()


VIEWS = {
    "lift": the_lift,
    "similarity": the_similarity,
    "surface": the_surface,
    "features": the_features,
}
screen()

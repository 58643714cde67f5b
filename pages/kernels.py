"""Kernels: the trick, seen four ways."""

import streamlit as st

from svm_playground.experiment import Experiment
from svm_playground.experiment.teaching.lifting import CLASSICS
from svm_playground.figures.space import landscape
from svm_playground.text import markdown
from svm_playground.ui import controls, html, lift, similarity, stage, summary
from svm_playground.ui.aside import style
from svm_playground.ui.chart import chart
from svm_playground.ui.desk import Desk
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
    VIEWS[desk.settings.trick](desk)


def the_lift(desk: Desk) -> None:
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


def the_surface(desk: Desk) -> None:
    top = st.container()
    picture = stage.current_picture(desk)
    with top:
        controls.model_row(desk, picture.split if picture else None)
    if picture is None or not len(picture.xy):
        similarity.offer_points(desk)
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


VIEWS = {
    "lift": the_lift,
    "similarity": similarity.show,
    "surface": the_surface,
    "features": similarity.show_features,
}
screen()

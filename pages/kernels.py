"""Kernels: the trick, seen five ways."""

import streamlit as st

from svm_playground.experiment import Experiment
from svm_playground.experiment.teaching.lifting import CLASSICS
from svm_playground.figures.three_d import landscape
from svm_playground.text import markdown
from svm_playground.ui.learn import lift, similarity, straighten
from svm_playground.ui.learn.example_sidebar import Reach, sidebar_for
from svm_playground.ui.learn.pairs import pair_picker
from svm_playground.ui.model import main_plot, summary
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.chart import chart
from svm_playground.ui.widgets.fragment import page_fragment

TALL, SHORT = "max(300px, var(--room) - 8.5rem)", "max(220px, var(--room) - 20rem)"


def reach_of(workspace: Workspace) -> Reach:
    if workspace.page.trick in ("straight", "surface"):
        return "model"
    is_classic = workspace.page.trick == "lift" and workspace.page.lifted in CLASSICS
    return "nothing" if is_classic else "data"


workspace, keep_sidebar = session().workspace, sidebar_for(reach_of)
html.style("learn.css")


@page_fragment
def screen() -> None:
    keep_sidebar()
    with st.container(key="tabs", horizontal=True, vertical_alignment="center"):
        html.heading("The kernel trick", "")
        controls.segments(workspace, "trick")
    VIEWS[workspace.page.trick](workspace)


def the_lift(workspace: Workspace) -> None:
    def pick(name: str) -> None:
        workspace.change(lifted=name, lift_by=CLASSICS.get(name, workspace.setup).page.lift_by)

    classic = CLASSICS.get(workspace.page.lifted)
    with st.container(horizontal=True, gap="medium"):
        controls.segments(workspace, "lifted", on_change=pick)
        controls.segments(workspace, "lift_by")

    def offer_xor(problem: ValueError) -> None:
        st.info(markdown(str(problem)))
        st.button("Lift XOR instead", on_click=pick, args=("xor",))

    experiment = Experiment(classic.settings) if classic else workspace.experiment
    if animations := lift.animations(workspace, experiment, offer_xor):
        left, right = st.columns([1.5, 1], gap="medium")
        with left:
            lift.show(workspace, animations[0], height="max(300px, var(--room) - 10.5rem)")
        with right:
            lift.show(workspace, animations[1], height=SHORT)
            st.markdown(lift.EXPLANATION)
            if not classic:
                pair_picker(workspace)
            if not (classic or workspace.settings.is_toy):
                st.caption("This is a model of the two plotted axes alone, on at most 1,000 rows.")


def the_straightening(workspace: Workspace) -> None:
    def offer_moons(problem: ValueError) -> None:
        st.info(markdown(str(problem)))
        similarity.offer_points(workspace, always=True)

    top = st.container()
    with st.container(key="problems"):
        found = straighten.latest(workspace, offer_moons)
    with top:
        controls.model_row(workspace, found.picture.split if found else None)
    if not (found and (result := found.picture.result)):
        return
    left, right = st.columns([2.4, 1], gap="medium")
    with left:
        straighten.show(workspace, found, height="max(280px, var(--room) - 10.5rem)")
    with right:
        main_plot.remarks(workspace, found.picture)
        st.markdown(straighten.EXPLANATION)
        html.facts([*summary.scores(result), summary.support_count(result)])
        if len(result.machines) > 1:
            main_plot.machine_picker(workspace, result)


def the_surface(workspace: Workspace) -> None:
    top = st.container()
    picture = main_plot.current_picture(workspace)
    with top:
        controls.model_row(workspace, picture.split if picture else None)
    if picture is None or not len(picture.xy):
        similarity.offer_points(workspace)
        return
    main_plot.remarks(workspace, picture)
    result, mesh = picture.result, picture.mesh
    if not (result and mesh) or picture.split.is_regression:
        main_plot.main_plot(workspace, picture, height=TALL, with_tools=False)
        if picture.is_curve:
            st.caption("Along one feature, the surface f(x) is a curve.")
    else:
        left, right = st.columns([1.6, 1], gap="medium")
        with left:
            figure = landscape(picture, result, mesh, workspace.page.pair)
            alt = "f(x) as a surface over the plot"
            chart(figure, "landscape", alt, height=TALL)
        with right:
            main_plot.main_plot(workspace, picture, height=SHORT, with_tools=False)
            st.markdown(
                r"$f(x) = \sum_i \alpha_i y_i K(x_i, x) + b$. Each support vector adds its own "
                "similarity, upwards or downwards. The boundary is where the sum crosses 0."
            )
            html.facts([*summary.scores(result), summary.support_count(result)])
            if len(result.split.classes) > 2 and result.kind.has_kernel:
                main_plot.pair_picker(workspace, result)
    st.caption(main_plot.captions(picture))


VIEWS = {
    "lift": the_lift,
    "straight": the_straightening,
    "similarity": similarity.show,
    "surface": the_surface,
    "features": similarity.show_features,
}
screen()

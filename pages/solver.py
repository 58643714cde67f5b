"""Solver: inside SMO, one pair at a time."""

import streamlit as st

from svm_playground.experiment.teaching.replay import FOUR_POINTS, Moment
from svm_playground.figures.smo import alpha_bars, gradient_chart
from svm_playground.models import DEFAULT
from svm_playground.settings import Setup
from svm_playground.ui.learn import stepper
from svm_playground.ui.learn.example_sidebar import sidebar_for
from svm_playground.ui.learn.pairs import pair_picker
from svm_playground.ui.model import main_plot
from svm_playground.ui.state.lesson_workspace import lesson_workspace
from svm_playground.ui.state.session import session
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.chart import chart
from svm_playground.ui.widgets.fragment import page_fragment

MAX_LISTED = 20
ONE_STEP = r"""
Write $\beta_k = y_k\alpha_k$. The dual's gradient is $g_k = y_k - \sum_l \beta_l K_{kl}$, which
is the intercept that would put point $k$ exactly on its margin.

1. **Choose** $i$, the highest $g$ that can rise, and $j$, the partner with the largest gain
   $(g_i - g_j)^2 / 2\eta$. The curvature is $\eta = K_{ii} + K_{jj} - 2K_{ij}$.
2. **Move** $\beta_i$ up and $\beta_j$ down by $t = (g_i - g_j)/\eta$. That keeps
   $\sum_k \beta_k = 0$, the dashed line in the box.
3. **Clip** $t$ so that both $\alpha$ stay between $0$ and $C$.
4. **Update** $g_k \leftarrow g_k - t\,(K_{ik} - K_{jk})$.

`SVC` runs this same compiled step, and shortens the long tail with an occasional Newton step.
"""

main = session().workspace
keep_sidebar = sidebar_for(lambda each: "nothing" if each.page.four else "model", "classification")
html.style("learn.css")


@page_fragment
def screen() -> None:
    keep_sidebar()
    with st.container(key="title", horizontal=True, vertical_alignment="center"):
        html.heading("Inside SMO", "The solver improves two α at a time, until no pair can.")
        controls.toggle(main, "four")
    workspace = lesson_workspace("four", Setup(FOUR_POINTS)) if main.page.four else main
    top, problems = st.container(), st.container(key="problems")
    with problems:
        steps = stepper.recorded(workspace)
        if not steps and workspace is main and not session().waiting_for:
            st.button("Show the four-point example", on_click=lambda: main.change(four=True))
    with top:
        is_usual = workspace.model.key == DEFAULT  # any other model keeps its way back
        hidden = ["epsilon", "model"] if is_usual else ["epsilon"]
        controls.model_row(workspace, steps.result.split if steps else None, without=hidden)
    if not steps:
        return

    moment = steps.at(workspace.page.step)
    left, right = st.container(key="steps").columns([1, 1], gap="medium")
    with left:
        stepper.step_controls(workspace, steps, moment, height="max(240px, var(--room) - 14.5rem)")
        if caption := f"{stepper.stand_in(steps)} {main_plot.captions(moment.picture)}".strip():
            st.caption(caption)
        pair_picker(workspace)
    with right:
        stepper.figures(steps, moment)
        stepper.story(steps, moment)
        can_list = len(moment.machine.y) <= MAX_LISTED
        if can_list:
            controls.toggle(main, "by_hand")
        if can_list and main.page.by_hand:
            with st.container(key="by-hand"):
                stepper.by_hand(moment)
        else:
            stepper.charts(workspace, steps, moment, height=205)
            chart(alpha_bars(moment), "alpha-bars", "Every point's α", height=110)
    with st.container(key="details"):
        details(moment)


def details(moment: Moment) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        html.subheading("One step")
        st.markdown(ONE_STEP)
    with right:
        html.subheading("Who is next?")
        chart(gradient_chart(moment), "gradients", "Every point's gradient", height=170, lazy=True)
        st.caption(
            "The next i is on the dashed line, and j comes from the lower row, to its left. "
            "The shaded overlap is the violation: SMO stops when it has closed."
        )


screen()

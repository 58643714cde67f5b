"""Slack: the loss that each point pays, and the rows that pay most."""

import streamlit as st

from svm_playground.experiment import Result
from svm_playground.experiment.quality import hardest_rows
from svm_playground.figures.explain import loss_chart
from svm_playground.ui import controls, hands, html
from svm_playground.ui.desk import Desk


def show(desk: Desk, result: Result) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        html.subheading("Each point on the loss curve")
        loss_curve(desk, result)
        if desk.shown and not (desk.shown.plane.is_slice or desk.shown.is_surface):
            controls.toggle(desk, "slack")
    with right:
        html.subheading("Rows with the most slack")
        rows = hardest_rows(result)
        if rows.empty:
            st.caption("No row has any slack.")
            return
        st.dataframe(rows, height=320)
        what = "value" if result.split.is_regression else "label"
        st.caption(f"The model fits these worst, so look here first for a wrong {what}.")


def loss_curve(desk: Desk, result: Result, height: int = 300) -> None:
    if machine := result.machine(desk.settings.pair):
        figure = loss_chart(result.split, machine, desk.selected)
        hands.side_chart(desk, figure, f"{desk.name}-loss", "Each point on the loss curve", height)

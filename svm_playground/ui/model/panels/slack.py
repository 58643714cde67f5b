"""Slack: the loss that each point pays, and the rows that pay most."""

import streamlit as st

from svm_playground.experiment import Result
from svm_playground.experiment.quality import hardest_rows
from svm_playground.figures.explain import loss_chart
from svm_playground.ui.model import plot_tools
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls, html


def show(workspace: Workspace, result: Result) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        html.subheading("Each point on the loss curve")
        loss_curve(workspace, result)
        if (shown := workspace.shown) and not (shown.is_slice or shown.is_surface):
            controls.toggle(workspace, "slack")
    with right:
        html.subheading("Rows with the most slack")
        rows = hardest_rows(result)
        if rows.empty:
            st.caption("No row has any slack.")
            return
        st.dataframe(rows, height=320)
        what = "label" if result.split.task == "classification" else "value"
        st.caption(f"The model fits these worst, so look here first for a wrong {what}.")


def loss_curve(workspace: Workspace, result: Result, height: int = 300) -> None:
    if machine := result.machine(workspace.page.pair):
        figure = loss_chart(result.split, machine, workspace.selected)
        plot_tools.side_chart(
            workspace, figure, f"{workspace.name}-loss", "Each point on the loss curve", height
        )

"""The Playground's screen, which Regression shares: controls, the plot, and what lies below."""

import streamlit as st

from svm_playground.ui.model import main_plot, panels
from svm_playground.ui.model.slices import slice_controls
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls
from svm_playground.ui.widgets.fragment import page_fragment


@page_fragment
def model_screen(workspace: Workspace) -> None:
    top, problems = st.container(), st.container(key="problems")
    with problems:
        picture = main_plot.current_picture(workspace)
    with top:
        controls.model_row(workspace, picture.split if picture else None)
    if picture is None:
        return

    settings = workspace.settings
    has_slices = picture.plane.is_slice or bool(settings.only) or picture.view != "plane"
    left, right = st.columns([2.05, 1], gap="medium")
    with left:
        reserved = (375 if has_slices else 275) - 15 * workspace.page.present
        main_plot.main_plot(workspace, picture, reserved=reserved)
        if caption := main_plot.captions(picture, pair=workspace.page.pair):
            st.caption(caption)
        if has_slices:
            slice_controls(workspace, picture)
    with right:
        with st.container(key="remarks"):
            main_plot.remarks(workspace, picture)
        if picture.result:
            main_plot.side_panel(workspace, picture, picture.result)
    with st.container(key="details"):
        with st.container():
            if picture.result:
                panels.advice(workspace, picture.result)
        panels.closer_look(workspace, picture)

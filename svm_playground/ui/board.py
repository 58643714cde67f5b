"""The Playground's screen, which Regression shares: controls, the plot, and what lies below."""

import streamlit as st

from svm_playground.ui import controls, panels, stage
from svm_playground.ui.desk import Desk
from svm_playground.ui.live import live
from svm_playground.ui.slices import slice_controls


@live
def board(desk: Desk) -> None:
    top, problems = st.container(), st.container(key="problems")
    with problems:
        picture = stage.current_picture(desk)
    with top:
        controls.model_row(desk, picture.split if picture else None)
    if picture is None:
        return

    settings = desk.settings
    has_slices = picture.plane.is_slice or bool(settings.only)
    left, right = st.columns([2.05, 1], gap="medium")
    with left:
        reserved = (375 if has_slices else 275) - 15 * settings.present
        stage.main_plot(desk, picture, reserved=reserved)
        if caption := stage.captions(picture):
            st.caption(caption)
        if has_slices:
            slice_controls(desk, picture)
    with right:
        with st.container(key="remarks"):
            stage.remarks(desk, picture)
        if picture.result:
            stage.side_panel(desk, picture, picture.result)
    with st.container(key="details"):
        with st.container():
            if picture.result:
                panels.advice(desk, picture.result)
        panels.closer_look(desk, picture)

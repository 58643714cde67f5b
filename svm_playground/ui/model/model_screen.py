"""The Playground's screen, which Regression shares: controls, the plot, and what lies below."""

import streamlit as st

from svm_playground.experiment import Picture, Result
from svm_playground.ui.model import advice, main_plot, panels, side_panel
from svm_playground.ui.model.slices import slice_controls
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls
from svm_playground.ui.widgets.fragment import page_fragment

# Pixels of the window's height that are not the plot's, without and with presentation mode.
RESERVED = (215, 100)
RESERVED_FOR_CAPTION = 14


@page_fragment
def model_screen(workspace: Workspace) -> None:
    top, problems = st.container(), st.container(key="problems")
    with problems:
        picture = main_plot.current_picture(workspace)
    with st.container(horizontal=True, key="screen"):
        left, right = st.container(key="picture"), st.container(key="beside")
    with right if workspace.page.present else top:
        controls.model_row(workspace, picture.split if picture else None)
    if picture is None:
        return

    # A toy has its toolbar where other data has the choice of view.
    view_on_top = picture.plane.is_slice or not workspace.settings.is_toy
    with left:
        _picture(workspace, picture, view_on_top)
    with right:
        with st.container(key="remarks"):
            main_plot.remarks(workspace, picture)
        with st.container():
            if picture.result:
                side_panel.show(
                    workspace, picture, with_pair=not view_on_top or picture.view == "plane"
                )
        if picture.result and not view_on_top:
            slice_controls(workspace, picture)
    with st.container(key="details"):
        with st.container():
            if picture.result:
                advice.show(workspace, picture.result)
        panels.closer_look(workspace, picture)


def _picture(workspace: Workspace, picture: Picture, view_on_top: bool) -> None:
    if view_on_top:
        with st.container(horizontal=True, vertical_alignment="center", key="view-row"):
            slice_controls(workspace, picture)
            if picture.result and picture.view == "margin" and len(picture.result.machines) > 1:
                _pair_choice(workspace, picture.result)
    reserved = RESERVED[workspace.page.present] + (RESERVED_FOR_CAPTION if view_on_top else 0)
    main_plot.main_plot(workspace, picture, reserved=reserved)
    if caption := main_plot.captions(picture, pair=workspace.page.pair):
        st.caption(caption)


def _pair_choice(workspace: Workspace, result: Result) -> None:
    """The margin view shows one machine, so the choice of it belongs to the picture."""
    main_plot.machine_picker(workspace, result)
    slacks = [float(machine.slack.sum()) for machine in result.machines]
    hardest = slacks.index(max(slacks))
    st.button(
        "Show the hardest",
        help="The two-class SVM whose rows have the most slack.",
        on_click=lambda: workspace.change(pair=hardest),
        disabled=hardest == result.machine_index(workspace.page.pair),
        type="tertiary",
    )

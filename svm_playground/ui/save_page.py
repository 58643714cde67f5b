"""The button that saves what is on show as a web page."""

import streamlit as st

from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace


def button(workspace: Workspace) -> None:
    help = "One HTML file for slides, a course site or a colleague. It opens with no server."
    if st.button("Save as a web page", help=help, width="stretch"):
        from svm_playground.web_page import dialog  # it draws on most of the app

        dialog.show(session().on_show or workspace)

"""Regression: the SVR curve and its ε-tube."""

import streamlit as st

from svm_playground.text import markdown
from svm_playground.ui.model.model_screen import model_screen
from svm_playground.ui.sidebar import FIRST_DATA, sidebar
from svm_playground.ui.widgets import html
from svm_playground.ui.widgets.fragment import page_fragment

workspace = sidebar("regression")
html.heading("Regression", "Points inside the tube cost nothing; the rest hold the curve in place.")


@page_fragment
def offer_a_curve() -> None:
    target = markdown(workspace.experiment.plan().target)
    st.info(f"The target, {target}, holds classes. Choose a numeric one in the sidebar, or:")
    if st.button("Show a toy curve"):
        workspace.choose(FIRST_DATA["regression"])
        st.rerun()


if workspace.task == "classification":
    offer_a_curve()
else:
    model_screen(workspace)

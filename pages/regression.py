"""Regression: the SVR curve and its ε-tube."""

import streamlit as st

from svm_playground.text import markdown
from svm_playground.ui import html
from svm_playground.ui.board import board
from svm_playground.ui.live import live
from svm_playground.ui.sidebar import FIRST_DATA, sidebar

desk = sidebar("regression")
html.heading("Regression", "Points inside the tube cost nothing; the rest hold the curve in place.")


@live
def offer_a_curve() -> None:
    target = markdown(desk.experiment.plan().target)
    st.info(f"The target, {target}, holds classes. Choose a numeric one in the sidebar, or:")
    if st.button("Show a toy curve"):
        desk.choose(FIRST_DATA["regression"])
        st.rerun()


if desk.task == "classification":
    offer_a_curve()
else:
    board(desk)

"""Predict: the model's answers for new rows, whether those have drifted, and the downloads."""

import streamlit as st

from svm_playground.experiment import Result
from svm_playground.experiment.predict.prediction import Prediction
from svm_playground.ui.model.panels import export
from svm_playground.ui.predict import drift, new_rows, predictions
from svm_playground.ui.sidebar import sidebar
from svm_playground.ui.widgets import html
from svm_playground.ui.widgets.fragment import page_fragment

workspace = sidebar()
html.heading("Predict", "Use the model on new rows, and check that they are like the old ones.")


def report(prediction: Prediction, scored: Result) -> None:
    predictions.scores(prediction, scored)
    with st.container():
        found = drift.verdict(workspace, prediction)
    predictions.answers(workspace, prediction)
    with st.container(key="section-drift"):
        if found:
            drift.evidence(workspace, prediction, found)
    with st.container(key="section-refit"):
        drift.refitted(workspace, prediction)
    with st.container(key="section-classes"):
        predictions.by_class(workspace, prediction)


@page_fragment
def screen() -> None:
    if (scored := predictions.fitted_model(workspace)) is None:
        return
    about = st.container(horizontal=True, vertical_alignment="center")
    left, right = st.columns(2, gap="medium")
    with left:
        new_rows.uploader(workspace)
    with right:
        table = new_rows.picker(workspace, scored)
    with st.container():
        new_rows.reading_options(workspace, table)
        result = predictions.model_for(workspace, scored, table)
    with about:
        predictions.model_caption(result or scored)
        export.refit_switch(workspace, scored)
    with st.container():
        if result and table and (found := predictions.prediction_for(workspace, result, table)):
            report(found, scored)
    with st.container(key="section-export"):
        html.subheading("Take the model away")
        export.downloads(workspace, scored)


screen()

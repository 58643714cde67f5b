"""Predict: the model's answers for new rows, whether those have drifted, and the downloads."""

import streamlit as st

from svm_playground.experiment.takeaway.prediction import Prediction
from svm_playground.ui import drift, html, new_rows, predictions
from svm_playground.ui.live import live
from svm_playground.ui.panels import export
from svm_playground.ui.sidebar import sidebar

desk = sidebar()
html.heading("Predict", "Use the model on new rows, and check that they are like the old ones.")


def report(prediction: Prediction) -> None:
    predictions.scores(prediction)
    with st.container():
        found = drift.verdict(desk, prediction)
    predictions.answers(desk, prediction)
    with st.container(key="section-drift"):
        if found:
            drift.evidence(desk, prediction, found)
    with st.container(key="section-refit"):
        drift.refitted(desk, prediction)
    with st.container(key="section-classes"):
        predictions.by_class(desk, prediction)


@live
def screen() -> None:
    if (result := predictions.fitted_model(desk)) is None:
        return
    predictions.model_caption(result)
    left, right = st.columns(2, gap="medium")
    with left:
        new_rows.uploader(desk)
    with right:
        table = new_rows.picker(desk, result)
    with st.container():
        if table and (prediction := predictions.prediction_for(desk, result, table)):
            report(prediction)
    with st.container(key="section-export"):
        html.subheading("Take the model away")
        export.show(desk, result)


screen()

"""Advice under the plot, each with the change that answers it."""

from functools import partial

import streamlit as st

from svm_playground.experiment import Result
from svm_playground.experiment.advice import advise
from svm_playground.text import markdown
from svm_playground.ui.state.workspace import PICTURE, Workspace
from svm_playground.ui.widgets.results import result_of


def show(workspace: Workspace, result: Result) -> None:
    if workspace.jobs.is_running(PICTURE):  # `result` is about to be replaced
        workspace.jobs.drop("advice")
        return
    outcome = result_of(workspace, "advice", advise, result, small=result.settings.is_toy)
    for item in outcome.value or ():
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            text = f"{item.evidence} {item.fix.gain if item.fix else ''}"
            st.markdown(f":material/lightbulb: {markdown(text)}", width="stretch")
            if item.fix:
                apply = partial(workspace.change, **item.fix.changes)
                st.button(markdown(item.fix.label), key=f"advice-{item.topic}", on_click=apply)

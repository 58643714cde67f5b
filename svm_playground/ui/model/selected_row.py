"""The selected row of a table: what the model makes of it, and its own cells."""

import streamlit as st

from svm_playground.experiment import Result
from svm_playground.experiment.margin_view import find_row
from svm_playground.experiment.row_text import cells_of
from svm_playground.text import class_name, number
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import html

MAX_CELLS = 60


def show(workspace: Workspace, result: Result) -> bool:
    """Returns whether there is such a row."""
    if workspace.settings.is_toy or not (found := find_row(result, workspace.selected)):
        return False
    (part, scored, row), task = found, result.split.task
    pair, is_training = workspace.page.pair, part is result.split.train
    html.subheading(f"Row {part.data.rows[row] + 1:,}{'' if is_training else ', held out'}")
    text = number if task == "regression" else class_name
    facts = [("predicted", text(scored.predicted[row]))]
    if task != "outliers":
        facts.insert(0, (f"actual {part.data.target}", text(scored.y[row])))
    if task != "regression":
        facts.append(("f(x)", number(scored.f[row, result.machine_index(pair)])))
    if is_training and (machine := result.machine(pair)) and (own := machine.rows == row).any():
        facts += [("α", number(machine.alpha[own][0])), ("slack", number(machine.slack[own][0]))]
    with st.container(key="selected-row"):
        html.table([], [*facts, *cells_of(part.data, row, MAX_CELLS, result.split.rule.column)])
    with st.container(horizontal=True):
        if not workspace.page.present:  # which hides the panels
            st.button(
                "Why this row?", "why-this-row", on_click=lambda: workspace.change(panel="why")
            )
        st.button("Close", on_click=lambda: setattr(workspace, "selected", None))
    return True

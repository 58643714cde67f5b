"""Two views that need no slice: f(x) by class, and a linear model's weights."""

import streamlit as st

from svm_playground.experiment import Result
from svm_playground.experiment.quality import feature_weights
from svm_playground.figures.explain import value_histogram
from svm_playground.figures.quality import MAX_WEIGHTS, weight_chart
from svm_playground.figures.style import ACCENT, MUTED, style_of
from svm_playground.text import markdown
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets.chart import chart


def show_histogram(workspace: Workspace, result: Result) -> None:
    figure = value_histogram(result, workspace.page.pair)
    chart(figure, "histogram", "Histogram of f(x) by class", lazy=True)
    st.caption("This is the model's own f(x) for every row, so it is exact in any dimension.")


def show_weights(workspace: Workspace, result: Result) -> None:
    weights = feature_weights(result, workspace.page.pair)
    if weights is None:
        return
    colours, towards = (MUTED, ACCENT), "a higher prediction"
    if not result.split.is_regression:
        machine, labels = result.machine(workspace.page.pair), result.model.classes_
        k = 1 if len(labels) == 2 else result.machine_index(workspace.page.pair)
        style = style_of(result.split, machine.positive if machine else str(labels[k]))
        colours, towards = (MUTED, style.colour), style.name
    shown = min(len(weights), MAX_WEIGHTS)
    chart(weight_chart(weights, colours), "weights", "Weights by feature", height=70 + 22 * shown)
    st.caption(
        markdown(
            f"The {shown} largest of {len(weights):,} weights, on the prepared features. "
            f"A positive one pushes towards {towards}."
        )
    )

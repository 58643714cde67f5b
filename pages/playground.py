"""Playground: one classifier, its margins and its alphas."""

from svm_playground.ui.model.model_screen import model_screen
from svm_playground.ui.sidebar import sidebar
from svm_playground.ui.widgets import html

workspace = sidebar("classification")
html.heading(
    "SVM Playground",
    "Drag a point, or move a slider, and watch the boundary follow."
    if workspace.settings.is_toy
    else "Move a slider, and watch the model follow.",
)
model_screen(workspace)

"""Playground: one classifier, its margins and its alphas."""

from svm_playground.ui import html
from svm_playground.ui.board import board
from svm_playground.ui.sidebar import sidebar

desk = sidebar("classification")
html.heading(
    "SVM Playground",
    "Drag a point, or slide C and γ, and watch the boundary follow."
    if desk.settings.is_toy
    else "Slide C and γ, and watch the model follow.",
)
board(desk)

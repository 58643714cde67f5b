"""Which two classes a two-class picture is of."""

from svm_playground.experiment.teaching.pairs import class_pairs
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls


def pair_picker(workspace: Workspace) -> None:
    if len(pairs := class_pairs(workspace.experiment.split())) > 1:
        titles = {k: f"{second} vs {first}" for k, (first, second) in enumerate(pairs)}
        chosen = workspace.page.pair if workspace.page.pair in titles else 0
        key = f"{workspace.name}-two"
        controls.dropdown(
            "Two classes at a time", key, titles, chosen, lambda k: workspace.change(pair=k)
        )

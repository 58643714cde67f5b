"""Which two classes a two-class picture is of."""

from svm_playground.experiment.teaching.pairs import class_pairs
from svm_playground.ui import controls
from svm_playground.ui.desk import Desk


def pair_picker(desk: Desk) -> None:
    if len(pairs := class_pairs(desk.experiment.split())) > 1:
        titles = {k: f"{second} vs {first}" for k, (first, second) in enumerate(pairs)}
        chosen = desk.settings.pair if desk.settings.pair in titles else 0
        key = f"{desk.name}-two"
        controls.dropdown(
            "Two classes at a time", key, titles, chosen, lambda k: desk.change(pair=k)
        )

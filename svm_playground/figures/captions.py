"""What a picture shows and what it leaves out, in words."""

import numpy as np

from svm_playground.experiment import Picture, Result
from svm_playground.experiment.margin_view import AMONG_FEATURES, MAX_POINTS, MarginView
from svm_playground.experiment.regression_view import TimeView
from svm_playground.figures.points import unmarked_groups
from svm_playground.tables import counted


def view_notes(picture: Picture, pair: int = 0, agreement: bool = True) -> list[str]:
    """Sentences of plain text. Without `agreement`, they hold for any model of these rows."""
    result, view = picture.result, picture.margin_view(pair)
    notes = _margin_notes(result, view) if result and view else _plane_notes(picture, agreement)
    return notes + omissions(picture, pair, of_this_fit=agreement)


def omissions(picture: Picture, pair: int = 0, *, of_this_fit: bool = True) -> list[str]:
    """The rows and marks that are not in sight."""
    view, notes = picture.margin_view(pair), []
    rows = view.train.rows if view else np.arange(len(picture.split.train))
    if (available := view.available if view else len(rows)) > (shown := min(len(rows), MAX_POINTS)):
        notes.append(f"Showing {shown:,} of {available:,} training rows.")
    if view and of_this_fit and view.beyond:
        notes.append(f"Zoom out for {counted(view.beyond, 'far row')}.")
    machine = picture.result.machine(pair) if picture.result and of_this_fit else None
    if machine and (groups := unmarked_groups(machine, rows)):
        kinds = " and ".join(group.caption for group in groups).capitalize()
        notes.append(f"{kinds} support vectors are too many to outline.")
    return notes


def _margin_notes(result: Result, view: MarginView) -> list[str]:
    if isinstance(view, TimeView):
        return ["The points are the actual values, and the dark line is what the model predicts."]
    if result.split.is_regression:
        return ["The nearer a row is to the line, the better it is predicted."]
    if result.split.task == "outliers":
        notes = ["The farther left, the odder. A row's f(x) is shown without its own term."]
    elif result.train.f.shape[1] > 1:
        notes = ["One two-class SVM of the model: each row lies on the side that it votes for."]
    else:
        notes = ["The rows as the model sees them: each lies on the side that it predicts."]
    if view.titles[1] == AMONG_FEATURES:
        notes.append("This kernel is not an inner product, so the height comes from the features.")
    return notes


def _plane_notes(picture: Picture, agreement: bool) -> list[str]:
    plane = picture.plane
    if picture.result is None:
        return []
    if not plane.is_slice and picture.split.task == "outliers":
        return ["A point is odd if the other points' terms alone leave it outside the boundary."]
    if not plane.is_slice:
        only = picture.result.settings.only
        return [f"Fitted on {' and '.join(plane.titles)} only."] if only else []
    rest = "mean" if plane.is_components else "typical"
    width = picture.split.train.Z.shape[1]
    note = f"A slice through the {width:,}-dimensional model, with the rest held at {rest} values."
    if not agreement:
        return [note]
    within = " to within ε" if picture.split.is_regression else ""
    return [note, f"It agrees with the model{within} on {picture.agreement:.0%} of the points."]

"""What lies below the plot: one closer look at a time."""

from svm_playground.experiment import Picture, editing
from svm_playground.experiment import Result as Result
from svm_playground.settings import KINDS
from svm_playground.ui.model.panels import export, points, quality, slack, theory, values
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.why import decide, odd
from svm_playground.ui.why import panel as why
from svm_playground.ui.widgets import controls

PANELS = {
    "quality": quality.show,
    "why": why.show,
    "decide": decide.show,
    "odd": odd.show,
    "values": values.show_histogram,
    "slack": slack.show,
    "theory": theory.show,
    "weights": values.show_weights,
    "export": export.show,
}


def closer_look(workspace: Workspace, picture: Picture) -> None:
    result, settings = picture.result, workspace.settings
    has_target = picture.split.task != "outliers"
    applies = {
        "quality": result and has_target,
        "why": result,
        "decide": result and result.has_two_classes,
        "odd": result and not has_target,
        "values": result and not picture.split.is_regression,
        "slack": result and result.kind.has_kernel,
        "theory": result and result.kind.has_kernel,
        "weights": result and (settings.kernel == "linear" or not result.kind.has_kernel),
        "points": editing.is_editable(settings, picture.split),
        "export": result,
    }
    titles = {key: title for key, title in controls.options_of("panel").items() if applies.get(key)}
    wanted = workspace.page.panel
    if wanted in ("quality", "odd"):  # the panel with which a table opens
        wanted = "quality" if has_target else "odd"
    chosen = wanted if wanted in titles else None
    kind = KINDS["panel"]

    def choose(key: str | None) -> None:
        workspace.change(panel=key or "none")

    controls.buttons(kind.label, "panel", titles, chosen, choose, required=False, help=kind.help)
    if chosen == "points":
        points.show(workspace)
    elif chosen and result:
        PANELS[chosen](workspace, result)

"""The plot's tools, and the meaning of each event that they send."""

from dataclasses import replace
from functools import partial

from svm_playground.experiment import Picture, editing
from svm_playground.figures.style import Figure, nth_style
from svm_playground.settings import KINDS
from svm_playground.settings.fields import Point
from svm_playground.ui.state.workspace import PICTURE, Workspace
from svm_playground.ui.widgets.chart import Tool, chart
from svm_playground.ui.widgets.component import Event

PROBE = Tool(
    "probe", "Probe", "Click anywhere to see f(x) as the sum of each support vector's pull."
)
ACTIONS = (
    Tool("prune", "Keep only support vectors", "Delete every point with α = 0 and see what moves."),
    Tool("reset", "Reset", "Go back to the generated points."),
    Tool("clear", "Clear", "Start from an empty canvas."),
)


def can_edit(workspace: Workspace, picture: Picture) -> bool:
    return picture.view == "plane" and editing.is_editable(workspace.settings, picture.split)


def tools(workspace: Workspace, picture: Picture) -> list[Tool]:
    probe = [PROBE] if picture.mesh and picture.result and picture.result.kind.has_kernel else []
    if picture.is_surface:
        return []
    if not can_edit(workspace, picture):
        help = "Click a point to find it in every chart."
        return [Tool("select", "Select" if probe else "", help, zooms=True), *probe]
    move = Tool(
        "select",
        "Move",
        "Drag a point, or click it to find it in every chart.",
        drags=True,
        zooms=True,
    )
    styles = [nth_style(k, f"class {k}") for k in range(len(editing.CLASSES))]
    add = [
        Tool(f"add{k}", f"+{style.glyph}", f"Click to add a point of {style.name}.", style.colour)
        for k, style in enumerate(styles)
    ]
    relabel = [Tool("relabel", "Relabel", "Click a point to give it the next class.")]
    if picture.split.task != "classification":
        add, relabel = [Tool("add0", "Add", "Click to add a point.")], []
    return [move, *add, *relabel, Tool("delete", "Delete", "Click a point to delete it."), *probe]


def handle(workspace: Workspace, event: Event) -> None:
    kind, number = event["kind"], event.get("id")
    if kind == "select":
        workspace.selected, workspace.probe = None if number is None else int(number), None
    elif kind == "probe":
        workspace.probe = event["x"], event["y"]
    elif kind == "threshold":
        workspace.change(threshold=KINDS["threshold"].parse(str(event["x"])), costs=())
    elif workspace.settings.is_toy and kind != "drop":
        try:
            _edit(workspace, event)
        except ValueError as problem:
            workspace.input_errors["plot"] = str(problem)


def side_chart(workspace: Workspace, figure: Figure, key: str, alt: str, height: int = 320) -> None:
    """A chart of the workspace's points, in which a click selects one everywhere."""
    chart(figure, key, alt, height=height, on_event=partial(handle, workspace), lazy=True)


def _edit(workspace: Workspace, event: Event) -> None:
    kind, settings, experiment = event["kind"], workspace.settings, workspace.experiment
    points = editing.points(settings, experiment.source().data)
    point = points.get(event.get("id", -1))
    if kind.startswith("add"):
        new = editing.add(settings, *_rounded(event), int(kind[3:]))
    elif kind == "reset":
        new = replace(settings, removed=frozenset(), placed=(), balanced_for=())
    elif kind == "clear":
        new = editing.remove(settings, points)
    elif kind == "prune":
        new = editing.remove(settings, _idle_points(workspace))
    elif point is None:
        return
    elif kind == "move":
        if workspace.drag != event["drag"]:
            workspace.drag = event["drag"]
            workspace.checkpoint()  # once for the whole drag
        workspace.adopt(editing.place(settings, Point(point.id, *_rounded(event), point.label)))
        return
    elif kind == "relabel":
        label = (point.label + 1) % len(experiment.split().classes)
        new = editing.place(settings, point._replace(label=label))
    else:
        new = editing.remove(settings, [point.id])
    if new != settings:
        workspace.checkpoint()
        workspace.adopt(new)
        workspace.pruned = kind == "prune"


def _idle_points(workspace: Workspace) -> list[int]:
    """The training points with α = 0, by the fit of the points as they now stand."""
    shown = None if workspace.jobs.is_running(PICTURE) else workspace.shown
    result = shown.result if shown and shown.split is workspace.experiment.split() else None
    if result is None or not len(result.support):
        raise ValueError("There are no support vectors to keep yet. Wait for a fit that has some.")
    ids = result.split.train.data.rows
    return sorted(set(ids.tolist()) - set(ids[result.support].tolist()))


def _rounded(event: Event) -> tuple[float, float]:
    """Finer than any pointer, and short enough for a link."""
    return round(float(event["x"]), 4), round(float(event["y"]), 4)

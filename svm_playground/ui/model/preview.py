"""A workspace's plots as they will be once the browser's pending events have been applied.

A Streamlit rerun makes the browser re-render the whole page, which takes several times as long as
the fit. So during a drag the browser asks here. The events are tried on a copy of the workspace:
only the rerun that follows changes anything.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from weakref import WeakKeyDictionary, WeakValueDictionary

from svm_playground.experiment import Picture
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.style import Figure
from svm_playground.jobs import QUICK_SECONDS, Job, Report
from svm_playground.packing import encode
from svm_playground.settings import KINDS
from svm_playground.settings.fields import Number
from svm_playground.ui.model import plot_tools
from svm_playground.ui.state.workspace import PICTURE, Workspace

Draw = Callable[[Workspace, Report], Figure]

_workspaces: WeakValueDictionary[str, Workspace] = WeakValueDictionary()
_plots: WeakKeyDictionary[Workspace, dict[str, Draw]] = WeakKeyDictionary()


def figure_of(workspace: Workspace, picture: Picture) -> Figure:
    page, probe = workspace.page, workspace.probe_in(picture)
    shown = page.pair, workspace.selected, workspace.before_edit, probe, page.slack
    return plot(picture, Overlay(*shown, cells=not workspace.settings.is_toy))


def offer(workspace: Workspace, picture: Picture, key: str = "", draw: Draw | None = None) -> str:
    """The token with which to ask for previews, or nothing if they would not be quick.

    They are of the main plot, or of the chart `key`, which `draw` makes from a changed workspace.
    """
    if (
        picture.is_surface
        or not workspace.experiment.is_small
        or workspace.jobs.is_running(PICTURE)
    ):
        return ""
    _workspaces[workspace.token] = workspace
    _plots.setdefault(workspace, {})[key or workspace.plot_key] = draw or _main_plot
    return workspace.token


def answer(request: bytes) -> bytes:
    """The encoded figures by key; empty if they cannot be had at once, for any reason."""
    job = Job(_tried, request)
    job.attempt(QUICK_SECONDS)
    return job.value or b""


def _main_plot(workspace: Workspace, report: Report) -> Figure:
    return figure_of(workspace, workspace.experiment.picture(report))


def _tried(request: bytes, report: Report) -> bytes:
    asked = json.loads(request)
    original = _workspaces[asked["workspace"]]
    workspace = replace(original, input_errors={})
    if not workspace.experiment.is_small or workspace.jobs.is_running(PICTURE):
        return b""
    for event in asked["events"]:
        if event["kind"] == "set" and isinstance(kind := KINDS[event["name"]], Number):
            workspace.change(**{event["name"]: kind.parse(event["text"])})
        elif event["kind"] == "move":
            plot_tools.handle(workspace, event)
        elif event["kind"] != "drop":
            return b""
    plots = [(key, draw) for key, draw in _plots[original].items() if key in asked["plots"]]
    return encode({key: draw(workspace, report) for key, draw in plots})

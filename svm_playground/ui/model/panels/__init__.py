"""What lies below the plot: advice, and one closer look at a time."""

from functools import partial

import streamlit as st

from svm_playground.experiment import Picture, Result, editing
from svm_playground.experiment.advice import advise
from svm_playground.settings import KINDS
from svm_playground.text import markdown
from svm_playground.ui.model.panels import export, points, quality, slack, theory, values
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls

PANELS = {
    "quality": quality.show,
    "values": values.show_histogram,
    "slack": slack.show,
    "theory": theory.show,
    "weights": values.show_weights,
    "export": export.show,
}


def advice(workspace: Workspace, result: Result) -> None:
    for item in workspace.cache.get("advice", result, lambda: advise(result)):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(f":material/lightbulb: {markdown(item.evidence)}", width="stretch")
            if item.fix:
                apply = partial(workspace.change, **item.fix.changes)
                st.button(markdown(item.fix.label), key=f"advice-{item.topic}", on_click=apply)


def closer_look(workspace: Workspace, picture: Picture) -> None:
    result, settings = picture.result, workspace.settings
    applies = {
        "quality": result,
        "values": result and not picture.split.is_regression,
        "slack": result and result.kind.has_kernel,
        "theory": result and result.kind.has_kernel,
        "weights": result and (settings.kernel == "linear" or not result.kind.has_kernel),
        "points": editing.is_editable(settings, picture.split),
        "export": result,
    }
    titles = {key: title for key, title in controls.options_of("panel").items() if applies.get(key)}
    chosen = workspace.page.panel if workspace.page.panel in titles else None
    binding = controls.bound("panel", chosen, lambda key: workspace.change(panel=key or "none"))
    kind = KINDS["panel"]
    st.pills(kind.label, list(titles), format_func=titles.__getitem__, help=kind.help, **binding)
    if chosen == "points":
        points.show(workspace)
    elif chosen and result:
        PANELS[chosen](workspace, result)

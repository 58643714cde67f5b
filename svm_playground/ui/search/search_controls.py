"""What the pages that run many fits share: their controls and captions."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from svm_playground.experiment import Picture
from svm_playground.experiment.search.validation import METRICS, NO_TARGET, metric_key
from svm_playground.settings import KINDS
from svm_playground.text import markdown
from svm_playground.ui.model import main_plot
from svm_playground.ui.model.slices import slice_controls
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.problems import show_error


def heading(title: str, lead: str) -> None:
    html.style("search.css")
    html.heading(title, lead)


def picture_controls(workspace: Workspace, picture: Picture) -> None:
    """The view, and which pair of classes it shows."""
    slice_controls(workspace, picture)
    if picture.result and len(picture.result.machines) > 1:
        main_plot.machine_picker(workspace, picture.result)


def metric_picker(workspace: Workspace) -> None:
    task = workspace.task or "classification"
    titles = {key: controls.options_of("metric")[key] for key in METRICS[task]}
    controls.select(workspace, "metric", titles, metric_key(workspace.settings, task))


def needs_target(workspace: Workspace, instead: str) -> None:
    controls.model_switch(workspace)
    st.info(f"{NO_TARGET} {instead}")


def typed(
    workspace: Workspace,
    name: str,
    default: Any = (),
    check: Callable[[Any], object] = lambda value: None,
) -> None:
    """A box for a setting that is a list of numbers. `default` stands in for an empty one."""
    kind = KINDS[name]

    def change(text: str) -> None:
        try:
            check(value := kind.parse(text))
            workspace.change(**{name: value})
        except ValueError as problem:
            workspace.input_errors["typed"] = str(problem)

    text = kind.text(getattr(workspace.settings, name) or default)
    key = f"{workspace.name}-{name}"
    controls.text_box(kind.label, key, text, change, help=kind.help, placeholder="automatic")


def typing_problem(workspace: Workspace) -> None:
    if error := workspace.input_errors.get("typed"):
        show_error(error)


def caption(picture: Picture, pair: int, *notes: str, agreement: bool = True) -> None:
    """`main_plot.captions`, which pair's margins are drawn, and `notes`.

    A caption for several models leaves out how well the slice agrees with one of them.
    """
    result = picture.result
    if result and len(result.machines) > 1:
        title = result.machines[result.machine_index(pair)].title
        notes = (f"Margins and rings are those of {title}.", *notes)
    if (
        text
        := f"{main_plot.captions(picture, agreement, pair)} {markdown(' '.join(notes))}".strip()
    ):
        st.caption(text)

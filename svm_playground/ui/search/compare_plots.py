"""Compare's plots. They share their tools and zoom, and an edit in one refits them all."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from svm_playground.experiment import Experiment, Picture, Result
from svm_playground.experiment.arrays import Ints
from svm_playground.experiment.result import NeedsPoints
from svm_playground.experiment.search import comparison
from svm_playground.figures import small_plots
from svm_playground.figures.plot import Overlay, plot
from svm_playground.figures.style import Figure
from svm_playground.jobs import Report
from svm_playground.models import model_for
from svm_playground.settings import KERNEL_TITLES
from svm_playground.tables import counted
from svm_playground.ui.model import plot_tools, preview, summary
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.chart import SELECT, Tool, chart
from svm_playground.ui.widgets.component import Event
from svm_playground.ui.widgets.problems import show_error

Pictures = Mapping[str, Picture]  # by kernel or model

TITLES = KERNEL_TITLES | dict(controls.options_of("models"))
GROUP = "compare"
DRAGGING = "compare-dragging"
# Pixels of the window's height that are not the plots', without and with presentation mode.
RESERVED = (320, 245)


def extras_for(workspace: Workspace) -> dict[str, str]:
    """The further kernels, and the further models that can do the task."""
    task = workspace.task or "classification"
    return {
        key: title
        for key, title in controls.options_of("models").items()
        if key in KERNEL_TITLES or model_for(key, task).key == key
    }


def contenders(workspace: Workspace) -> dict[str, Experiment]:
    extras = [key for key in workspace.page.models if key in extras_for(workspace)]
    return comparison.contenders(workspace.experiment, extras)


def show(workspace: Workspace, pictures: Pictures, first: Picture, stale: set[str]) -> None:
    """One toolbar and legend, and under them each model with its scores."""
    results = [picture.result for picture in pictures.values() if picture.result]
    figures = {key: figure_of(workspace, picture, results) for key, picture in pictures.items()}
    editable = plot_tools.can_edit(workspace, first)
    shared = partial(
        chart,
        on_event=partial(_receive, workspace),
        tools=_tools(workspace, first),
        tool="add0" if editable and not len(first.xy) else "",
        group=GROUP,
    )
    legend = small_plots.legend_only(max(figures.values(), key=lambda each: len(each["data"])))
    actions = [each for each in plot_tools.ACTIONS if editable and each.id != "prune"]
    shared(legend, "compare-tools", "The legend of these plots", height=0, actions=actions)
    with st.container(key=workspace.plot_key), st.container(key="models"):
        for key, picture in pictures.items():
            with st.container(key=f"contender-{key}"):
                html.subheading(TITLES[key])
                name, draw = f"compare-{key}", partial(_previewed, key)
                shared(
                    small_plots.without_legend(figures[key]),
                    name,
                    f"{TITLES[key]}: the model",
                    height=small_plots.height(picture, RESERVED[workspace.page.present]),
                    stale=key in stale,
                    preview="" if stale else preview.offer(workspace, picture, name, draw),
                    toolbar=False,
                )
                _scores(workspace, picture)
    if error := workspace.input_errors.get("plot"):
        show_error(error)


def figure_of(workspace: Workspace, picture: Picture, results: Sequence[Result]) -> Figure:
    """`results` are those of all the models on the page."""
    overlay = Overlay(
        workspace.page.pair,
        workspace.selected,
        scale=0.85,
        cells=not workspace.settings.is_toy,
        marked=_marked(workspace, picture, results),
        marked_name="the models disagree",
    )
    return small_plots.tight(plot(picture, overlay), picture)


def notes(workspace: Workspace, pictures: Pictures) -> list[str]:
    found, rows = [], {key: len(picture.split.train) for key, picture in pictures.items()}
    fewest = min(rows, key=rows.__getitem__)
    if rows.get("linear", 0) > rows[fewest]:
        found.append(f"The linear model alone is fitted on all {rows['linear']:,}.")
    results = [picture.result for picture in pictures.values() if picture.result]
    if (marked := _marked(workspace, pictures[fewest], results)) is not None:
        found.append(
            f"They disagree on {len(marked):,} of {counted(rows[fewest], 'training row')}."
        )
    return found


def is_dragging() -> bool:
    """Whether this run of the page is for a point that is still held. Ask once in a run."""
    return bool(st.session_state.pop(DRAGGING, False))


def _receive(workspace: Workspace, event: Event) -> None:
    st.session_state[DRAGGING] = event["kind"] == "move"
    plot_tools.handle(workspace, event)


def _marked(workspace: Workspace, picture: Picture, results: Sequence[Result]) -> Ints | None:
    if not (workspace.page.disagree and picture.result) or picture.split.is_regression:
        return None
    return comparison.disagreements(picture.result, results)


def _tools(workspace: Workspace, picture: Picture) -> list[Tool]:
    """A probe needs the Playground's panel, and a lone tool needs no button."""
    tools = [tool for tool in plot_tools.tools(workspace, picture) if tool != plot_tools.PROBE]
    return [SELECT] if len(tools) == 1 else tools


def _previewed(key: str, workspace: Workspace, report: Report) -> Figure:
    """Each model is fitted once, however many plots ask for it: the experiment keeps its fit."""
    wanted = contenders(workspace)
    results = [each.result(report) for each in wanted.values() if workspace.page.disagree]
    return small_plots.without_legend(figure_of(workspace, wanted[key].picture(report), results))


def _scores(workspace: Workspace, picture: Picture) -> None:
    if result := picture.result:
        html.facts([*summary.scores(result), summary.support_count(result)])
        if result.stop_reason:
            summary.unfinished(result)
        elif (machine := result.machine(workspace.page.pair)) and machine.is_flat:
            st.caption(summary.FLAT)
    elif not isinstance(picture.problem, NeedsPoints):
        show_error(str(picture.problem))

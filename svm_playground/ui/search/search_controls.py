"""What the pages that run many fits share: their controls, and what to show in the meantime."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from svm_playground.experiment import Picture
from svm_playground.experiment.result import NeedsPoints
from svm_playground.experiment.search.validation import METRICS, metric_key
from svm_playground.figures import small_plots
from svm_playground.figures.style import Figure
from svm_playground.jobs import Job
from svm_playground.settings import KINDS
from svm_playground.text import markdown
from svm_playground.ui.model import main_plot
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls
from svm_playground.ui.widgets.chart import chart
from svm_playground.ui.widgets.fragment import follow, is_awaited, show_error

T = TypeVar("T")


def key_of(workspace: Workspace, *names: str) -> Hashable:
    """Identifies the training rows, how they are cross-validated, and these further settings."""
    names = ("folds", "metric", "balanced", "strategy", *names)
    return workspace.experiment.key(), *(getattr(workspace.settings, name) for name in names)


def outcome(job: Job[T]) -> T | None:
    """`follow`, except that too few points are a prompt and not an error."""
    if isinstance(job.error, NeedsPoints):
        st.info(markdown(str(job.error)), icon=":material/touch_app:")
        return None
    return follow(job)


def latest(workspace: Workspace, slot: str, job: Job[T]) -> T | None:
    """The job's result or, while it runs, the one before on the same data set."""
    value = outcome(job)
    if not is_awaited(job):
        st.session_state[f"latest-{slot}"] = workspace.cache, value
    memory, value = st.session_state.get(f"latest-{slot}", (None, None))
    return value if memory is workspace.cache else None


def metric_picker(workspace: Workspace) -> None:
    task = workspace.task or "classification"
    titles = {key: controls.options_of("metric")[key] for key in METRICS[task]}
    controls.select(workspace, "metric", titles, metric_key(workspace.settings, task))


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
    st.text_input(
        kind.label, help=kind.help, **controls.bound(f"{workspace.name}-{name}", text, change)
    )


def typing_problem(workspace: Workspace) -> None:
    if error := workspace.input_errors.get("typed"):
        show_error(error)


def shared_legend(figure: Figure, key: str) -> None:
    chart(small_plots.legend_only(figure), key, "The legend of these plots", height=0)


def caption(picture: Picture, pair: int, *notes: str, agreement: bool = True) -> None:
    """`main_plot.captions`, which pair's margins are drawn, and `notes`.

    A caption for several models leaves out how well the slice agrees with one of them.
    """
    result = picture.result
    if result and len(result.machines) > 1:
        title = result.machines[result.machine_index(pair)].title
        notes = (f"Margins and rings are those of {title}.", *notes)
    if text := f"{main_plot.captions(picture, agreement)} {markdown(' '.join(notes))}".strip():
        st.caption(text)

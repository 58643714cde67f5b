"""The sidebar, the same on every page: the data, how it is split and scaled, and sharing."""

from functools import partial

import streamlit as st

from svm_playground.experiment import estimators
from svm_playground.experiment.split import is_large
from svm_playground.settings import DATA_TITLES, KINDS, UPLOAD, Settings
from svm_playground.settings.table import DECISION
from svm_playground.tables import EXAMPLES, TOYS, Task
from svm_playground.text import markdown
from svm_playground.ui import data_sets
from svm_playground.ui.navigation import page_file
from svm_playground.ui.sharing import sharing
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls

FIRST_DATA: dict[Task, str] = {"classification": "moons", "regression": "parabola"}
NO_TARGET = "\0"  # no column has this name


def sidebar(task: Task | None = None, *, model: bool = True) -> Workspace:
    """Draw the sidebar and return the visitor's workspace.

    A page about one `task` offers only data for it, and moves to the last such data that was used.
    It never moves away from the visitor's own file. Without `model`, what acts only on a fit is
    left out.
    """
    workspace = session().workspace
    titles = {key: title for key, title in DATA_TITLES.items() if task in (None, _task_of(key))}
    if task and workspace.settings.data not in (*titles, UPLOAD):
        if task == "classification" and not session().runs:  # a link to a curve, with no page
            session().runs += 1
            st.switch_page(page_file("regression"))
        used = [key for key in workspace.remembered if key in titles]
        workspace.choose(used[-1] if used else FIRST_DATA[task])

    with st.sidebar:
        data_sets.picker(workspace, titles)
        if workspace.settings.is_toy:
            controls.numbers(workspace, "toy", ["size", "noise"])
        else:
            target_picker(workspace)
        _split_options(workspace)
        data_sets.upload_box(workspace)
        _more_options(workspace, model)
        sharing(workspace)
    session().sidebar_shows = session().in_sidebar
    return workspace


def target_picker(workspace: Workspace) -> None:
    """Shown even when the target will not do, since choosing another is the way out."""
    if not workspace.has_table:
        return
    experiment = workspace.experiment
    names = {name: name for name in experiment.table().frame.columns}
    names[NO_TARGET] = "No target: find the odd rows"
    target = experiment.plan().target if workspace.task else workspace.settings.target
    target = NO_TARGET if workspace.settings.task == "outliers" else target
    controls.select(
        workspace, "target", names, target, on_change=lambda name: retarget(workspace, name)
    )


def retarget(workspace: Workspace, target: str) -> None:
    roles = tuple(pair for pair in workspace.settings.roles if pair[0] != target)
    view = Settings().values("view")
    aim = (
        {"target": "", "task": "outliers"}
        if target == NO_TARGET
        else {"target": target, "task": "auto"}
    )
    if workspace.settings.split_column == target:
        aim["split"] = "auto"
    anew = {name: getattr(Settings, name) for name in ("only", "epsilon", "nu", *DECISION)}
    workspace.change(roles=roles, pair=0, **aim, **anew, **view)


def _split_options(workspace: Workspace) -> None:
    if workspace.settings.data == UPLOAD and workspace.files.test:
        st.caption(markdown(f"Held out: the rows of {workspace.files.test.table.name}"))
    elif workspace.task != "outliers":
        controls.numbers(workspace, "holdout", ["holdout"])
    experiment = workspace.experiment
    has_plan = workspace.task and not workspace.settings.is_toy
    if workspace.settings.large != "sample" or (has_plan and is_large(experiment.table())):
        controls.select(workspace, "large")


def _more_options(workspace: Workspace, model: bool) -> None:
    """Folded away, with a line for those that are not as the data set opens."""
    used = workspace.model.parameters if model and workspace.task else ()
    with st.expander("More options"):
        controls.whole_number(workspace, "seed")
        controls.segments(workspace, "scaling")
        _class_options(workspace, used)
    settings = workspace.settings
    changed = {
        f"Seed {settings.seed}": settings.seed != Settings.seed,
        f"Scaling: {controls.options_of('scaling')[settings.scaling].lower()}": (
            settings.scaling != Settings.scaling
        ),
    } | {KINDS[name].label: workspace.setup[name] for name in ("balanced", "hard") if name in used}
    if line := " · ".join(text for text, is_on in changed.items() if is_on):
        st.caption(markdown(line))


def _class_options(workspace: Workspace, used: tuple[str, ...]) -> None:
    if "balanced" in used:
        kind, is_on = KINDS["balanced"], workspace.settings.balanced
        change = partial(_balance, workspace)
        controls.switch(kind.label, f"{workspace.name}-balanced", is_on, change, help=kind.help)
    if "hard" in used:
        controls.toggle(workspace, "hard")


def _balance(workspace: Workspace, is_on: bool) -> None:
    changes = {"balanced": is_on}
    if is_on and workspace.settings.is_edited:
        changes = estimators.balancing(workspace.settings, workspace.experiment.split())
    workspace.change(**changes)


def _task_of(key: str) -> Task:
    return (TOYS.get(key) or EXAMPLES[key]).task

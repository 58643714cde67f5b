"""The sidebar, the same on every page: the data, how it is split and scaled, and sharing."""

import streamlit as st

from svm_playground.experiment.split import is_large
from svm_playground.settings import DATA_TITLES, UPLOAD, Settings, scene
from svm_playground.tables import EXAMPLES, TOYS, Task
from svm_playground.text import markdown
from svm_playground.ui.data import uploads
from svm_playground.ui.navigation import page_file
from svm_playground.ui.state.session import session
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls

FIRST_DATA: dict[Task, str] = {"classification": "moons", "regression": "parabola"}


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
    if workspace.files.train or workspace.settings.data == UPLOAD:
        name = workspace.files.train.table.name if workspace.files.train else "Your own file"
        titles = {UPLOAD: name} | titles

    with st.sidebar:
        controls.select(workspace, "data", titles, on_change=workspace.choose)
        if workspace.settings.is_toy:
            controls.numbers(workspace, "toy", ["size", "noise"])
        else:
            target_picker(workspace)
        _split_options(workspace)
        if model:
            _class_options(workspace)
        help = f"Delimited text, Excel, LIBSVM or ARFF. {uploads.PRIVACY}"
        if file := uploads.uploader("Or use your own file", "table", help):
            uploads.open_table(workspace, file)
        sharing(workspace)
    session().sidebar_shows = session().in_sidebar
    return workspace


def target_picker(workspace: Workspace) -> None:
    """Shown even when the target will not do, since choosing another is the way out."""
    if not workspace.has_table:
        return
    experiment = workspace.experiment
    names = {name: name for name in experiment.table().frame.columns}
    target = experiment.plan().target if workspace.task else workspace.settings.target
    controls.select(
        workspace, "target", names, target, on_change=lambda name: retarget(workspace, name)
    )


def retarget(workspace: Workspace, target: str) -> None:
    roles = tuple(pair for pair in workspace.settings.roles if pair[0] != target)
    view = Settings().values("view")
    workspace.change(
        target=target, roles=roles, task="auto", only=(), epsilon="auto", pair=0, **view
    )


def sharing(workspace: Workspace) -> None:
    page = session().page_title.lower()
    with st.expander("Present and share"):
        controls.toggle(workspace, "present")
        st.caption("The address bar always links to this scene. Uploaded data is never in a link.")
        st.download_button(
            "Save scene",
            lambda: scene.write(scene.Scene(workspace.setup, workspace.files, page)),
            "scene.json",
            "application/json",
            help="One file with the settings, your edits and any uploaded data.",
            on_click="ignore",
            width="stretch",
        )
        help = "A file made by “Save scene”."
        if file := uploads.uploader(
            "Open a scene", "scene", help, most_mb=scene.MAX_SCENE_BYTES >> 20
        ):
            uploads.open_scene(workspace, file)


def _split_options(workspace: Workspace) -> None:
    if workspace.settings.data == UPLOAD and workspace.files.test:
        st.caption(markdown(f"Held out: the rows of {workspace.files.test.table.name}"))
    else:
        controls.numbers(workspace, "holdout", ["holdout"])
    controls.whole_number(workspace, "seed")
    controls.segments(workspace, "scaling")
    experiment = workspace.experiment
    has_plan = workspace.task and not workspace.settings.is_toy
    if workspace.settings.large != "sample" or (has_plan and is_large(experiment.table())):
        controls.select(workspace, "large")


def _class_options(workspace: Workspace) -> None:
    for name in ("balanced", "hard"):
        if workspace.task and name in workspace.model.parameters:
            controls.toggle(workspace, name)


def _task_of(key: str) -> Task:
    return (TOYS.get(key) or EXAMPLES[key]).task

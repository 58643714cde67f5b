"""The sidebar, the same on every page: the data, how it is split and scaled, and sharing."""

import streamlit as st

from datasets import EXAMPLES, TOYS, Task
from svm_playground import scene
from svm_playground.experiment.split import is_large
from svm_playground.settings import DATA_TITLES, UPLOAD, Settings
from svm_playground.text import markdown
from svm_playground.ui import controls, uploads
from svm_playground.ui.desk import Desk
from svm_playground.ui.shell import page_file
from svm_playground.ui.visitor import visitor

FIRST_DATA: dict[Task, str] = {"classification": "moons", "regression": "parabola"}


def sidebar(task: Task | None = None) -> Desk:
    """Draw the sidebar and return the visitor's desk.

    A page about one `task` offers only data for it, and moves to the last such data that was used.
    It never moves away from the visitor's own file.
    """
    desk = visitor().desk
    titles = {key: title for key, title in DATA_TITLES.items() if task in (None, _task_of(key))}
    if task and desk.settings.data not in (*titles, UPLOAD):
        if task == "classification" and not visitor().runs:  # a link to a curve, with no page
            visitor().runs += 1
            st.switch_page(page_file("regression"))
        used = [key for key in desk.remembered if key in titles]
        desk.choose(used[-1] if used else FIRST_DATA[task])
    if desk.files.train or desk.settings.data == UPLOAD:
        name = desk.files.train.table.name if desk.files.train else "Your own file"
        titles = {UPLOAD: name} | titles

    with st.sidebar:
        controls.select(desk, "data", titles, on_change=desk.choose)
        if desk.settings.is_toy:
            controls.numbers(desk, "toy", ["size", "noise"])
        else:
            target_picker(desk)
        _split_options(desk)
        _class_options(desk)
        help = f"Delimited text, Excel, LIBSVM or ARFF. {uploads.PRIVACY}"
        if file := uploads.uploader("Or use your own file", "table", help):
            uploads.open_table(desk, file)
        sharing(desk)
    visitor().sidebar_shows = visitor().in_sidebar
    return desk


def target_picker(desk: Desk) -> None:
    """Shown even when the target will not do, since choosing another is the way out."""
    if not desk.has_table:
        return
    experiment = desk.experiment
    names = {name: name for name in experiment.table().frame.columns}
    target = experiment.plan().target if desk.task else desk.settings.target
    controls.select(desk, "target", names, target, on_change=lambda name: retarget(desk, name))


def retarget(desk: Desk, target: str) -> None:
    roles = tuple(pair for pair in desk.settings.roles if pair[0] != target)
    view = Settings().values("view")
    desk.change(target=target, roles=roles, task="auto", only=(), epsilon="auto", pair=0, **view)


def sharing(desk: Desk) -> None:
    page = visitor().page.lower()
    with st.expander("Present and share"):
        controls.toggle(desk, "present")
        st.caption("The address bar always links to this scene. Uploaded data is never in a link.")
        st.download_button(
            "Save scene",
            lambda: scene.write(scene.Scene(desk.settings, desk.files, page)),
            "scene.json",
            "application/json",
            help="One file with the settings, your edits and any uploaded data.",
            on_click="ignore",
            width="stretch",
        )
        help = "A file made by “Save scene”."
        if file := uploads.uploader("Open a scene", "scene", help, most_mb=scene.MOST_BYTES >> 20):
            uploads.open_scene(desk, file)


def _split_options(desk: Desk) -> None:
    if desk.settings.data == UPLOAD and desk.files.test:
        st.caption(markdown(f"Held out: the rows of {desk.files.test.table.name}"))
    else:
        controls.numbers(desk, "holdout", ["holdout"])
    controls.whole_number(desk, "seed")
    controls.segments(desk, "scaling")
    experiment = desk.experiment
    has_plan = desk.task and not desk.settings.is_toy
    if desk.settings.large != "sample" or (has_plan and is_large(experiment.table())):
        controls.select(desk, "large")


def _class_options(desk: Desk) -> None:
    if desk.task == "classification":
        controls.toggle(desk, "balanced")
        if desk.settings.large != "linear":
            controls.toggle(desk, "hard")


def _task_of(key: str) -> Task:
    return (TOYS.get(key) or EXAMPLES[key]).task

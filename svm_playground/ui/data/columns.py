"""The account of a table: one line a column, saying what is done with it and why."""

import math
from functools import partial
from html import escape

import streamlit as st

from svm_playground.tables import Column, Plan, counted
from svm_playground.tables.limits import StrayCell, quoted
from svm_playground.text import markdown
from svm_playground.ui.data import reading
from svm_playground.ui.sidebar import retarget
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls, html
from svm_playground.ui.widgets.problems import show_error

LINES_A_PAGE = 25
USES = {
    "number": "Number",
    "category": "Category",
    "text": "Free text",
    "date": "Date",
    "calendar": "Hour, day, month",
    "drop": "Leave out",
    "target": "Target",
}
TARGET_USES = {"classification": "Target: classes", "regression": "Target: number"}


def show(workspace: Workspace) -> None:
    try:
        plan = workspace.experiment.plan()
    except ValueError as problem:
        show_error(f"{problem} The target is chosen in the sidebar.")
        if isinstance(problem, StrayCell):
            _offer_missing(workspace, problem.cell, "missing")
        if workspace.settings.roles or workspace.settings.task != "auto":
            reset = partial(workspace.change, roles=(), task="auto", only=())
            st.button("Go back to the proposed uses", on_click=reset)
        return

    aim = f"Predicting {plan.target} from" if plan.target else "Finding the odd rows by"
    html.subheading(f"{aim} {counted(len(plan.used), 'column')}")
    with st.container():
        if plan.is_guess:
            _offer_runners_up(workspace, plan)
        if error := workspace.input_errors.get("columns"):
            show_error(error)
        for column in plan.columns:
            if column.gives_away:
                st.warning(markdown(f"{column.name}: {column.reason}"), icon=":material/warning:")
    for column in _this_page(plan):
        _line(workspace, plan, column)


def _this_page(plan: Plan) -> list[Column]:
    """The target first; a wide table is searched and turned through."""
    lines = sorted(plan.columns, key=lambda column: column.role != "target")
    if len(lines) <= 2 * LINES_A_PAGE:
        return lines
    with st.container(horizontal=True):
        wanted = st.text_input("Find a column").casefold()
        lines = [column for column in lines if wanted in column.name.casefold()]
        pages = max(1, math.ceil(len(lines) / LINES_A_PAGE))
        page = st.number_input(f"Page, of {pages:,}", 1, pages)
    return lines[(page - 1) * LINES_A_PAGE : page * LINES_A_PAGE]


def _line(workspace: Workspace, plan: Plan, column: Column) -> None:
    if column.role == "target":
        uses, use = TARGET_USES, str(plan.task)
    elif column.kind == "sparse":
        uses, use = {column.role: USES[column.role]}, column.role
    else:
        uses, use = {role: USES[role] for role in (*column.allowed, "target")}, column.role
    treatment = column.treatment_with(workspace.settings.scaling)
    missing = f", {column.missing:,} missing" if column.missing else ""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.html(
            f'<div class="column {column.role}"><b>{escape(column.name)}</b> '
            f"<small>{column.kind}{missing}</small><br>"
            f"{escape(treatment)}. <small>{escape(column.reason)}</small></div>"
        )
        label, change = markdown(f"Use of {column.name}"), partial(_use, workspace, column.name)
        options = {"label_visibility": "collapsed", "width": 160}
        controls.dropdown(label, f"use-{column.name}", uses, use, change, **options)
    if column.stray:
        _offer_missing(workspace, column.stray, f"missing-{column.name}")


def _offer_missing(workspace: Workspace, cell: str, key: str) -> None:
    if upload := workspace.files.train:
        reading.offer_missing(workspace, "train", upload, cell, key)


def _offer_runners_up(workspace: Workspace, plan: Plan) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(
            markdown(f"{quoted(plan.target)} is a guess. Predict instead:"), width="content"
        )
        for name in plan.runners_up:
            st.button(markdown(name), f"predict-{name}", on_click=retarget, args=[workspace, name])
        confirm = partial(workspace.change, target=plan.target)
        st.button("It is right", type="tertiary", icon=":material/check:", on_click=confirm)


def _use(workspace: Workspace, name: str, use: str) -> None:
    """A use that cannot work is refused with its cause, and the settings stay as they were."""
    before = workspace.settings
    plan = workspace.experiment.plan()
    target = plan.target  # pinned, so that a new use never moves the proposal
    if use == "target":
        retarget(workspace, name)
    elif use in TARGET_USES:
        workspace.change(target=target, task=use, pair=0)
    else:
        roles = tuple((dict(plan.roles if before.only else before.roles) | {name: use}).items())
        workspace.change(target=target, roles=roles, only=())
    try:
        workspace.experiment.plan()
    except ValueError as problem:
        workspace.adopt(before)
        workspace.input_errors["columns"] = str(problem)

"""The points as a table: every edit that a pointer can make, by keyboard."""

from typing import Any

import pandas as pd
import streamlit as st

from svm_playground.experiment import editing
from svm_playground.settings import Settings
from svm_playground.settings.fields import MAX_COORDINATE, Point
from svm_playground.ui.state.session import EditedTable, session
from svm_playground.ui.state.workspace import Workspace

FIELDS = ("x", "y", "label")


def show(workspace: Workspace) -> None:
    settings, data = workspace.settings, workspace.experiment.source().data
    edited = session().edited_table = session().edited_table or EditedTable(settings, settings)
    key = f"points-table-{edited.version}"
    if key not in st.session_state or edited.made.key("data", "edit") != settings.key(
        "data", "edit"
    ):
        edited.base, edited.made, edited.version = settings, settings, edited.version + 1
        key = f"points-table-{edited.version}"
    points = list(editing.points(edited.base, data).values())
    fields = FIELDS[: 3 if data.task == "classification" else 2]

    def apply() -> None:
        try:
            edited.made = replayed(edited.base, points, fields, st.session_state[key])
        except ValueError as problem:
            workspace.input_errors["plot"] = str(problem)
            return
        workspace.checkpoint()
        workspace.change(**edited.made.values("edit"))

    limits: dict[str, Any] = {
        "min_value": -MAX_COORDINATE,
        "max_value": MAX_COORDINATE,
        "format": "%.4f",
    }
    across, up = (*data.features, data.target)[:2]
    st.data_editor(
        pd.DataFrame(points, columns=Point._fields)[list(fields)].astype(float),
        key=key,
        on_change=apply,
        num_rows="dynamic",
        height=300,
        column_config={
            "x": st.column_config.NumberColumn(across, required=True, **limits),
            "y": st.column_config.NumberColumn(up, required=True, **limits),
            "label": st.column_config.NumberColumn(
                "class", required=True, default=0, min_value=0, max_value=2, step=1
            ),
        },
    )
    st.caption("Type over a cell, fill in the last row to add a point, or select rows to delete.")


def replayed(
    settings: Settings, points: list[Point], fields: tuple[str, ...], changes: dict[str, Any]
) -> Settings:
    for row, cells in changes["edited_rows"].items():
        typed = {name: value for name, value in cells.items() if value is not None}
        point = points[int(row)]._replace(**typed)
        settings = editing.place(settings, point._replace(label=int(point.label)))
    for cells in changes["added_rows"]:
        if all(cells.get(name) is not None for name in fields):
            settings = editing.add(settings, cells["x"], cells["y"], int(cells.get("label", 0)))
    return editing.remove(settings, [points[row].id for row in changes["deleted_rows"]])

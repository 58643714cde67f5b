"""Which rows the Predict page works on: the visitor's file, or some that need none."""

from functools import partial

import streamlit as st

from svm_playground.experiment import Result
from svm_playground.experiment.advice import HOLD_OUT
from svm_playground.experiment.predict import samples
from svm_playground.tables import Table
from svm_playground.text import markdown
from svm_playground.ui.data import reading, uploads
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls


def uploader(workspace: Workspace) -> None:
    help = "Columns are matched by name, in any order. With the target column, rows are scored."
    uploads.box(workspace, "predict", "Your file of new rows", "new-rows", help)


def reading_options(workspace: Workspace, table: Table | None) -> None:
    """For a file that has failed, and for the visitor's file if `table` is its table."""
    upload = workspace.prediction_file
    upload = upload if upload and upload.table is table else None
    if upload:
        reading.corrections(workspace, "predict", upload)
    reading.options(workspace, "predict", upload)


def picker(workspace: Workspace, result: Result) -> Table | None:
    """Offer the rows that there are, say what the chosen ones are, and return them."""
    upload = workspace.prediction_file
    tables = {"file": upload.table} if upload else {}
    tables |= workspace.cache.get("samples", result.split, partial(samples.to_try, result))
    if not tables:
        st.info("Upload new rows, or hold some out to try this page without a file.")
        st.button(HOLD_OUT.label, on_click=partial(workspace.change, **HOLD_OUT.changes))
        return None
    chosen = workspace.page.new_rows if workspace.page.new_rows in tables else next(iter(tables))
    titles = controls.options_of("new_rows")
    controls.segments(workspace, "new_rows", {key: titles[key] for key in tables}, chosen)
    table = tables[chosen]
    st.caption(markdown(f"{table.name}: {table.describe()}" if chosen == "file" else table.name))
    return table

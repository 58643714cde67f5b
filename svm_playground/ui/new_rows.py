"""Which rows the Predict page works on: the visitor's file, or some that need none."""

import weakref
from collections.abc import Hashable
from functools import partial

import streamlit as st

from datasets import Table
from svm_playground.experiment import Result, Upload
from svm_playground.experiment.advice import HOLD_OUT
from svm_playground.experiment.takeaway import samples
from svm_playground.experiment.takeaway.prediction import template
from svm_playground.settings import UPLOAD
from svm_playground.text import markdown
from svm_playground.ui import controls, uploads
from svm_playground.ui.desk import Desk
from svm_playground.ui.visitor import visitor


def uploader(desk: Desk) -> None:
    help = "Columns are matched by name, in any order. With the target column, rows are scored."
    if file := uploads.uploader("Your file of new rows", "new-rows", help):
        experiment = desk.experiment
        like = template(experiment.source().data) if desk.settings.is_toy else experiment.table()
        parse = partial(Upload.read, file.name, file.content, like=like)
        if upload := uploads.read(desk, file, parse):
            visitor().to_predict = {_data_key(desk): upload}
            desk.change(new_rows="file")
        st.rerun()


def picker(desk: Desk, result: Result) -> Table | None:
    """Offer the rows that there are, say what the chosen ones are, and return them."""
    upload = visitor().to_predict.get(_data_key(desk))
    tables = {"file": upload.table} if upload else {}
    tables |= desk.memory.recall("samples", result.split, partial(samples.to_try, result))
    if not tables:
        st.info("Upload new rows, or hold some out to try this page without a file.")
        st.button(HOLD_OUT.label, on_click=partial(desk.change, **HOLD_OUT.changes))
        return None
    chosen = desk.settings.new_rows if desk.settings.new_rows in tables else next(iter(tables))
    titles = controls.options_of("new_rows")
    controls.segments(desk, "new_rows", {key: titles[key] for key in tables}, chosen)
    table = tables[chosen]
    st.caption(markdown(f"{table.name}: {table.describe()}" if chosen == "file" else table.name))
    return table


def _data_key(desk: Desk) -> Hashable:
    """A file is read like the training table, so it goes when that does."""
    train = desk.files.train
    return weakref.ref(train) if train and desk.settings.data == UPLOAD else desk.settings.data

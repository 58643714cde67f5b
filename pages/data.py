"""Data: what was read, what is done with each column, and a first model."""

import streamlit as st

from svm_playground.text import markdown
from svm_playground.ui import columns, html, intake, stage, summary
from svm_playground.ui.live import live
from svm_playground.ui.shell import page_file
from svm_playground.ui.sidebar import sidebar

PREVIEW_ROWS = 100

desk = sidebar()
html.heading("Your data", "Drop in the file as it is, and see what becomes of every column.")


@live
def first_model() -> None:
    if not (desk.has_table and desk.task):
        return
    html.subheading("A first model")
    picture = stage.current_picture(desk)
    if picture is None:
        return
    if result := picture.result:
        html.facts([*summary.scores(result), summary.baseline(result)])
    stage.remarks(desk, picture)
    stage.main_plot(desk, picture, reserved=420, with_tools=False)
    st.caption(stage.captions(picture))
    page = "regression" if picture.split.is_regression else "playground"
    st.page_link(page_file(page), label="Explore this model", icon=":material/arrow_forward:")


intake.show(desk)
left, right = st.columns([1.35, 1], gap="medium")
if desk.has_table:
    table = desk.experiment.table()
    with left:
        html.subheading(table.name)
        st.caption(markdown(" ".join([f"{table.describe()}.", *table.notes])))
        preview = table.take(range(min(table.n_rows, PREVIEW_ROWS)))
        alt = "The first rows, as they were read"
        st.dataframe(preview, height=180, hide_index=True, placeholder="", alt=alt)
        columns.account(desk)
with right:
    first_model()

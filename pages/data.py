"""Data: what was read, what is done with each column, and a first model."""

import streamlit as st

from svm_playground.text import markdown
from svm_playground.ui import kept_work
from svm_playground.ui.data import columns, reading, table_input
from svm_playground.ui.model import context, main_plot, split_choice
from svm_playground.ui.navigation import page_file
from svm_playground.ui.sidebar import sidebar
from svm_playground.ui.widgets import html
from svm_playground.ui.widgets.fragment import page_fragment

PREVIEW_ROWS = 100

workspace = sidebar()
html.heading("Your data", "Drop in the file as it is, and see what becomes of every column.")


@page_fragment
def first_model() -> None:
    if not workspace.has_table:
        return
    html.subheading("A first model")
    question = st.container()
    picture = main_plot.current_picture(workspace) if workspace.task else None
    with question:
        split_choice.show(workspace, picture.split if picture else None)
    if picture is None:
        return
    with st.container():
        if result := picture.result:
            html.facts(context.facts(result))
            context.show(workspace, result, with_button=False, with_rivals=False)
        main_plot.remarks(workspace, picture)
    main_plot.main_plot(workspace, picture, reserved=420, with_tools=False)
    st.caption(main_plot.captions(picture))
    page = "regression" if picture.split.is_regression else "playground"
    st.page_link(page_file(page), label="Explore this model", icon=":material/arrow_forward:")
    if result:
        context.rivals(workspace, result)


table_input.show(workspace)
left, right = st.columns([1.35, 1], gap="medium")
if workspace.has_table:
    table, files = workspace.experiment.table(), workspace.files
    with left:
        html.subheading(table.name)
        with st.container():
            st.caption(markdown(" ".join([f"{table.describe()}.", *table.notes])))
            if files.train:
                reading.corrections(workspace, "train", files.train)
            if test := files.test:
                said = [f"Test file {test.table.name}: {test.table.describe()}.", *test.table.notes]
                st.caption(markdown(" ".join(said)))
                reading.corrections(workspace, "test", test)
        preview = table.take(range(min(table.n_rows, PREVIEW_ROWS)))
        alt = "The first rows, as they were read"
        st.dataframe(preview, height=180, hide_index=True, placeholder="", alt=alt)
        columns.show(workspace)
with right:
    first_model()
kept_work.show(workspace)

"""The oddest rows, as a list to read and to download."""

import streamlit as st

from svm_playground.experiment import Result
from svm_playground.experiment.why.odd_rows import OddRows, odd_rows
from svm_playground.tables import counted
from svm_playground.ui.model.panels.export import download
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.why import row
from svm_playground.ui.widgets.results import result_of

MAX_ROWS, MAX_CELLS = 200, 20_000


def show(workspace: Workspace, result: Result) -> None:
    with st.container():
        small = workspace.experiment.is_small
        if found := result_of(workspace, "odd rows", odd_rows, result, small=small).value:
            _list(workspace, found)
    with st.container(key="section-why-row"):
        if found:
            row.selected_row(workspace, result, found.number_at(0))


def _list(workspace: Workspace, found: OddRows) -> None:
    button, summary = st.columns([1, 3.2], vertical_alignment="center")
    with button:
        download(workspace, "Ranked rows as CSV", "odd_rows.csv", found.file)
    verb = "is" if found.n_odd == 1 else "are"
    summary.markdown(f"**{found.n_odd:,}** of {counted(len(found.f), 'row')} {verb} odd.")
    frame = found.first(min(MAX_ROWS, max(10, MAX_CELLS // len(found.rows.data.features))))
    # A selection is a place in the list, so another order makes it another widget.
    key = f"odd-rows-{hash(found.order[: len(frame)].tobytes())}"

    def choose() -> None:
        ranks = st.session_state[key].selection.rows
        workspace.selected = found.number_at(ranks[0]) if ranks else None

    st.dataframe(
        frame,
        key=key,
        on_select=choose,
        selection_mode="single-row",
        hide_index=True,
        placeholder="",
        height="content" if len(frame) < 8 else 282,
    )
    is_cut = len(frame) < len(found.f)
    cut = f" These are the first {len(frame)}; the download has them all." if is_cut else ""
    st.caption(
        "The lower its decision value, the odder a row; below 0 it is outside the boundary. Each "
        f"is judged without its support for itself. Select one to see why.{cut}"
    )

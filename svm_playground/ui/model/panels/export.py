"""The downloads: the script, the fitted model and the rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from svm_playground.experiment import Experiment, Result
from svm_playground.experiment.export.files import csv_file, fitted_rows, model_file
from svm_playground.experiment.export.script import script_of
from svm_playground.settings import UPLOAD
from svm_playground.text import markdown
from svm_playground.ui.data.uploads import PASTED
from svm_playground.ui.state.workspace import Workspace
from svm_playground.ui.widgets import controls
from svm_playground.ui.widgets.results import result_of

PASTED_FILE = "pasted_cells.txt"


def show(workspace: Workspace, result: Result) -> None:
    refit_switch(workspace, result)
    downloads(workspace, result)


def downloads(workspace: Workspace, scored: Result) -> None:
    if (result := final_model(workspace, scored)) is None:
        return
    source, refitted = result.split.source, None if result is scored else result
    names = [PASTED_FILE if d.name == PASTED else d.name for d in (source.data, source.test) if d]
    where = ""
    if result.settings.data == UPLOAD:
        where = f" Run it in the folder that holds {' and '.join(names)}."
    facts = "α, group, slack and prediction" if result.kind.has_kernel else "prediction"
    script, model, rows = st.columns(3, gap="medium")
    with script:
        code = partial(script_of, scored, names, refitted)
        download(workspace, "Python script", "svm_model.py", lambda: code().encode())
        st.caption(markdown(f"Repeats this fit with pandas and scikit-learn alone.{where}"))
        if source.data.name == PASTED and (pasted := workspace.files.train):
            download(workspace, "Pasted cells", PASTED_FILE, lambda: pasted.content)
    with model:
        download(workspace, "Fitted model", "svm_model.joblib", lambda: model_file(result))
        st.caption("One joblib file, which predicts from rows as they are.")
    with rows:
        download(workspace, "Rows as CSV", "svm_rows.csv", lambda: csv_file(fitted_rows(result)))
        st.caption(f"Each row with its {facts}.")


def refit_switch(workspace: Workspace, scored: Result) -> None:
    with st.container(width="content"):
        if _can_refit(scored):
            controls.toggle(workspace, "refit")


def final_model(workspace: Workspace, scored: Result) -> Result | None:
    """The model to use: `scored`, or its refit on all rows, which is None until it is done."""
    if not (workspace.page.refit and _can_refit(scored)):
        return scored
    experiment = replace(workspace.experiment, settings=scored.settings).on_all_rows()
    experiment = experiment.without("search", "view")
    small = experiment.is_small
    result = result_of(workspace, "all rows", Experiment.result, experiment, small=small).value
    if result and result.stop_reason:
        st.warning(markdown(f"The refit on all rows is unfinished. {result.stop_reason}"))
    return result


def _can_refit(scored: Result) -> bool:
    return scored.test is not None and scored.split.source.test is None


def download(workspace: Workspace, label: str, name: str, content: Callable[[], bytes]) -> None:
    """A button whose file is made only when it is pressed."""
    st.download_button(
        label,
        content,
        name,
        "text/csv" if name.endswith(".csv") else "application/octet-stream",
        key=f"{workspace.name}-{name}",
        icon=":material/download:",
        on_click="ignore",
        width="stretch",
    )

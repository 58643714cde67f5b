"""The downloads: the script, the fitted model and the rows."""

from collections.abc import Callable

import streamlit as st

from svm_playground.experiment import Result
from svm_playground.experiment.export.files import csv_file, fitted_rows, model_file
from svm_playground.experiment.export.script import script_of
from svm_playground.settings import UPLOAD
from svm_playground.text import markdown
from svm_playground.ui.data.uploads import PASTED
from svm_playground.ui.state.workspace import Workspace

PASTED_FILE = "pasted_cells.txt"


def show(workspace: Workspace, result: Result) -> None:
    source = result.split.source
    names = [PASTED_FILE if d.name == PASTED else d.name for d in (source.data, source.test) if d]
    where = ""
    if result.settings.data == UPLOAD:
        where = f" Run it in the folder that holds {' and '.join(names)}."
    facts = "α, group, slack and prediction" if result.kind.has_kernel else "prediction"
    script, model, rows = st.columns(3, gap="medium")
    with script:
        download(
            workspace, "Python script", "svm_model.py", lambda: script_of(result, names).encode()
        )
        st.caption(markdown(f"Repeats this fit with pandas and scikit-learn alone.{where}"))
        if source.data.name == PASTED and (pasted := workspace.files.train):
            download(workspace, "Pasted cells", PASTED_FILE, lambda: pasted.content)
    with model:
        download(workspace, "Fitted model", "svm_model.joblib", lambda: model_file(result))
        st.caption("The preparation and the SVM as one joblib file.")
    with rows:
        download(workspace, "Rows as CSV", "svm_rows.csv", lambda: csv_file(fitted_rows(result)))
        st.caption(f"Each row with its {facts}.")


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
